"""NIM dos palitos, para duas pessoas: quem fica com o último palito perde."""


def ler_numero(pergunta: str) -> int:
    """Repete a pergunta até receber um número inteiro."""
    while True:
        try:
            return int(input(pergunta))
        except ValueError:
            pass


def montar_fileiras() -> dict[int, int]:
    """Associa o número de cada fileira à quantidade de palitos que há nela."""
    while True:
        total = ler_numero("Quantas fileiras? ")
        if total >= 1:
            return {numero: numero for numero in range(1, total + 1)}


def desenhar(fileiras: dict[int, int]) -> None:
    for numero, palitos in fileiras.items():
        print(f"{numero}:" + " |" * palitos)


def jogar(jogador: int, fileiras: dict[int, int]) -> None:
    """Insiste com o mesmo jogador até que ele faça uma jogada válida."""
    while True:
        numero = ler_numero(f"Jogador {jogador}, qual fileira? ")
        quantidade = ler_numero("Quantos palitos? ")
        if numero in fileiras and 1 <= quantidade <= fileiras[numero]:
            fileiras[numero] -= quantidade
            return
        print("Jogada inválida! Tente de novo.")
        desenhar(fileiras)


def adversario(jogador: int) -> int:
    return 2 if jogador == 1 else 1


def partida() -> None:
    fileiras = montar_fileiras()
    desenhar(fileiras)
    jogador = 1
    while sum(fileiras.values()) > 1:
        jogar(jogador, fileiras)
        desenhar(fileiras)
        jogador = adversario(jogador)
    if sum(fileiras.values()) == 1:  # o último palito sobrou para quem está na vez
        print(f"Jogador {adversario(jogador)} venceu!")
    else:
        print("Que bobagem! Você tirou todos os palitos.")
        print(f"Jogador {jogador} venceu!")


if __name__ == "__main__":
    partida()
