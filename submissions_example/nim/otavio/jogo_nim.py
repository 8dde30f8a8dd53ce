def computador_escolhe_jogada(n, m):
    Pecas = n % (m + 1)
    return Pecas

def usuario_escolhe_jogada(n, m):
    Pecas = int(input("Quantas peças você vai tirar? "))
    if Pecas < 1 or Pecas > m or Pecas > n:
        print("Oops! Jogada inválida! Tente de novo.")
        usuario_escolhe_jogada(n, m)
    return Pecas

def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    if n % (m + 1) == 0:
        Vez = "Jogador"
        print("Você começa!")
    else:
        Vez = "PC"
        print("Computador começa!")
    while n > 0:
        if Vez == "Jogador":
            Pecas = usuario_escolhe_jogada(n, m)
            print("Você tirou", Pecas, "peça" if Pecas == 1 else "peças")
            Ultimo = Vez
            Vez = "PC"
        else:
            Pecas = computador_escolhe_jogada(n, m)
            print("O computador tirou", Pecas, "peça" if Pecas == 1 else "peças")
            Ultimo = Vez
            Vez = "Jogador"
        n = n - Pecas
        print("Peças restantes:", n)
        print("")
    if Ultimo == "PC":
        print("O computador ganhou!")
    else:
        print("Você ganhou!")
    return Ultimo

def campeonato():
    Resultados = []
    while len(Resultados) < 3:
        print("**** Rodada", len(Resultados) + 1, "****")
        Resultados.append(partida())
    print("**** Final do campeonato! ****")
    print("Placar: Você", Resultados.count("Jogador"), "X", Resultados.count("PC"), "Computador")

print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
Modo = input("2 - para jogar um campeonato ")
if Modo == "1":
    partida()
else:
    campeonato()
