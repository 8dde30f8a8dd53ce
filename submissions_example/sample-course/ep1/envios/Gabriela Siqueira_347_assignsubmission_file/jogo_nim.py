#exercicio do nim
def computador_escolhe_jogada(n, m):
    if n <= m:
        Resposta = n
    else:
        Resposta = m
    return Resposta

def usuario_escolhe_jogada(n, m):
    Resposta = 0
    while Resposta == 0:
        Numero = int(input("Quantas peças você vai tirar? "))
        if Numero >= 1 and Numero <= n and Numero <= m:
            Resposta = Numero
        else:
            print ("Oops! Jogada inválida! Tente de novo.")
    return Resposta

def partida():
    Pecas = int(input("Quantas peças? "))
    Limite = int(input("Limite de peças por jogada? "))
    Vez = "pc"
    if Pecas % (Limite + 1) == 0:
        Vez = "eu"
        print ("Você começa!")
    else:
        print ("Computador começa!")
    while Pecas >= 1:
        Antes = Pecas
        if Vez == "eu":
            Pecas = Antes - usuario_escolhe_jogada(Antes, Limite)
            print ("Você tirou", Antes - Pecas, "peças.")
            Vez = "pc"
        elif Vez == "pc":
            Pecas = Antes - computador_escolhe_jogada(Antes, Limite)
            print ("O computador tirou", Antes - Pecas, "peças.")
            Vez = "eu"
        if Pecas >= 1:
            print ("Agora restam", Pecas, "peças no tabuleiro.")
    if Vez == "eu":
        print ("Fim do jogo! O computador ganhou!")
        return 0
    print ("Fim do jogo! Você ganhou!")
    return 1

def campeonato():
    print ("**** Rodada 1 ****")
    Primeira = partida()
    print ("**** Rodada 2 ****")
    Segunda = partida()
    print ("**** Rodada 3 ****")
    Terceira = partida()
    Soma = Primeira + Segunda + Terceira
    print ("**** Final do campeonato! ****")
    print ("Placar: Você", Soma, "X", 3 - Soma, "Computador")

print ("Bem-vindo ao jogo do NIM! Escolha:")
print ("1 - para jogar uma partida isolada")
print ("2 - para jogar um campeonato")
Opcao = int(input())
if Opcao == 1:
    partida()
if Opcao == 2:
    print ("Você escolheu um campeonato!")
    campeonato()
