def soma_algarismos(n: int) -> int:
    if n == 0:
        return 0
    return n % 10 + soma_algarismos(n // 10)
