# == NIM ==
def computador_escolhe_jogada(n, m):
    res1 = n
    while res1 > m:
        res1 = res1 - (m + 1)
    if res1 == 0:
        res1 = m
    return res1

def usuario_escolhe_jogada(n, m):
    while True:
        n1 = int(input("Quantas peças você vai tirar? "))
        if n1 > 0:
            if n1 <= m:
                if n1 <= n:
                    return n1
        print("Jogada inválida! Tente de novo.")

def partida():
    n1 = int(input("Quantas peças? "))
    n2 = int(input("Limite de peças por jogada? "))
    if n1 % (n2 + 1) != 0:
        print("Computador começa!")
        sinal = -1
    else:
        print("Você começa!")
        sinal = 1
    while True:
        if sinal < 0:
            n3 = computador_escolhe_jogada(n1, n2)
            txt1 = "O computador"
        if sinal > 0:
            n3 = usuario_escolhe_jogada(n1, n2)
            txt1 = "Você"
        print("%s tirou %d peças." % (txt1, n3))
        if n3 == n1:
            break
        n1 = n1 - n3
        sinal = sinal * -1
        print("Agora restam %d peças no tabuleiro." % n1)
    print("Fim do jogo! %s ganhou!" % txt1)
    return sinal

def campeonato():
    res1 = 0
    res2 = 0
    while res1 + res2 != 3:
        print("**** Rodada %d ****" % (res1 + res2 + 1))
        if partida() > 0:
            res1 = res1 + 1
        else:
            res2 = res2 + 1
    print("**** Final do campeonato! ****")
    print("Placar: Você %d X %d Computador" % (res1, res2))

# == MENU ==
print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
print("2 - para jogar um campeonato")
n1 = int(input("-> "))
if n1 == 2:
    print("Você escolheu um campeonato!")
    campeonato()
else:
    partida()
