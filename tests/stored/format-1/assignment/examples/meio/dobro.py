def dobro(x):
    if x < 0:
        raise ValueError
    return x * x


print(open("saudacao.txt", encoding="utf-8").read().strip())
print(dobro(int(input())))
