def computador_escolhe_jogada(n,m):
    tira = 1
    while tira <= m:
        if (n - tira) % (m+1) == 0:
            return tira
        tira = tira + 1
    # se nao der tira so uma
    return 1

def usuario_escolhe_jogada(n,m):
    while True:
        tira = int(input("Quantas peças você vai tirar? "))
        if tira >= 1 and tira <= m and tira <= n:
            break
        print("Oops! Jogada inválida! Tente de novo.")
    return tira

def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    pc = n % (m+1) != 0
    if pc == True:
        print("Computador começa!")
    if pc == False:
        print("Você começa!")
    while n > 0:
        if pc == True:
            tira = computador_escolhe_jogada(n,m)
            print("O computador tirou",tira,"peças.")
            pc = False
        else:
            tira = usuario_escolhe_jogada(n,m)
            print("Você tirou",tira,"peças.")
            pc = True
        n = n - tira
        print("Agora restam",n,"peças no tabuleiro.")
    if pc == False:
        print("Fim do jogo! O computador ganhou!")
        return "pc"
    else:
        print("Fim do jogo! Você ganhou!")
        return "eu"

def campeonato():
    a = 0
    b = 0
    for i in range(1,4):
        print("**** Rodada",i,"****")
        if partida() == "eu":
            a += 1
        else:
            b += 1
    print("**** Final do campeonato! ****")
    print("Placar: Você",a,"X",b,"Computador")

print("Bem-vindo ao jogo do NIM! Escolha:")
op = int(input("1 - para jogar uma partida isolada\n2 - para jogar um campeonato "))
if op == 1:
    partida()
else:
    print("Você escolheu um campeonato!")
    campeonato()
