# -*- coding: cp1252 -*-
# Exercício: Jogo do NIM

def main():
    print ("Bem-vindo ao jogo do NIM! Escolha:\n")
    print ("1 - para jogar uma partida isolada")
    print ("2 - para jogar um campeonato")
    tipoJogo = int (input ())
    if (tipoJogo == 2):
        campeonato ()
    else:
        partida ()

def ehMultiplo (n, m):
    return (n % (m + 1) == 0)

def escrevePecas (qtd):
    if (qtd == 1):
        return "1 peça"
    return "%d peças" % qtd

def computador_escolhe_jogada (n, m):
    qtd = 1
    while (qtd < m and not ehMultiplo (n - qtd, m)):
        qtd += 1
    print ("O computador tirou %s." % escrevePecas (qtd))
    return qtd

def usuario_escolhe_jogada (n, m):
    jogadaValida = False
    while (jogadaValida == False):
        print ("Quantas peças você vai tirar?")
        qtd = int (input ())
        if (qtd > m or qtd > n or qtd <= 0):
            print ("Jogada inválida.")
        else:
            jogadaValida = True
    print ("Você tirou %s." % escrevePecas (qtd))
    return qtd

def partida ():
    print ("Quantas peças?")
    n = int (input ())
    print ("Limite de peças por jogada?")
    m = int (input ())
    turno = 1
    if (ehMultiplo (n, m)):
        turno = 0
        print ("Você começa!")
    else:
        print ("O computador começa!")
    while (n > 0):
        if (turno % 2 == 0):
            n -= usuario_escolhe_jogada (n, m)
        else:
            n -= computador_escolhe_jogada (n, m)
        if (n > 0):
            print ("O tabuleiro ficou com %s.\n" % escrevePecas (n))
            turno += 1
    if (turno % 2 == 0):
        print ("Você ganhou!")
    else:
        print ("O computador ganhou!")
    return turno % 2

def campeonato ():
    placar = [0, 0]
    for rodada in [1, 2, 3]:
        print ("\n--- %dª rodada ---\n" % rodada)
        placar[partida ()] += 1
    print ("\nPlacar: Você %d X %d Computador" % (placar[0], placar[1]))

main ()
