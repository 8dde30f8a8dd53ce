# ainda falta fazer o campeonato, não deu tempo

def computador_escolhe_jogada(n, m):
    if n % (m + 1) == 0:
        valor = m
    else:
        valor = n % (m + 1)
    return valor

def usuario_escolhe_jogada(n, m):
    valor = int(input("Quantas peças você vai tirar? "))
    while valor > m or valor < 1:
        print("Oops! Jogada inválida! Tente de novo.")
        valor = int(input("Quantas peças você vai tirar? "))
    return valor

def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    minha_vez = False
    if n % (m + 1) == 0:
        minha_vez = True
        print("Você começa!")
    else:
        print("Computador começa!")
    while n > 0:
        if minha_vez:
            valor = usuario_escolhe_jogada(n, m)
            n = n - valor
            print("Você tirou", valor, "peças. Agora restam", n, "peças.")
            if n <= 0:
                print("Você ganhou!")
        else:
            valor = computador_escolhe_jogada(n, m)
            n = n - valor
            print("O computador tirou", valor, "peças. Agora restam", n, "peças.")
            if n <= 0:
                print("O computador ganhou!")
        minha_vez = not minha_vez

#def campeonato():
#    partida()

print("Bem-vindo ao jogo do NIM!")
partida()
