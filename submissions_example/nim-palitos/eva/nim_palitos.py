def tabuleiro():
    for f in range(1, n + 1):
        if jogo[f] > 0:
            print(f, ":", " |" * jogo[f], sep="")

n = int(input("Quantas fileiras? "))
jogo = [f for f in range(n + 1)]
jogador = 2
tabuleiro()
while sum(jogo) > 1:
    if jogador == 1:
        jogador = 2
    else:
        jogador = 1
    f = int(input(f"Jogador {jogador}, qual fileira? "))
    p = int(input("Quantos palitos? "))
    if f >= 1 and f <= n and p >= 1 and p <= jogo[f]:
        jogo[f] -= p
    else:
        print("Jogada invalida! Tente de novo.")
    tabuleiro()
if sum(jogo) == 1:
    print(f"Jogador {jogador} venceu!")
else:
    print("Que bobagem! Você tirou todos os palitos.")
    print(f"Jogador {3 - jogador} venceu!")
