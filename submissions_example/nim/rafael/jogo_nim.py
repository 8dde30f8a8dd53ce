def computador_escolhe_jogada(n, m):
    for k in range(m, 0, -1):
        if (n - k) % (m + 1) == 0:
            return k
    return m

def usuario_escolhe_jogada(n, m):
    k = int(input('Quantas peças você vai tirar? '))
    while k not in range(1, m + 1) or k > n:
        print('Oops! Jogada inválida! Tente de novo.')
        k = int(input('Quantas peças você vai tirar? '))
    return k

def partida():
    total = int(input('Quantas peças? '))
    limite = int(input('Limite de peças por jogada? '))
    if total % (limite + 1) == 0:
        print('Você começa!')
        nome = 'Você'
    else:
        print('Computador começa!')
        nome = 'O computador'
    while total > 0:
        if nome == 'Você':
            k = usuario_escolhe_jogada(total, limite)
        else:
            k = computador_escolhe_jogada(total, limite)
        total -= k
        print(nome + ' tirou ' + str(k) + ' peças.')
        print('Agora restam ' + total + ' peças no tabuleiro.')
        if total == 0:
            print('Fim do jogo! ' + nome + ' ganhou!')
            return nome
        if nome == 'Você':
            nome = 'O computador'
        else:
            nome = 'Você'

def campeonato():
    vc = 0
    for r in '123':
        print('**** Rodada ' + r + ' ****')
        if partida() == 'Você':
            vc += 1
    print('Placar: Você ' + str(vc) + ' X ' + str(3 - vc) + ' Computador')

print('Bem-vindo ao jogo do NIM! Escolha:')
e = input('1 - para jogar uma partida isolada \n2 - para jogar um campeonato ')
if e == '1':
    partida()
else:
    campeonato()
