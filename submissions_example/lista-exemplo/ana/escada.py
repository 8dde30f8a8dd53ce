n = int(input("Tamanho da escada: "))
for i in range(n):
    for j in range(n):
        print("#" if i + j >= n - 1 else ".", end="")
    print()
