"""Jogo do NIM amigável: três níveis e campeonatos de 3, 5, 7 ou 9 partidas."""

import random
from collections.abc import Container

FACIL = 1
MEDIO = 2
IMPOSSIVEL = 3


def leia_inteiro(pergunta: str, aceitos: Container[int] | None, aviso: str) -> int:
    """Repete a pergunta até receber um dos números aceitos (com None, qualquer um maior que zero)."""
    while True:
        try:
            numero = int(input(pergunta))
            if numero > 0 and (aceitos is None or numero in aceitos):
                return numero
        except ValueError:
            pass  # não era um número: o aviso abaixo serve para esse caso também
        print()
        print(aviso)


def leia_resposta(pergunta: str, aceitos: Container[int] | None = None) -> int:
    return leia_inteiro(pergunta, aceitos, "Resposta inválida. Tente de novo.")


def cara_ou_coroa() -> bool:
    return random.choice([True, False])


def computador_escolhe_jogada(n: int, m: int, nivel: int) -> int:
    """No Fácil sorteia, no Impossível joga para ganhar, e no Médio sorteia qual dos dois fazer."""
    if nivel == FACIL or (nivel == MEDIO and cara_ou_coroa()):
        return random.randint(1, min(n, m))
    return n % (m + 1) or m


def usuario_escolhe_jogada(n: int, m: int) -> int:
    jogadas = range(1, min(n, m) + 1)
    return leia_inteiro("\nQuantas peças você vai tirar? ", jogadas, "Oops! Jogada inválida! Tente de novo.")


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


def partida(nivel: int) -> bool:
    """Joga uma partida e devolve True se o usuário ganhou."""
    n = leia_resposta("\nQuantas peças? ")
    m = leia_resposta("Limite de peças por jogada? ")

    vez_do_usuario = n % (m + 1) == 0 if nivel == IMPOSSIVEL else cara_ou_coroa()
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
            tiradas = computador_escolhe_jogada(n, m, nivel)
        n = n - tiradas
        mostre_jogada(jogador, tiradas, n)

        if n == 0:
            print("Fim do jogo!", jogador, "ganhou!")
            return vez_do_usuario
        vez_do_usuario = not vez_do_usuario


def campeonato(nivel: int, partidas: int) -> None:
    """Joga todas as partidas e mostra o placar."""
    pontos_do_usuario = 0
    pontos_do_computador = 0
    for rodada in range(1, partidas + 1):
        print()
        print("**** Rodada", rodada, "****")
        if partida(nivel):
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
    print("Bem-vindo ao jogo do NIM! Escolha o nível:")
    nivel = leia_resposta("\n1 - Fácil\n2 - Médio\n3 - Impossível ", [FACIL, MEDIO, IMPOSSIVEL])
    modo = leia_resposta("\n1 - para jogar uma partida isolada\n2 - para jogar um campeonato ", [1, 2])
    if modo == 1:
        partida(nivel)
    else:
        partidas = leia_resposta("\nQuantas partidas (3, 5, 7 ou 9)? ", [3, 5, 7, 9])
        campeonato(nivel, partidas)


if __name__ == "__main__":
    main()
