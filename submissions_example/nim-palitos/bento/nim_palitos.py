def numero(texto):
    while True:
        try:
            return int(input(texto))
        except ValueError:
            print("Isso não é um número")

def mesa(p):
    print("-" * 30)
    for i, x in enumerate(p):
        print(f"Fileira {i+1}: {'I' * x} ({x})")
    print("-" * 30)

def jogo():
    n = 0
    while n <= 0:
        n = numero("Digite o número de fileiras: ")
    p = list(range(1, n + 1))
    j = 1
    mesa(p)
    while sum(p) > 1:
        print(f"Vez do jogador {j}")
        f = numero("De qual fileira quer tirar palitos? ")
        if f not in range(1, n + 1):
            print("Essa fileira não existe!")
            mesa(p)
            continue
        q = numero(f"Quantos palitos da fileira {f}? ")
        if q <= 0 or q > p[f - 1]:
            print("Não dá pra tirar isso!")
            mesa(p)
            continue
        p[f - 1] -= q
        print(f"O jogador {j} tirou {q} palito(s)")
        mesa(p)
        j = 3 - j
    if sum(p) == 0:
        print(f"Que vacilo, jogador {3 - j}! Era só deixar um.")
        print(f"O vencedor é o jogador {j}")
    else:
        print(f"O vencedor é o jogador {3 - j}")

print("*** NIM *** Quem ficar com o último palito perde!")
jogo()
while input("Jogar de novo? (s/n) ") == "s":
    jogo()
