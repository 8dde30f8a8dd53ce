x = input("digite o ano ")
conta = x % 4
if conta == 0:
    print("é bissexto")
if conta != 0:
    print("não é bissexto")
