"""EP1: jogo do NIM."""


def computador_escolhe_jogada(n, m):
    """Deixa um múltiplo de m + 1, se puder."""
    return n % (m + 1) or m


def usuario_escolhe_jogada(n, m):
    """Insiste até receber uma jogada válida."""
    while True:
        resposta = input("Quantas peças você vai tirar? ").strip()
        if resposta.isdigit() and 1 <= int(resposta) <= min(n, m):
            return int(resposta)
        print("Oops! Jogada inválida! Tente de novo.")


def narrar(jogador, tiradas, restantes):
    """Mostra a jogada e a mesa."""
    quantia = "uma peça" if tiradas == 1 else f"{tiradas} peças"
    print(f"{jogador} tirou {quantia}.")
    if restantes > 1:
        print(f"Agora restam {restantes} peças no tabuleiro.")
    elif restantes:
        print("Agora resta apenas uma peça no tabuleiro.")


def partida():
    """Devolve quem ganhou."""
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    jogador = "O computador" if n % (m + 1) else "Você"
    print("Você começa!" if jogador == "Você" else "Computador começa!")
    while True:
        escolher = usuario_escolhe_jogada if jogador == "Você" else computador_escolhe_jogada
        tiradas = escolher(n, m)
        n -= tiradas
        narrar(jogador, tiradas, n)
        if not n:
            print(f"Fim do jogo! {jogador} ganhou!")
            return jogador
        jogador = "O computador" if jogador == "Você" else "Você"


def campeonato():
    """Joga três partidas."""
    vencedores = []
    for rodada in (1, 2, 3):
        print(f"**** Rodada {rodada} ****")
        vencedores.append(partida())
    vitorias = vencedores.count("Você")
    print("**** Final do campeonato! ****")
    print(f"Placar: Você {vitorias} X {3 - vitorias} Computador")
    print("Você é o campeão!" if vitorias >= 2 else "O computador é o campeão!")


if __name__ == "__main__":
    print("Bem-vindo ao jogo do NIM! Escolha:")
    print("1 - para jogar uma partida isolada")
    if input("2 - para jogar um campeonato ") == "2":
        print("Você escolheu um campeonato!")
        campeonato()
    else:
        partida()
