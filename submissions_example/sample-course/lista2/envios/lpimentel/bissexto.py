print("== CALENDÁRIO ==")
n1 = int(input("Ano -> "))
if n1 % 4 == 0:
    if n1 % 100 == 0:
        if n1 % 400 == 0:
            print("É bissexto")
        else:
            print("Não é bissexto")
    else:
        print("É bissexto")
else:
    print("Não é bissexto")
