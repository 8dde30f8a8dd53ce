# == MEDIANA ==
def mediana(numeros):
    lista1 = sorted(numeros)
    n1 = 0
    n2 = len(lista1) - 1
    while n2 - n1 > 1:
        n1 = n1 + 1
        n2 = n2 - 1
    if n1 == n2:
        res1 = lista1[n1]
    else:
        res1 = (lista1[n1] + lista1[n2]) / 2
    return res1
