def computador_escolhe_jogada(n, m):
    if n % (m+1) == 0:
        return m
    return n % (m+1)

def usuario_escolhe_jogada(n, m):
    num = int(input("Quantas peças você vai tirar? "))
    while num > m or num > n or num < 1:
        num = int(input("Oops! Jogada inválida! Tente de novo. "))
    return num

def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    if n % (m+1) = 0:
        print("Você começa!")
        n = n - usuario_escolhe_jogada(n, m)
    while n > 0:
        n = n - computador_escolhe_jogada(n, m)
        print("Agora restam", n, "peças no tabuleiro.")
        if n > 0:
            n = n - usuario_escolhe_jogada(n, m)
    print("O computador ganhou!")

def campeonato():
    for i in range(3):
        partida()
    print("Placar: Você 0 X 3 Computador")

campeonato()
