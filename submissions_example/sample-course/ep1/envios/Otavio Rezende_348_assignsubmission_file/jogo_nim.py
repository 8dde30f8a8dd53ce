def usuario_escolhe_jogada(n, m):
    x = m
    if n < x:
        x = n
    e = 1
    while e > 0:
        e = 0
        j = int(input("Quantas peças você vai tirar? "))
        if j < 1 or x < j:
            e = e + 1
            print("Oops! Jogada inválida! Tente de novo.")
    return j
def computador_escolhe_jogada(n, m):
    i = 1
    r = m
    while i <= m and i <= n:
        d = n - i
        if d % (m + 1) == 0:
            r = i
        i = i + 1
    return r
def partida():
    a = int(input("Quantas peças? "))
    b = int(input("Limite de peças por jogada? "))
    v = []
    if a % (b + 1) == 0:
        v = v + ["O computador"]
        print("Você começa!")
    else:
        v = v + ["Você"]
        print("Computador começa!")
    while a > 0:
        if v[len(v) - 1] == "Você":
            t = computador_escolhe_jogada(a, b)
            v = v + ["O computador"]
        else:
            t = usuario_escolhe_jogada(a, b)
            v = v + ["Você"]
        u = v[len(v) - 1]
        a = a - t
        print(u, "tirou", t, "peças.")
        if a > 0:
            print("Agora restam", a, "peças no tabuleiro.")
    print("Fim do jogo!", u, "ganhou!")
    return u
def campeonato():
    p = [0, 0, 0]
    for i in [1, 2, 3]:
        print("**** Rodada", i, "****")
        if partida() != "Você":
            p[i - 1] = 1
    c = p[0] + p[1] + p[2]
    print("**** Final do campeonato! ****")
    print("Placar: Você", 3 - c, "X", c, "Computador")
print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
o = input("2 - para jogar um campeonato ")
if o == "1":
    partida()
elif o == "2":
    print("Você escolheu um campeonato!")
    campeonato()
