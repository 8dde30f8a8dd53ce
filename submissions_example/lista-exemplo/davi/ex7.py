from sys import argv

linhas = open(argv[1], encoding="utf-8").read().splitlines()
soma = sum(float(linha.split(";")[1]) for linha in linhas)
arquivo = open("total.txt", "w")
print("%.2f" % soma, file=arquivo)
arquivo.close()
print("Pronto!")
