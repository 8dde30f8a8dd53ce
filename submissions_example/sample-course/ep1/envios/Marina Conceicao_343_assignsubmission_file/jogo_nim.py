# Programa que joga NIM
def computador_escolhe_jogada(n, m):
    melhor_jogada = m
    contador = 1
    while contador <= m and contador <= n:
        pecas_depois = n - contador
        if pecas_depois % (m + 1) == 0:
            melhor_jogada = contador
        contador = contador + 1
    return melhor_jogada

def usuario_escolhe_jogada(n, m):
    maximo_permitido = m
    if n < maximo_permitido:
        maximo_permitido = n
    quantidade_erros = 1
    while quantidade_erros > 0:
        quantidade_erros = 0
        jogada_digitada = int(input("Quantas peças você vai tirar? "))
        if jogada_digitada < 1 or maximo_permitido < jogada_digitada:
            quantidade_erros = quantidade_erros + 1
            print("Oops! Jogada inválida! Tente de novo.")
    return jogada_digitada

def partida():
    total_pecas = int(input("Quantas peças? "))
    limite_pecas = int(input("Limite de peças por jogada? "))
    # o caderninho anota quem já jogou
    caderninho = []
    if total_pecas % (limite_pecas + 1) == 0:
        caderninho = caderninho + ["O computador"]
        print("Você começa!")
    else:
        caderninho = caderninho + ["Você"]
        print("Computador começa!")
    while total_pecas > 0:
        if caderninho[len(caderninho) - 1] == "Você":
            pecas_tiradas = computador_escolhe_jogada(total_pecas, limite_pecas)
            caderninho = caderninho + ["O computador"]
        else:
            pecas_tiradas = usuario_escolhe_jogada(total_pecas, limite_pecas)
            caderninho = caderninho + ["Você"]
        ultimo_jogador = caderninho[len(caderninho) - 1]
        total_pecas = total_pecas - pecas_tiradas
        if pecas_tiradas > 1:
            print(ultimo_jogador, "tirou", pecas_tiradas, "peças.")
        else:
            print(ultimo_jogador, "tirou uma peça.")
        if total_pecas > 0:
            print("Agora restam", total_pecas, "peças no tabuleiro.")
    print("Fim do jogo!", ultimo_jogador, "ganhou!")
    return ultimo_jogador

def campeonato():
    lista_pontos = [0, 0, 0]
    for numero_rodada in [1, 2, 3]:
        print("**** Rodada", numero_rodada, "****")
        if partida() != "Você":
            lista_pontos[numero_rodada - 1] = 1
    pontos_computador = lista_pontos[0] + lista_pontos[1] + lista_pontos[2]
    print("**** Final do campeonato! ****")
    print("Placar: Você", 3 - pontos_computador, "X", pontos_computador, "Computador")

print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
opcao_digitada = input("2 - para jogar um campeonato ")
if opcao_digitada == "1":
    partida()
elif opcao_digitada == "2":
    print("Você escolheu um campeonato!")
    campeonato()
