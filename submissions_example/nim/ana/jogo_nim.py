def computador_escolhe_jogada(n, m):
    resto = n % (m + 1)
    if resto == 0:
        return m
    return resto


def usuario_escolhe_jogada(n, m):
    jogada = int(input("Quantas peças você vai tirar? "))
    while jogada < 1 or jogada > m or jogada > n:
        print()
        print("Oops! Jogada inválida! Tente de novo.")
        print()
        jogada = int(input("Quantas peças você vai tirar? "))
    return jogada


def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    print()
    if n % (m + 1) == 0:
        print("Voce começa!")
        vez_do_computador = False
    else:
        print("Computador começa!")
        vez_do_computador = True

    while n > 0:
        print()
        if vez_do_computador:
            jogada = computador_escolhe_jogada(n, m)
            if jogada == 1:
                print("O computador tirou uma peça.")
            else:
                print("O computador tirou", jogada, "peças.")
        else:
            jogada = usuario_escolhe_jogada(n, m)
            if jogada == 1:
                print()
                print("Você tirou uma peça.")
            else:
                print("Voce tirou", jogada, "peças.")
        n = n - jogada
        if n == 1:
            print("Agora resta apenas uma peça no tabuleiro.")
        elif n > 1:
            print("Agora restam", n, "peças no tabuleiro.")
        vez_do_computador = not vez_do_computador

    if vez_do_computador:
        print("Fim do jogo! Você ganhou!")
        return 1
    print("Fim do jogo! O computador ganhou!")
    return 2


def campeonato():
    voce = 0
    computador = 0
    rodada = 1
    while rodada <= 3:
        print()
        print("**** Rodada", rodada, "****")
        print()
        if partida() == 1:
            voce = voce + 1
        else:
            computador = computador + 1
        rodada = rodada + 1
    print()
    print("**** Final do campeonato! ****")
    print()
    print("Placar: Você", voce, "X", computador, "Computador")


print("Bem-vindo ao jogo do NIM! Escolha:")
print()
print("1 - para jogar uma partida isolada")
escolha = int(input("2 - para jogar um campeonato "))
print()
if escolha == 1:
    print("Voce escolheu uma partida isolada!")
    print()
    partida()
else:
    print("Voce escolheu um campeonato!")
    campeonato()
