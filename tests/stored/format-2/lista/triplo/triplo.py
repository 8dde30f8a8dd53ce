def triplo(n):
    return 3 * n
