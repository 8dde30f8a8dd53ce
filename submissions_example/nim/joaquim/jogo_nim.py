def usuario_escolhe_jogada(n, m):
    ok = 0
    while ok == 0:
        p = int(input("Quantas peças você vai tirar? "))
        if p > m:
            print("Oops! Jogada inválida! Tente de novo.")
        elif p > n:
            print("Oops! Não tem tudo isso na mesa.")
        elif p < 1:
            print("Oops! Tem que tirar alguma.")
        else:
            ok = 1
    return (p)

def computador_escolhe_jogada(n, m):
    multiplo = (n // (m + 1)) * (m + 1)
    p = n - multiplo
    if p == 0:
        p = m
    return (p)

def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    if n % (m + 1) == 0:
        print("Você começa!")
        quem = "u"
    else:
        print("Computador começa!")
        quem = "c"
    while n >= 1:
        if quem == "u":
            p = usuario_escolhe_jogada(n, m)
            print("Você tirou", p, "peças.")
            quem = "c"
        elif quem == "c":
            p = computador_escolhe_jogada(n, m)
            print("O computador tirou", p, "peças.")
            quem = "u"
        n = n - p
        if n >= 1:
            print("Agora restam", n, "peças no tabuleiro.")
    if quem == "u":
        print("Fim do jogo! O computador ganhou!")
        return ("c")
    print("Fim do jogo! Você ganhou!")
    return ("u")

def campeonato():
    u = 0
    c = 0
    for cont in range(1, 3):
        print("**** Rodada", cont, "****")
        if partida() == "c":
            c = c + 1
        else:
            u = u + 1
    print("**** Final do campeonato! ****")
    print("Placar: Você", u, "X", c, "Computador")

x = int(input("""Bem-vindo ao jogo do NIM! Escolha:

1 - para jogar uma partida isolada
2 - para jogar um campeonato """))
if x == 1:
    partida()
else:
    campeonato()
