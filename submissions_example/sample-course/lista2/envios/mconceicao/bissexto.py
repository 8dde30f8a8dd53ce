# Programa que descobre se o ano é bissexto
ano_digitado = int(input("Digite o ano: "))

if ano_digitado % 100 == 0:
    resto_divisao = ano_digitado % 400
else:
    resto_divisao = ano_digitado % 4

if resto_divisao == 0:
    print("O ano é bissexto")
else:
    print("O ano não é bissexto")
