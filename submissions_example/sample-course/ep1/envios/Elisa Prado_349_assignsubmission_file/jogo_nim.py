def computador_escolhe_jogada(n, m):
    excesso = n % (m + 1)
    tem_saida = excesso > 0
    return excesso if tem_saida else m

def usuario_escolhe_jogada(n, m):
    while True:
        pedido = int(input('Quantas peças você vai tirar? '))
        demais = pedido > n or pedido > m
        de_menos = pedido < 0
        if not demais and not de_menos:
            break
        print('Oops! Jogada inválida! Tente de novo.')
    return pedido

def retirar(quem, pedido, pilha):
    if pedido == 1:
        print(f'{quem} tirou uma peça.')
    else:
        print(f'{quem} tirou {pedido} peças.')
    sobrou = pilha - pedido
    if sobrou == 1:
        print('Agora resta apenas uma peça no tabuleiro.')
    elif sobrou != 0:
        print(f'Agora restam {sobrou} peças no tabuleiro.')
    return sobrou

def partida():
    pilha = int(input('Quantas peças? '))
    teto = int(input('Limite de peças por jogada? '))
    convida = pilha % (teto + 1) == 0
    print('Você começa!' if convida else 'Computador começa!')
    if convida:
        pilha = retirar('Você', usuario_escolhe_jogada(pilha, teto), pilha)
    while pilha > 0:
        pilha = retirar('O computador', computador_escolhe_jogada(pilha, teto), pilha)
        if pilha == 0:
            print('Fim do jogo! O computador ganhou!')
            return False
        pilha = retirar('Você', usuario_escolhe_jogada(pilha, teto), pilha)
    print('Fim do jogo! Você ganhou!')
    return True

def campeonato():
    derrotas = 3
    for etapa in '123':
        print(f'**** Rodada {etapa} ****')
        if partida():
            derrotas -= 1
    print('**** Final do campeonato! ****')
    print(f'Placar: Você {3 - derrotas} X {derrotas} Computador')

print('Bem-vindo ao jogo do NIM! Escolha:')
print('1 - para jogar uma partida isolada')
isolada = input('2 - para jogar um campeonato ') == '1'
if isolada:
    partida()
else:
    print('Você escolheu um campeonato!')
    campeonato()
