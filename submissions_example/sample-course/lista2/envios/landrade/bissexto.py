def multiplo(a: int, b: int) -> bool:
    return a % b == 0


ano = int(input("Ano: "))
if not multiplo(ano, 4) or (multiplo(ano, 100) and not multiplo(ano, 400)):
    print("Não é bissexto.")
else:
    print("É bissexto.")
