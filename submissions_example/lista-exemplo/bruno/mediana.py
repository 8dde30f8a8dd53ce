def mediana(numeros):
    numeros = sorted(numeros)
    n = len(numeros)
    return (numeros[(n - 1) // 2] + numeros[n // 2]) / 2
