ano = int(input("Ano? "))
if ano % 4 == 0:
    print("bissexto")
else:
    print("não é bissexto")
