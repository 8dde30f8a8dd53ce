def mediana(numeros: list[float]) -> float:
    restantes = list(numeros)
    while len(restantes) > 2:
        restantes.remove(min(restantes))
        restantes.remove(max(restantes))
    return sum(restantes) / len(restantes)
