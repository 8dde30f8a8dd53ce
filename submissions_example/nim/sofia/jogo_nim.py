def computador_escolhe_jogada(n, m):
    escolha = n % (m + 1)
    if escolha < 1:
        escolha = m
    return escolha


def usuario_escolhe_jogada(n, m):
    escolha = int(input("Quantas peças você vai tirar? "))
    if escolha < 1 or escolha > m or escolha > n:
        print("Oops! Jogada inválida! Comece o jogo de novo.")
        exit()
    return escolha


def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    ordem = ["O computador", "Você"]
    if n % (m + 1) == 0:
        ordem.reverse()
    print(ordem[0], "começa!")
    while True:
        for jogador in ordem:
            if jogador == "Você":
                escolha = usuario_escolhe_jogada(n, m)
            else:
                escolha = computador_escolhe_jogada(n, m)
            n = n - escolha
            print(jogador, "tirou", escolha, "peças.")
            if n == 0:
                print("Fim do jogo!", jogador, "ganhou!")
                return jogador
            print("Agora restam", n, "peças no tabuleiro.")


def campeonato():
    pontos = 0
    for rodada in (1, 2, 3):
        print("**** Rodada", rodada, "****")
        if partida() == "O computador":
            pontos = pontos + 1
    print("**** Final do campeonato! ****")
    print("Placar: Você", 3 - pontos, "X", pontos, "Computador")


def menu():
    print("Bem-vindo ao jogo do NIM! Escolha:")
    print("1 - para jogar uma partida isolada")
    tipo = int(input("2 - para jogar um campeonato "))
    if tipo == 1:
        partida()
    else:
        campeonato()


menu()
