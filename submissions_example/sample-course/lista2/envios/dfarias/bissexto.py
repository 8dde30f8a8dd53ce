def main():
    anoLido = int(input("Ano: "))
    ehBissexto = False
    if (anoLido % 4 == 0):
        ehBissexto = True
    if (anoLido % 100 == 0 and anoLido % 400 != 0):
        ehBissexto = False
    if (ehBissexto):
        print("É bissexto")
    else:
        print("Não é bissexto")

main()
