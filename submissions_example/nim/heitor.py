def computador_escolhe_jogada(n, m):
    if n % (m+1) == 0: return m
    else: return n % (m+1)
def usuario_escolhe_jogada(n, m):
    j = int(input('Quantas peças você vai tirar? '))
    if j < 1 or j > m or j > n:
        print('Oops! Jogada inválida! Tente de novo.')
        j = int(input('Quantas peças você vai tirar? '))
    return j
def partida():
    n = int(input('Quantas peças? '))
    m = int(input('Limite de peças por jogada? '))
    v = 0 if n % (m+1) == 0 else 1
    print(['Você começa!', 'Computador começa!'][v])
    while n > 0:
        if v == 0: j = usuario_escolhe_jogada(n, m)
        else: j = computador_escolhe_jogada(n, m)
        n -= j
        print(['Você', 'O computador'][v], 'tirou', j, 'peça(s).')
        if n > 0: print('Agora restam', n, 'peça(s) no tabuleiro.')
        v = 1 - v
    if v == 0: print('Fim do jogo! O computador ganhou!')
    else: print('Fim do jogo! Você ganhou!')
    return v
def campeonato():
    u = 0
    for r in range(3):
        print('**** Rodada', r+1, '****')
        u += partida()
    print('**** Final do campeonato! ****')
    print('Placar: Você', u, 'X', 3-u, 'Computador')
print('Bem-vindo ao jogo do NIM! Escolha:')
print('1 - para jogar uma partida isolada')
if input('2 - para jogar um campeonato ') == '2': campeonato()
else: partida()
