def computador_escolhe_jogada(n, m):
    conta = n % (m + 1)
    if conta == 0:
        return m
    if conta != 0:
        return conta

def usuario_escolhe_jogada(n, m):
    x = int(input("Quantas peças você vai tirar? "))
    while x > m or x < 1:
        print("Oops! Jogada inválida! Tente de novo.")
        x = int(input("Quantas peças você vai tirar? "))
    return x

def partida():
    x = input("Quantas peças? ")
    y = input("Limite de peças por jogada? ")
    conta = x % (y + 1)
    if conta == 0:
        print("Você começa!")
        z = usuario_escolhe_jogada(x, y)
        print("Você tirou", z, "peças.")
        x = x - z
        print("Agora restam", x, "peças no tabuleiro.")
    if conta != 0:
        print("Computador começa!")
    while x > 0:
        conta2 = computador_escolhe_jogada(x, y)
        print("O computador tirou", conta2, "peças.")
        x = x - conta2
        if x > 0:
            print("Agora restam", x, "peças no tabuleiro.")
            z = usuario_escolhe_jogada(x, y)
            print("Você tirou", z, "peças.")
            x = x - z
            print("Agora restam", x, "peças no tabuleiro.")
    print("Fim do jogo! O computador ganhou!")

def campeonato():
    partida()
    partida()
    partida()

print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
x = input("2 - para jogar um campeonato ")
if x == "1":
    partida()
if x == "2":
    campeonato()
