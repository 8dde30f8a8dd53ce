n = int(input("Quantas fileiras? "))
v = [i for i in range(1, n + 1)]
jogador = 1
while True:
    for i in range(n):
        print("%d:" % (i + 1), "| " * v[i])
    if sum(v) == 1:
        print("Jogador %d venceu!" % (3 - jogador))
        break
    if sum(v) == 0:
        print("Que bobagem! Você tirou todos os palitos.")
        print("Jogador %d venceu!" % jogador)
        break
    a = int(input("Jogador %d, qual fileira? " % jogador))
    b = int(input("Quantos palitos? "))
    if a > n or b > v[a - 1]:
        print("Jogada inválida! Tente de novo.")
        continue
    v[a - 1] -= b
    jogador = 3 - jogador
