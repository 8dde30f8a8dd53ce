import random


def ler_numero(pergunta, opcoes=None):
    """Pergunta até receber um inteiro positivo que esteja entre as opções."""
    while True:
        try:
            numero = int(input(pergunta))
            if numero > 0 and (opcoes is None or numero in opcoes):
                return numero
        except ValueError:
            pass
        print("\nResposta inválida. Tente de novo.\n")


def computador_escolhe_jogada(n, m, nivel):
    if nivel == 1 or (nivel == 2 and random.random() < 0.5):
        return random.randint(1, min(n, m))
    resto = n % (m + 1)
    if resto == 0:
        return min(n, m)
    return resto


def usuario_escolhe_jogada(n, m):
    while True:
        try:
            jogada = int(input("\nQuantas peças você vai tirar? "))
            if 1 <= jogada <= min(n, m):
                return jogada
        except ValueError:
            pass
        print("\nOops! Jogada inválida! Tente de novo.")


def mostrar_jogada(quem, tiradas, restam):
    if tiradas == 1:
        print(f"\n{quem} tirou uma peça.")
    else:
        print(f"\n{quem} tirou {tiradas} peças.")
    if restam == 1:
        print("Agora resta apenas uma peça no tabuleiro.")
    elif restam > 1:
        print(f"Agora restam {restam} peças no tabuleiro.")


def partida(nivel):
    n = ler_numero("\nQuantas peças? ")
    m = ler_numero("Limite de peças por jogada? ")
    if nivel == 3:
        vez_do_usuario = n % (m + 1) == 0
    else:
        vez_do_usuario = random.choice([True, False])
    print("\nVocê começa!" if vez_do_usuario else "\nComputador começa!")
    while True:
        if vez_do_usuario:
            jogada = usuario_escolhe_jogada(n, m)
        else:
            jogada = computador_escolhe_jogada(n, m, nivel)
        n -= jogada
        mostrar_jogada("Você" if vez_do_usuario else "O computador", jogada, n)
        if n == 0:
            break
        vez_do_usuario = not vez_do_usuario
    if vez_do_usuario:
        print("Fim do jogo! Você ganhou!")
    else:
        print("Fim do jogo! O computador ganhou!")
    return vez_do_usuario


def campeonato(nivel, partidas):
    vitorias = 0
    for rodada in range(1, partidas + 1):
        print(f"\n**** Rodada {rodada} ****")
        if partida(nivel):
            vitorias += 1
    print("\n**** Final do campeonato! ****\n")
    print(f"Placar: Você {vitorias} X {partidas - vitorias} Computador")
    if vitorias > partidas - vitorias:
        print("Você é o campeão!")
    else:
        print("O computador é o campeão!")


def main():
    print("Bem-vindo ao jogo do NIM! Escolha o nível:\n")
    nivel = ler_numero("1 - Fácil\n2 - Médio\n3 - Impossível ", [1, 2, 3])
    modo = ler_numero("\n1 - para jogar uma partida isolada\n2 - para jogar um campeonato ", [1, 2])
    if modo == 1:
        partida(nivel)
    else:
        campeonato(nivel, ler_numero("\nQuantas partidas (3, 5, 7 ou 9)? ", [3, 5, 7, 9]))


if __name__ == "__main__":
    main()
