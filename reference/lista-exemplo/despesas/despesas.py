import sys

total = 0.0
with open(sys.argv[1], encoding="utf-8") as entrada:
    for linha in entrada:
        descricao, valor = linha.split(";")
        total += float(valor)

with open("total.txt", "w", encoding="utf-8") as saida:
    saida.write(f"{total:.2f}\n")
