def computador_escolhe_jogada(n, m):
    if n <= m:
        return n
    elif n % (m + 1) != 0:
        return n % (m + 1)
    else:
        return m

def usuario_escolhe_jogada(n, m):
    retirada = int(input('Quantas peças você vai tirar? '))
    while retirada < 1 or retirada > m or retirada > n:
        print('Oops! Jogada inválida! Tente de novo.')
    return retirada

def restam(n):
    if n == 1:
        print('Agora resta apenas uma peça no tabuleiro.\n')
    elif n != 0:
        print(f'Agora restam {n} peças no tabuleiro.\n')

def partida():
    n = int(input('Quantas peças? '))
    m = int(input('Limite de peças por jogada? '))
    pular = n % (m + 1) != 0
    print('\nComputador começa!\n' if pular else '\nVocê começa!\n')
    while n > 0:
        if not pular:
            retirada = usuario_escolhe_jogada(n, m)
            n -= retirada
            print(f'Você tirou {retirada} peça(s).')
            restam(n)
            if n == 0:
                print('Fim do jogo! Você ganhou!')
                return 'usuario'
        pular = False
        retirada = computador_escolhe_jogada(n, m)
        n -= retirada
        print(f'O computador tirou {retirada} peça(s).')
        restam(n)
    print('Fim do jogo! O computador ganhou!')
    return 'computador'

def campeonato():
    usuario = computador = 0
    while usuario + computador < 3:
        print(f'\n**** Rodada {usuario + computador + 1} ****\n')
        if partida() == 'usuario':
            usuario += 1
        else:
            computador += 1
    print('\n**** Final do campeonato! ****\n')
    print(f'Placar: Você {usuario} X {computador} Computador')

print('Bem-vindo ao jogo do NIM! Escolha:\n')
print('1 - para jogar uma partida isolada')
resposta = int(input('2 - para jogar um campeonato '))
if resposta == 2:
    campeonato()
else:
    partida()
