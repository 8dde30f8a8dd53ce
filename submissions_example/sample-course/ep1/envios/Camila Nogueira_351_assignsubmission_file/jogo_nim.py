# Camila Nogueira - Turma A

def computador_escolhe_jogada(n, m):
    # maior múltiplo que cabe na mesa
    alvo = (n // (m + 1)) * (m + 1)
    if alvo == n:
        return m
    return n - alvo

def usuario_escolhe_jogada(n, m):
    permitidas = range(1, min(m, n) + 1)
    escolha = int(input("Quantas peças você vai tirar? "))
    while escolha not in permitidas:
        print("Oops! Jogada inválida! Tente de novo.")
        escolha = int(input("Quantas peças você vai tirar? "))
    return escolha

def por_extenso(quantas):
    if quantas == 1:
        return "uma peça"
    return "{} peças".format(quantas)

def partida():
    # entrada
    mesa = int(input("Quantas peças? "))
    limite = int(input("Limite de peças por jogada? "))

    # quem está na frente da fila joga
    fila = ["O computador", "Você"]
    if mesa % (limite + 1) == 0:
        fila.reverse()
        print("Você começa!")
    else:
        print("Computador começa!")

    while mesa != 0:
        if fila[0] == "Você":
            escolha = usuario_escolhe_jogada(mesa, limite)
        else:
            escolha = computador_escolhe_jogada(mesa, limite)
        print("{} tirou {}.".format(fila[0], por_extenso(escolha)))
        fila.reverse()
        mesa -= escolha
        if mesa >= 2:
            print("Agora restam {} no tabuleiro.".format(por_extenso(mesa)))
        if mesa == 1:
            print("Agora resta apenas uma peça no tabuleiro.")

    # saída
    print("Fim do jogo! {} ganhou!".format(fila[1]))
    return fila[1]

def campeonato():
    placar = {"Você": 0, "O computador": 0}
    for numero in range(1, 4):
        print("**** Rodada {} ****".format(numero))
        ganhador = partida()
        placar[ganhador] += 1
    print("**** Final do campeonato! ****")
    print("Placar: Você {} X {} Computador".format(placar["Você"], placar["O computador"]))
    print("{} é o campeão!".format(max(placar, key=placar.get)))

# menu
print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
modo = int(input("2 - para jogar um campeonato "))
if modo == 2:
    print("Você escolheu um campeonato!")
    campeonato()
elif modo == 1:
    partida()
