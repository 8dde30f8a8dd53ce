import random
import entradas

def computador_escolhe_jogada(n, m, nivel):
    if nivel == 2:
        return computador_escolhe_jogada(n, m, random.choice([1, 1, 3]))
    if nivel == 1:
        return random.choice(range(1, min(n, m) + 1))
    return n % (m + 1) or m

def usuario_escolhe_jogada(n, m):
    return entradas.inteiro("Quantas peças você vai tirar?", lambda x: 0 < x <= min(n, m),
                            "Oops! Jogada inválida! Tente de novo.")

def jogar(quem, n, m, nivel):
    if quem == "Você":
        tirou = usuario_escolhe_jogada(n, m)
        outro = "O computador"
    else:
        tirou = computador_escolhe_jogada(n, m, nivel)
        outro = "Você"
    print(quem, "tirou", "uma peça." if tirou == 1 else "%d peças." % tirou)
    if n == tirou:
        return quem
    if n - tirou == 1:
        print("Agora resta apenas uma peça no tabuleiro.")
    else:
        print("Agora restam %d peças no tabuleiro." % (n - tirou))
    return jogar(outro, n - tirou, m, nivel)

def partida(nivel):
    n = entradas.inteiro("Quantas peças?", lambda x: x > 0)
    m = entradas.inteiro("Limite de peças por jogada?", lambda x: x > 0)
    if n % (m + 1) == 0:
        print("Você começa!")
        vencedor = jogar("Você", n, m, nivel)
    else:
        print("Computador começa!")
        vencedor = jogar("O computador", n, m, nivel)
    print("Fim do jogo! %s ganhou!" % vencedor)
    return vencedor

def campeonato(nivel, partidas):
    lista = []
    while len(lista) < partidas:
        print("**** Rodada %d ****" % (len(lista) + 1))
        lista.append(partida(nivel))
    print("**** Final do campeonato! ****")
    print("Placar: Você %d X %d Computador" % (lista.count("Você"), lista.count("O computador")))
    print(max(lista, key=lista.count), "é o campeão!")

def main():
    print("Bem-vindo ao jogo do NIM! Escolha o nível:")
    print("1 - Fácil")
    print("2 - Médio")
    nivel = entradas.inteiro("3 - Impossível", lambda x: x in (1, 2, 3))
    print("1 - para jogar uma partida isolada")
    modo = entradas.inteiro("2 - para jogar um campeonato", lambda x: x in (1, 2))
    if modo == 1:
        partida(nivel)
    else:
        campeonato(nivel, entradas.inteiro("Quantas partidas (3, 5, 7 ou 9)?", lambda x: x in (3, 5, 7, 9)))

main()
