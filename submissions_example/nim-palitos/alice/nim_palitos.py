# Trabalho do NIM
def mostra(lista):
    for i in range(len(lista)):
        print(str(i + 1) + ":" + " |" * lista[i])

n = int(input("Quantas fileiras? "))
lista = []
for i in range(n):
    lista.append(i + 1)
mostra(lista)
vez = 1
outro = 2
while sum(lista) > 1:
    f = int(input("Jogador " + str(vez) + ", qual fileira? "))
    q = int(input("Quantos palitos? "))
    if f < 1 or f > n or q < 1 or q > lista[f - 1]:
        print("Jogada inválida! Tente de novo.")
    else:
        lista[f - 1] = lista[f - 1] - q
        vez, outro = outro, vez
    mostra(lista)
if sum(lista) == 0:
    print("Que bobagem! Você tirou todos os palitos.")
    print("Jogador", vez, "venceu!")
else:
    print("Jogador", outro, "venceu!")
