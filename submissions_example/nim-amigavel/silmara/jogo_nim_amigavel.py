# Exercício: NIM com níveis
from random import randint, random

INVALIDA = "Oops! Jogada inválida! Tente de novo."

def numero(texto):
    # devolve 0 quando não digitam um número
    try:
        return int(input(texto))
    except ValueError:
        return 0

def computador_escolhe_jogada(n, m, nivel):
    if nivel == 1:
        return randint(1, min(n, m))
    if nivel == 2 and random() > 50:   # 50% de chance
        return randint(1, min(n, m))
    if n <= m:
        return n
    if n % (m + 1) > 0:
        return n % (m + 1)
    return m

def usuario_escolhe_jogada(n, m):
    jogada = numero("Quantas peças você vai tirar? ")
    while jogada <= 0 or jogada > m or jogada > n:
        print(INVALIDA)
        jogada = numero("Quantas peças você vai tirar? ")
    return jogada

def partida(nivel):
    n = m = 0
    while n <= 0:
        n = numero("Quantas peças? ")
    while m <= 0:
        m = numero("Limite de peças por jogada? ")
    ordem = ["O computador", "Você"]
    if n % (m + 1) == 0:
        ordem.reverse()
        print("Você começa!")
    else:
        print("Computador começa!")
    while True:
        for jogador in ordem:
            if jogador == "Você":
                jogada = usuario_escolhe_jogada(n, m)
            else:
                jogada = computador_escolhe_jogada(n, m, nivel)
            n = n - jogada
            if jogada > 1:
                print(jogador, "tirou", jogada, "peças.")
            else:
                print(jogador, "tirou uma peça.")
            if n == 0:
                print("Fim do jogo!", jogador, "ganhou!")
                return jogador
            elif n == 1:
                print("Agora resta apenas uma peça no tabuleiro.")
            else:
                print("Agora restam", n, "peças no tabuleiro.")

def campeonato(nivel, partidas):
    placar = {"Você": 0, "O computador": 0}
    for rodada in [1, 2, 3]:
        print("**** Rodada", rodada, "****")
        placar[partida(nivel)] += 1
    print("**** Final do campeonato! ****")
    print("Placar: Você", placar["Você"], "X", placar["O computador"], "Computador")
    print(max(placar, key=placar.get), "é o campeão!")

def escolha(texto, validas):
    opcao = numero(texto)
    while opcao not in validas:
        print("Resposta inválida. Tente de novo.")
        opcao = numero(texto)
    return opcao

print("Bem-vindo ao jogo do NIM! Escolha o nível:")
nivel = escolha("1 - Fácil\n2 - Médio\n3 - Impossível ", [1, 2, 3])
if escolha("1 - para jogar uma partida isolada\n2 - para jogar um campeonato ", [1, 2]) == 1:
    partida(nivel)
else:
    campeonato(nivel, escolha("Quantas partidas (3, 5, 7 ou 9)? ", [3, 5, 7, 9]))
