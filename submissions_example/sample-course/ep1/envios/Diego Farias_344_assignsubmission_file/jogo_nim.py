def computador_escolhe_jogada(n, m):
    qtdPecas = 1
    while (qtdPecas < m and (n - qtdPecas) % (m + 1) != 0):
        qtdPecas += 1
    return qtdPecas

def usuario_escolhe_jogada(n, m):
    jogadaOk = False
    while (not jogadaOk):
        qtdPecas = int(input("Quantas peças você vai tirar? "))
        jogadaOk = (qtdPecas > 0 and qtdPecas <= m and qtdPecas <= n)
        if (not jogadaOk):
            print("Oops! Jogada inválida! Tente de novo.")
    return qtdPecas

def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    vezPc = (n % (m + 1) != 0)
    if (vezPc):
        print("Computador começa!")
    else:
        print("Você começa!")
    while (n > 0):
        if (vezPc):
            nomeAtual = "O computador"
            qtdPecas = computador_escolhe_jogada(n, m)
        else:
            nomeAtual = "Você"
            qtdPecas = usuario_escolhe_jogada(n, m)
        vezPc = not vezPc
        n -= qtdPecas
        print(f"{nomeAtual} tirou {qtdPecas} peças.")
        if (n > 0):
            print(f"Agora restam {n} peças no tabuleiro.")
    print(f"Fim do jogo! {nomeAtual} ganhou!")

def campeonato():
    for numRodada in range(1, 4):
        print(f"**** Rodada {numRodada} ****")
        partida()
    print("**** Final do campeonato! ****")
    print("Placar: Você 0 X 3 Computador")

def main():
    print("Bem-vindo ao jogo do NIM! Escolha:")
    print("1 - para jogar uma partida isolada")
    print("2 - para jogar um campeonato")
    if (int(input()) == 1):
        partida()
    else:
        print("Você escolheu um campeonato!")
        campeonato()

main()
