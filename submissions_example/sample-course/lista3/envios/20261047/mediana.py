"""Lista 3: mediana."""


def em_ordem(numeros):
    """Devolve uma lista nova, do menor para o maior."""
    ordenados = []
    for numero in numeros:
        posicao = 0
        while posicao < len(ordenados) and ordenados[posicao] < numero:
            posicao += 1
        ordenados.insert(posicao, numero)
    return ordenados


def mediana(numeros):
    """Devolve o valor do meio."""
    ordenados = em_ordem(numeros)
    meio, sobra = divmod(len(ordenados), 2)
    if sobra:
        return ordenados[meio]
    return (ordenados[meio - 1] + ordenados[meio]) / 2
