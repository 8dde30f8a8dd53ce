# Camila Nogueira - Turma A

def mediana(numeros):
    # copia para não estragar a lista
    faltam = numeros[:]
    crescente = []

    # passa sempre o menor para a lista nova
    while faltam != []:
        menor = faltam[0]
        for item in faltam:
            if item < menor:
                menor = item
        faltam.remove(menor)
        crescente.append(menor)

    # se for ímpar, os dois são o mesmo
    esquerda = crescente[(len(numeros) - 1) // 2]
    direita = crescente[len(numeros) // 2]
    if esquerda == direita:
        return esquerda
    return (esquerda + direita) / 2
