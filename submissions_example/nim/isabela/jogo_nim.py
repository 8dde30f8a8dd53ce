def computador_escolhe_jogada(n, m):

    pecas_retiradas = m

    for numero in range(1, m + 1):
        if (n - numero) % (m + 1) == 0:
            pecas_retiradas = numero

    return pecas_retiradas


def usuario_escolhe_jogada(n, m):

    pecas_retiradas = int(input("Quantas peças você vai tirar? "))

    while not (0 < pecas_retiradas <= m and pecas_retiradas <= n):
        pecas_retiradas = int(input("Jogada inválida! Quantas peças você vai tirar? "))

    return pecas_retiradas


def partida():

    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))

    if n % (m + 1) != 0:
        print("Você começa!")
        vez_do_usuario = True
    else:
        print("Computador começa!")
        vez_do_usuario = False

    while True:

        if vez_do_usuario:
            pecas_retiradas = usuario_escolhe_jogada(n, m)
            print(f"Você tirou {pecas_retiradas} peças.")
        else:
            pecas_retiradas = computador_escolhe_jogada(n, m)
            print(f"O computador tirou {pecas_retiradas} peças.")

        n = n - pecas_retiradas

        if n == 0:
            break

        print(f"Agora restam {n} peças no tabuleiro.")
        vez_do_usuario = not vez_do_usuario

    if vez_do_usuario:
        print("Fim do jogo! Você ganhou!")
    else:
        print("Fim do jogo! O computador ganhou!")

    return vez_do_usuario


def campeonato():

    vitorias_usuario = 0
    vitorias_computador = 0

    for rodada in range(1, 4):
        print(f"**** Rodada {rodada} ****")
        if partida():
            vitorias_usuario += 1
        else:
            vitorias_computador += 1

    print("**** Final do campeonato! ****")
    print(f"Placar: Você {vitorias_usuario} X {vitorias_computador} Computador")


def inicio():

    print("Bem-vindo ao jogo do NIM! Escolha:")
    print("1 - para jogar uma partida isolada")
    print("2 - para jogar um campeonato")

    if int(input("Opção: ")) == 1:
        partida()
    else:
        campeonato()


inicio()
