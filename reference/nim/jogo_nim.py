"""Jogo do NIM: você contra o computador. Quem tira a última peça ganha."""


def leia_inteiro(pergunta: str, minimo: int, maximo: float, aviso: str) -> int:
    """Repete a pergunta até receber um número inteiro entre o mínimo e o máximo."""
    while True:
        try:
            numero = int(input(pergunta))
            if minimo <= numero <= maximo:
                return numero
        except ValueError:
            pass  # não era um número: o aviso abaixo serve para esse caso também
        print()
        print(aviso)


def leia_positivo(pergunta: str) -> int:
    return leia_inteiro(pergunta, 1, float("inf"), "Digite um número inteiro maior que zero.")


def computador_escolhe_jogada(n: int, m: int) -> int:
    """Deixa um múltiplo de m + 1 na mesa; se não for possível, tira o máximo."""
    sobra = n % (m + 1)
    if sobra == 0:
        return m
    return sobra


def usuario_escolhe_jogada(n: int, m: int) -> int:
    """Pergunta até receber uma jogada de 1 a m que não passe das n peças da mesa."""
    pergunta = "\nQuantas peças você vai tirar? "
    return leia_inteiro(pergunta, 1, min(n, m), "Oops! Jogada inválida! Tente de novo.")


def mostre_jogada(jogador: str, tiradas: int, restantes: int) -> None:
    print()
    if tiradas == 1:
        print(jogador, "tirou uma peça.")
    else:
        print(jogador, "tirou", tiradas, "peças.")

    if restantes == 1:
        print("Agora resta apenas uma peça no tabuleiro.")
    elif restantes > 1:
        print("Agora restam", restantes, "peças no tabuleiro.")


def partida() -> bool:
    """Joga uma partida e devolve True se o usuário ganhou."""
    n = leia_positivo("\nQuantas peças? ")
    m = leia_positivo("Limite de peças por jogada? ")

    vez_do_usuario = n % (m + 1) == 0
    print()
    if vez_do_usuario:
        print("Você começa!")
    else:
        print("Computador começa!")

    while True:
        if vez_do_usuario:
            jogador = "Você"
            tiradas = usuario_escolhe_jogada(n, m)
        else:
            jogador = "O computador"
            tiradas = computador_escolhe_jogada(n, m)
        n = n - tiradas
        mostre_jogada(jogador, tiradas, n)

        if n == 0:
            print("Fim do jogo!", jogador, "ganhou!")
            return vez_do_usuario
        vez_do_usuario = not vez_do_usuario


def campeonato() -> None:
    """Joga três partidas e mostra o placar."""
    pontos_do_usuario = 0
    pontos_do_computador = 0
    for rodada in range(1, 4):
        print()
        print("**** Rodada", rodada, "****")
        if partida():
            pontos_do_usuario = pontos_do_usuario + 1
        else:
            pontos_do_computador = pontos_do_computador + 1

    print()
    print("**** Final do campeonato! ****")
    print()
    print("Placar: Você", pontos_do_usuario, "X", pontos_do_computador, "Computador")
    if pontos_do_usuario > pontos_do_computador:
        print("Você é o campeão!")
    else:
        print("O computador é o campeão!")


def main() -> None:
    print("Bem-vindo ao jogo do NIM! Escolha:")
    menu = "\n1 - para jogar uma partida isolada\n2 - para jogar um campeonato "
    opcao = leia_inteiro(menu, 1, 2, "Digite 1 ou 2.")
    print()
    if opcao == 1:
        print("Você escolheu uma partida isolada!")
        partida()
    else:
        print("Você escolheu um campeonato!")
        campeonato()


if __name__ == "__main__":
    main()
