# Camila Nogueira - Turma A

# entrada
ano = int(input("Qual é o ano? "))

# do caso mais raro para o mais comum
if ano % 400 == 0:
    resposta = "é bissexto"
elif ano % 100 == 0:
    resposta = "não é bissexto"
elif ano % 4 == 0:
    resposta = "é bissexto"
else:
    resposta = "não é bissexto"

# saída
print("O ano {}".format(resposta))
