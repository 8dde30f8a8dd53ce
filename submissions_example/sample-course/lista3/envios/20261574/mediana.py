#exercicio da mediana
def mediana(numeros):
    Tamanho = len(numeros)
    for A in range(Tamanho):
        for B in range(Tamanho):
            if numeros[A] < numeros[B]:
                numeros[A], numeros[B] = numeros[B], numeros[A]
    Metade = Tamanho // 2
    if Tamanho % 2 != 0:
        Resposta = numeros[Metade]
    else:
        Soma = numeros[Metade] + numeros[Metade - 1]
        Resposta = Soma // 2
    return Resposta
