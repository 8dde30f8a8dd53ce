def computador_escolhe_jogada(n, m):
    lista = [i for i in range(1, m+1) if (n-i) % (m+1) == 0]
    if len(lista) == 0:
        return m
    return lista[0]

def usuario_escolhe_jogada(n, m):
    resp = int(input('Informe sua jogada: '))
    while resp <= 0 or resp > n or resp > m:
        print('JOGADA INVÁLIDA')
        resp = int(input('Informe sua jogada: '))
    return resp

def partida():
    n = int(input('Informe a quantidade de peças: '))
    m = int(input('Informe o limite por jogada: '))
    humano = n % (m+1) == 0
    if humano:
        print('Pode ir primeiro!')
    else:
        print('A máquina vai primeiro!')
    while n > 0:
        if humano:
            resp = usuario_escolhe_jogada(n, m)
            print('Você tirou {} peças'.format(resp))
        else:
            resp = computador_escolhe_jogada(n, m)
            print('O computador tirou {} peças'.format(resp))
        n -= resp
        print('Restam {} peças'.format(n))
        humano = not humano
    if humano:
        print('O computador venceu!')
        return 0
    else:
        print('Você venceu!')
        return 1

def campeonato():
    soma = partida() + partida() + partida()
    print('Resultado final: Computador {} - {} Você'.format(3 - soma, soma))

print('~~~~ NIM ~~~~')
print('1 - Partida')
print('2 - Campeonato')
esc = int(input('Escolha: '))
if esc == 1:
    partida()
elif esc == 2:
    campeonato()
else:
    print('Opção inválida')
