# ---------------------------------
# JOGO DO NIM
# ---------------------------------

# Jogada do computador
def computador_escolhe_jogada(n, m):
    sobra = n % (m + 1)  # o que passa do múltiplo
    if sobra > 0:
        resultado = sobra
    else:
        resultado = m
    return resultado

# Jogada do usuário
def usuario_escolhe_jogada(n, m):
    resultado = int(input("\nQuantas peças você vai tirar? "))
    # não pode passar do limite
    while resultado > m:
        print("\nOops! Jogada inválida! Tente de novo.")
        resultado = int(input("\nQuantas peças você vai tirar? "))
    return resultado

# Mostra como ficou o tabuleiro
def situacao(nome, retiradas, n):
    if retiradas == 1:
        print("\n" + nome, "tirou uma peça.")
    else:
        print("\n" + nome, "tirou", retiradas, "peças.")
    if n == 1:
        print("Agora resta apenas uma peça no tabuleiro.")
    if n > 1:
        print("Agora restam", n, "peças no tabuleiro.")

# Uma partida
def partida():
    n = int(input("\nQuantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    # decide quem começa
    if n % (m + 1) == 0:
        print("\nVocê começa!")
        proximo = "Você"
    else:
        print("\nComputador começa!")
        proximo = "O computador"
    while n > 0:
        atual = proximo
        if atual == "Você":
            retiradas = usuario_escolhe_jogada(n, m)
            proximo = "O computador"
        else:
            retiradas = computador_escolhe_jogada(n, m)
            proximo = "Você"
        n = n - retiradas
        situacao(atual, retiradas, n)
    print("Fim do jogo!", atual, "ganhou!")
    return atual

# Três partidas
def campeonato():
    placar = {"Você": 0, "O computador": 0}
    for rodada in range(1, 4):
        print("\n**** Rodada", rodada, "****")
        ganhador = partida()
        placar[ganhador] = placar[ganhador] + 1
    print("\n**** Final do campeonato! ****")
    print("\nPlacar: Você", placar["Você"], "X", placar["O computador"], "Computador")

# Programa principal
print("Bem-vindo ao jogo do NIM! Escolha:\n")
print("1 - para jogar uma partida isolada")
modalidade = int(input("2 - para jogar um campeonato "))
if modalidade == 1:
    partida()
if modalidade == 2:
    print("\nVoce escolheu um campeonato!")
    campeonato()
