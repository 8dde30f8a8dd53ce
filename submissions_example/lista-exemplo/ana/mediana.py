def mediana(lista):
    ordem = []
    for x in lista:
        i = 0
        while i < len(ordem) and ordem[i] < x:
            i += 1
        ordem.insert(i, x)
    meio = len(ordem) // 2
    if len(ordem) % 2 == 1:
        return ordem[meio]
    return (ordem[meio - 1] + ordem[meio]) / 2
