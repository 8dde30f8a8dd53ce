def ler(pergunta: str) -> int:
    return int(input(pergunta + " "))


def perdida(n: int, m: int) -> bool:
    return n % (m + 1) == 0


def computador_escolhe_jogada(n: int, m: int) -> int:
    for restante in range(max(n - m, 0), n):
        if perdida(restante, m):
            return n - restante
    return min(n, m)


def usuario_escolhe_jogada(n: int, m: int) -> int:
    while not 0 < (k := ler("Quantas peças você vai tirar?")) <= min(n, m):
        print("Oops! Jogada inválida! Tente de novo.")
    return k


def jogar(n: int, m: int, humano: bool) -> bool:
    nome = "Você" if humano else "O computador"
    k = usuario_escolhe_jogada(n, m) if humano else computador_escolhe_jogada(n, m)
    print(f"{nome} tirou {k} peças." if k > 1 else f"{nome} tirou uma peça.")
    if k == n:
        print(f"Fim do jogo! {nome} ganhou!")
        return humano
    if k + 1 == n:
        print("Agora resta apenas uma peça no tabuleiro.")
    else:
        print(f"Agora restam {n - k} peças no tabuleiro.")
    return jogar(n - k, m, not humano)


def partida() -> bool:
    n = ler("Quantas peças?")
    m = ler("Limite de peças por jogada?")
    print("Você começa!" if perdida(n, m) else "Computador começa!")
    return jogar(n, m, perdida(n, m))


def campeonato() -> None:
    pontos = {True: 0, False: 0}
    for indice in range(3):
        print(f"**** Rodada {indice + 1} ****")
        pontos[partida()] += 1
    print("**** Final do campeonato! ****")
    print(f"Placar: Você {pontos[True]} X {pontos[False]} Computador")
    print("Você" if pontos[True] > 1 else "O computador", "é o campeão!")


print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
if ler("2 - para jogar um campeonato") == 1:
    partida()
else:
    print("Você escolheu um campeonato!")
    campeonato()
