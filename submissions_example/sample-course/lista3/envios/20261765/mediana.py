def na_posicao(valores: list, k: int) -> float:
    for candidato in valores:
        menores = len([v for v in valores if v < candidato])
        if menores <= k < menores + valores.count(candidato):
            return candidato


def mediana(numeros: list) -> float:
    total = len(numeros)
    if total % 2 == 1:
        return na_posicao(numeros, total // 2)
    return (na_posicao(numeros, total // 2 - 1) + na_posicao(numeros, total // 2)) / 2
