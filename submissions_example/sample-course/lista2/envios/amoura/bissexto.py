"""Lista 2: ano bissexto."""


def eh_bissexto(ano):
    """Diz se o ano tem 366 dias."""
    return ano % 400 == 0 or (ano % 4 == 0 and ano % 100 != 0)


if eh_bissexto(int(input("Ano: "))):
    print("É bissexto.")
else:
    print("Não é bissexto.")
