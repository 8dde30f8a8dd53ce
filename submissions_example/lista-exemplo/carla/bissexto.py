ano = int(input("Digite um ano: "))
if ano % 4 != 0:
    print(ano, "nao e bissexto")
elif ano % 100 == 0 and ano % 400 != 0:
    print(ano, "nao e bissexto")
else:
    print(ano, "e bissexto!")
