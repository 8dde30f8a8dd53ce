def soma_algarismos(n):
    soma = 0
    for algarismo in str(n):
        soma += int(algarismo)
    return soma
