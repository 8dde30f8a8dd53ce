#exercicio do bissexto
Ano = int(input("Ano: "))
if Ano % 4 == 0 and Ano % 100 != 0:
    print ("É bissexto")
elif Ano % 400 == 0:
    print ("É bissexto")
else:
    print ("Não é bissexto")
