"""Jogo do NIM - exercício da semana 6"""

LINHA = '-=' * 20


def computador_escolhe_jogada(n, m):
    """Procura a jogada que deixa um múltiplo de m+1."""
    maximo = min(n, m)
    for tentativa in range(1, maximo + 1):
        if (n - tentativa) % (m + 1) == 0:
            return tentativa
    return maximo


def usuario_escolhe_jogada(n, m):
    """Pergunta até vir um número que vale."""
    while True:
        try:
            quantas = int(input(f'Sua vez (de 1 a {min(n, m)}): '))
        except ValueError:
            print('Digite só números, por favor.')
            continue
        if 1 <= quantas <= min(n, m):
            return quantas
        print('Assim não vale!')


def partida():
    n = int(input('Com quantas peças vamos jogar? '))
    m = int(input('Qual o máximo por jogada? '))
    jogador = 'Você' if n % (m + 1) == 0 else 'O computador'
    print(f'{jogador} começa!')
    while True:
        if jogador == 'Você':
            quantas = usuario_escolhe_jogada(n, m)
        else:
            quantas = computador_escolhe_jogada(n, m)
        n -= quantas
        print(f'{jogador} removeu {quantas} peça(s). Sobram {n} na mesa.')
        if n == 0:
            print(f'{jogador} ganhou!')
            return jogador
        jogador = 'O computador' if jogador == 'Você' else 'Você'


def campeonato():
    vencedores = []
    for i in range(3):
        print(LINHA)
        print(f'Partida {i + 1} de 3')
        vencedores.append(partida())
    meus = vencedores.count('Você')
    print(LINHA)
    print(f'Placar: Você {meus} X {3 - meus} Computador')
    print('O troféu é seu!' if meus >= 2 else 'O troféu fica com a máquina!')


def main():
    print(LINHA)
    print('JOGO DO NIM'.center(40))
    print(LINHA)
    opcao = ''
    while opcao not in ('1', '2'):
        opcao = input('[1] Partida única\n[2] Campeonato\nSua opção: ').strip()
    if opcao == '1':
        partida()
    else:
        campeonato()


if __name__ == '__main__':
    main()
