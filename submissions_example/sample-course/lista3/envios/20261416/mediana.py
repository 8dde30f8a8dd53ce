def mediana(numeros):
    sobraram = list(numeros)
    descartes = (len(sobraram) - 1) // 2
    for _ in range(descartes):
        sobraram.pop(sobraram.index(max(sobraram)))
    primeiro = max(sobraram)
    tamanho_par = len(numeros) % 2 == 0
    if not tamanho_par:
        return primeiro
    sobraram.remove(primeiro)
    segundo = max(sobraram)
    return (primeiro + segundo) / 2
