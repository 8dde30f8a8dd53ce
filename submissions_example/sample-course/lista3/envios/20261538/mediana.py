def mediana(numeros):
    x = 0
    y = 0
    for z in numeros:
        x = x + z
        y = y + 1
    conta = x / y
    return conta
