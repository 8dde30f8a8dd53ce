def mediana(lista):
    ordem = []
    for x in lista:
        i = 0
        while i < len(ordem) and ordem[i] < x:
            i += 1
        ordem.insert(i, x)
    return ordem[len(ordem) // 2]
