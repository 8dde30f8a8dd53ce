def imprime(t):
    for i in range(len(t)):
        print(f"{i+1}:" + " |" * t[i])

def main():
    t = list(range(1, int(input("Quantas fileiras? ")) + 1))
    j = 1
    imprime(t)
    while sum(t) != 0:
        f = int(input(f"Jogador {j}, qual fileira? "))
        q = int(input("Quantos palitos? "))
        while f < 1 or f > len(t) or q < 1 or q > t[f-1]:
            print("Jogada inválida! Tente de novo.")
            f = int(input(f"Jogador {j}, qual fileira? "))
            q = int(input("Quantos palitos? "))
        t[f-1] -= q
        imprime(t)
        j = 2 if j == 1 else 1
    print(f"Jogador {j} venceu!")

main()
