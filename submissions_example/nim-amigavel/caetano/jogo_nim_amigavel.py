# NIM amigavel - deixei as frases do meu jeito
from random import randint

pontos_jogador = 0
pontos_pc = 0

def computador_escolhe_jogada(n, m, nivel):
    maximo = m
    if n < m:
        maximo = n
    dado = randint(1, 10)
    if nivel == 3 or (nivel == 2 and dado <= 7):
        for i in range(1, maximo + 1):
            if (n - i) % (m + 1) == 0:
                return i
        return maximo
    return randint(1, maximo)

def usuario_escolhe_jogada(n, m):
    x = input("Sua vez, retira quantas? ").strip()
    while not x.isdecimal() or int(x) < 1 or int(x) > m or int(x) > n:
        print("Assim não vale, escolha outra quantidade.")
        x = input("Sua vez, retira quantas? ").strip()
    return int(x)

def positivo(texto):
    x = input(texto).strip()
    while not x.isdecimal() or int(x) == 0:
        x = input("Tem que ser um inteiro maior que zero. " + texto).strip()
    return int(x)

def partida(nivel):
    global pontos_jogador, pontos_pc
    n = positivo("Total de peças na mesa: ")
    m = positivo("Máximo que pode tirar por vez: ")
    if nivel != 3 or n % (m + 1) == 0:
        print("Pode começar, a primeira jogada é sua.")
        vez = "jogador"
    else:
        print("Quem abre o jogo é o computador.")
        vez = "pc"
    while n > 0:
        if vez == "jogador":
            t = usuario_escolhe_jogada(n, m)
            print("Você retirou", t, "peça(s)")
            vez = "pc"
        else:
            t = computador_escolhe_jogada(n, m, nivel)
            print("Computador retirou", t, "peça(s)")
            vez = "jogador"
        n = n - t
        print("Sobraram", n, "na mesa")
    if vez == "pc":
        print("Parabéns, você venceu!")
        pontos_jogador += 1
    else:
        print("Que pena, o computador venceu.")
        pontos_pc += 1

def campeonato(nivel, partidas):
    global pontos_jogador, pontos_pc
    pontos_jogador = 0
    pontos_pc = 0
    for i in range(partidas):
        print("--- Partida", i + 1, "de", partidas, "---")
        partida(nivel)
    print("Resultado final: você", pontos_jogador, "x", pontos_pc, "computador")
    if pontos_jogador > pontos_pc:
        print("Campeão: você!")
    else:
        print("Campeão: computador!")

print("JOGO DO NIM")
dificuldade = ""
while dificuldade not in ["1", "2", "3"]:
    dificuldade = input("Dificuldade [1] fácil [2] médio [3] impossível: ").strip()
tipo = ""
while tipo not in ["1", "2"]:
    tipo = input("Modo [1] um jogo só [2] campeonato: ").strip()
if tipo == "1":
    partida(int(dificuldade))
else:
    qtd = ""
    while qtd not in ["3", "5", "7", "9"]:
        qtd = input("Número de partidas, 3, 5, 7 ou 9: ").strip()
    campeonato(int(dificuldade), int(qtd))
