linhas = int(input("Quantas fileiras? "))
palitos = [["|"] * k for k in range(1, linhas + 1)]

def desenho():
    for k in range(linhas):
        print(f"{k + 1}:", " ".join(palitos[k]))

def total():
    t = 0
    for fila in palitos:
        t += len(fila)
    return t

rodada = 0
desenho()
while total() > 1:
    f = int(input(f"Jogador {rodada % 2 + 1}, qual fileira? "))
    q = int(input("Quantos palitos? "))
    if 1 <= f <= linhas and 0 < q <= len(palitos[f - 1]):
        for _ in range(q):
            palitos[f - 1].pop()
        rodada += 1
    else:
        print("Jogada inválida! Tente de novo.")
    desenho()
if total() == 0:
    print("Que bobagem! Você tirou todos os palitos.")
# ganha quem fica com o ultimo
print(f"Jogador {rodada % 2 + 1} venceu!")
