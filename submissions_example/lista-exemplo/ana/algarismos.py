def soma_algarismos(n):
    if n < 10:
        return n
    return soma_algarismos(n // 10) + n % 10
