import sys

soma = 0
for linha in open(sys.argv[1], encoding="utf-8"):
    soma += float(linha.split(";")[1])
print("%.2f" % soma)
