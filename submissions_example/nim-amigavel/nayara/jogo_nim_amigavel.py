import random

def computador_escolhe_jogada(n, m, nivel):
    sorteada = random.randint(1, min(n, m))
    if n % (m + 1) != 0:
        esperta = n % (m + 1)
    else:
        esperta = m
    if nivel == 1:
        return sorteada
    elif nivel == 2:
        return random.choice([sorteada, esperta])
    else:
        return esperta

def usuario_escolhe_jogada(n, m):
    while True:
        resposta = input("Quantas peças você vai tirar? ")
        if resposta.isdigit() and int(resposta) >= 1 and int(resposta) <= m:
            return int(resposta)
        print("Oops! Jogada inválida! Tente de novo.")

def pergunta(frase):
    resposta = input(frase)
    while not resposta.isdigit() or int(resposta) < 1:
        print("Resposta inválida. Tente de novo.")
        resposta = input(frase)
    return int(resposta)

def partida(nivel):
    n = pergunta("Quantas peças? ")
    m = pergunta("Limite de peças por jogada? ")
    if n % (m + 1) == 0:
        print("Você começa!")
        contador = 0
    else:
        print("Computador começa!")
        contador = 1
    while n > 0:
        if contador % 2 == 0:
            nome = "Você"
            pecas = usuario_escolhe_jogada(n, m)
        else:
            nome = "O computador"
            pecas = computador_escolhe_jogada(n, m, nivel)
        n -= pecas
        contador += 1
        if pecas == 1:
            print(nome + " tirou uma peça.")
        else:
            print(nome + " tirou " + str(pecas) + " peças.")
        if n == 1:
            print("Agora resta apenas uma peça no tabuleiro.")
        elif n > 1:
            print("Agora restam " + str(n) + " peças no tabuleiro.")
    print("Fim do jogo! " + nome + " ganhou!")
    return nome

def campeonato(nivel, partidas):
    voce = 0
    computador = 0
    for i in range(1, partidas + 1):
        print("**** Rodada " + str(i) + " ****")
        if partida(nivel) == "você":
            voce += 1
        else:
            computador += 1
    print("**** Final do campeonato! ****")
    print("Placar: Você " + str(voce) + " X " + str(computador) + " Computador")
    if voce > computador:
        print("Você é o campeão!")
    else:
        print("O computador é o campeão!")

def inicio():
    print("Bem-vindo ao jogo do NIM! Escolha o nível:")
    nivel = 4
    while nivel > 3:
        nivel = pergunta("1 - Fácil\n2 - Médio\n3 - Impossível ")
    modo = 3
    while modo > 2:
        modo = pergunta("1 - para jogar uma partida isolada\n2 - para jogar um campeonato ")
    if modo == 1:
        partida(nivel)
    else:
        partidas = 0
        while partidas not in [3, 5, 7, 9]:
            partidas = pergunta("Quantas partidas (3, 5, 7 ou 9)? ")
        campeonato(nivel, partidas)

inicio()
