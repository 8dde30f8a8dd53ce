import random
import time

NIVEIS = {1: "Fácil", 2: "Médio", 3: "Impossível"}

class Mesa:
    def __init__(self, pecas):
        self.pecas = pecas

    def tirar(self, nome, qtd):
        self.pecas -= qtd
        if qtd == 1:
            print("{} tirou uma peça.".format(nome))
        else:
            print("{} tirou {} peças.".format(nome, qtd))
        if self.pecas == 1:
            print("Agora resta apenas uma peça no tabuleiro.")
        if self.pecas > 1:
            print("Agora restam {} peças no tabuleiro.".format(self.pecas))
        print("[ " + "● " * self.pecas + "]")

def pedir(texto, minimo, maximo=None, erro="⚠ Valor inválido!"):
    while True:
        try:
            v = int(input(texto))
        except ValueError:
            print(erro)
            continue
        if v < minimo or (maximo and v > maximo):
            print(erro)
        else:
            return v

def computador_escolhe_jogada(n, m, nivel):
    possiveis = list(range(1, min(n, m) + 1))
    boas = [j for j in possiveis if (n - j) % (m + 1) == 0]
    melhor = boas[0] if boas else possiveis[-1]
    random.shuffle(possiveis)
    if nivel == 1:
        return possiveis[0]
    if nivel == 2:
        return random.choices([melhor, possiveis[0]], weights=[75, 25])[0]
    return melhor

def usuario_escolhe_jogada(n, m):
    return pedir("Quantas peças você vai tirar? ", 1, min(n, m), "Oops! Jogada inválida! Tente de novo.")

def partida(nivel):
    mesa = Mesa(pedir("Quantas peças? ", 1))
    m = pedir("Limite de peças por jogada? ", 1)
    if nivel < 3:
        print("Jogando a moeda...")
        time.sleep(1)
        turno = random.randint(0, 1)
    else:
        turno = 0 if mesa.pecas % (m + 1) == 0 else 1
    print(["Você começa!", "Computador começa!"][turno])
    while mesa.pecas > 0:
        print("-" * 40)
        if turno == 0:
            mesa.tirar("Você", usuario_escolhe_jogada(mesa.pecas, m))
        else:
            print("🤖 Pensando...")
            time.sleep(0.7)
            mesa.tirar("O computador", computador_escolhe_jogada(mesa.pecas, m, nivel))
        turno = 1 - turno
    ganhador = 1 - turno
    print(["Fim do jogo! Você ganhou!", "Fim do jogo! O computador ganhou!"][ganhador])
    return ganhador

def campeonato(nivel, partidas):
    placar = [0, 0]
    for r in range(partidas):
        print("**** Rodada {} ****".format(r + 1))
        placar[partida(nivel)] += 1
        print("Parcial: você {} x {} computador".format(placar[0], placar[1]))
        time.sleep(1)
    print("**** Final do campeonato! ****")
    print("Placar: Você {} X {} Computador".format(placar[0], placar[1]))
    print("🏆 Você é o campeão! 🏆" if placar[0] > placar[1] else "🏆 O computador é o campeão! 🏆")

if __name__ == "__main__":
    print("=" * 44)
    print("Bem-vindo ao jogo do NIM! Escolha o nível:")
    print("=" * 44)
    for k in NIVEIS:
        print(k, "-", NIVEIS[k])
    nivel = pedir(">>> ", 1, 3)
    print("Nível escolhido:", NIVEIS[nivel])
    print("1 - para jogar uma partida isolada")
    print("2 - para jogar um campeonato")
    if pedir(">>> ", 1, 2) == 1:
        partida(nivel)
    else:
        total = pedir("Quantas partidas (3, 5, 7 ou 9)? ", 3, 9)
        while total % 2 == 0:
            print("⚠ Valor inválido!")
            total = pedir("Quantas partidas (3, 5, 7 ou 9)? ", 3, 9)
        campeonato(nivel, total)
    print("Obrigado por jogar!")
