import random

def lerInteiro(msg, aceita, erro):
    while True:
        s = input(msg).strip()
        if s.isdecimal() and int(s) > 0:
            if len(aceita) == 0 or int(s) in aceita:
                return int(s)
        print(erro)

def computador_escolhe_jogada(n, m, nivel):
    chance = [0, 0.5, 1][nivel - 1]
    if random.random() >= chance:
        return random.randint(1, min(n, m))
    sobra = n % (m + 1)
    return sobra if sobra > 0 else m

def usuario_escolhe_jogada(n, m):
    return lerInteiro("Quantas peças você vai tirar? ", range(1, min(n, m) + 1), "Oops! Jogada inválida! Tente de novo.")

def mostraMesa(n):
    if n == 1:
        print("Agora resta apenas uma peça no tabuleiro.")
    elif n > 1:
        print("Agora restam " + str(n) + " peças no tabuleiro.")

def partida(nivel):
    n = lerInteiro("Quantas peças? ", [], "Resposta inválida.")
    m = lerInteiro("Limite de peças por jogada? ", [], "Resposta inválida.")
    vezPC = n % (m + 1) != 0
    if vezPC:
        print("Computador começa!")
    else:
        print("Você começa!")
    while True:
        if vezPC:
            qtd = computador_escolhe_jogada(n, m, nivel)
            n = n - qtd
            if qtd == 1:
                print("O computador tirou uma peça.")
            else:
                print("O computador tirou " + str(qtd) + " peças.")
            if n == 0:
                print("Fim do jogo! O computador ganhou!")
                return "pc"
        else:
            qtd = usuario_escolhe_jogada(n, m)
            n = n - qtd
            if qtd == 1:
                print("Você tirou uma peça.")
            else:
                print("Você tirou " + qtd + " peças.")
            if n == 0:
                print("Fim do jogo! Você ganhou!")
                return "usuario"
        mostraMesa(n)
        vezPC = not vezPC

def campeonato(nivel, partidas):
    pontosPC = 0
    pontosUsuario = 0
    for i in range(partidas):
        print("**** Rodada " + str(i + 1) + " ****")
        if partida(nivel) == "pc":
            pontosPC += 1
        else:
            pontosUsuario += 1
    print("**** Final do campeonato! ****")
    print("Placar: Você " + str(pontosUsuario) + " X " + str(pontosPC) + " Computador")
    if pontosPC > pontosUsuario:
        print("O computador é o campeão!")
    else:
        print("Você é o campeão!")

def main():
    print("Bem-vindo ao jogo do NIM! Escolha o nível:")
    nivel = lerInteiro("1 - Fácil\n2 - Médio\n3 - Impossível ", [1, 2, 3], "Resposta inválida.")
    modo = lerInteiro("1 - para jogar uma partida isolada\n2 - para jogar um campeonato ", [1, 2], "Resposta inválida.")
    if modo == 1:
        partida(nivel)
    else:
        campeonato(nivel, lerInteiro("Quantas partidas (3, 5, 7 ou 9)? ", [3, 5, 7, 9], "Resposta inválida."))

main()
