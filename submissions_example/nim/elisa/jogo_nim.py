def computador_escolhe_jogada(pecas, limite):
  return pecas % (limite + 1) or limite

def usuario_escolhe_jogada(pecas, limite):
  possiveis = list(range(1, min(pecas, limite) + 1))
  tirar = 0
  while tirar not in possiveis:
    tirar = int(input('Tirar quantas? '))
    if tirar not in possiveis:
      print('Valor inválido :(')
  return tirar

def mostra(quem, tirar, pecas):
  print('{} retirou {} e agora restam {}'.format(quem, tirar, pecas))
  print('o ' * pecas)

def partida():
  pecas = int(input('Total de peças: '))
  limite = int(input('Limite por jogada: '))
  if pecas % (limite + 1) == 0:
    print('Você começa :)')
    tirar = usuario_escolhe_jogada(pecas, limite)
    pecas -= tirar
    mostra('Você', tirar, pecas)
  while True:
    tirar = computador_escolhe_jogada(pecas, limite)
    pecas -= tirar
    mostra('O computador', tirar, pecas)
    if pecas == 0:
      print('O computador ganhou!')
      return False
    tirar = usuario_escolhe_jogada(pecas, limite)
    pecas -= tirar
    mostra('Você', tirar, pecas)
    if pecas == 0:
      print('Você ganhou!')
      return True

def campeonato():
  eu, pc = 0, 0
  for _ in range(3):
    if partida():
      eu += 1
    else:
      pc += 1
  print('Placar: Você {} X {} Computador'.format(eu, pc))
  print('Campeão:', 'você' if eu > pc else 'computador')

modo = int(input('NIM! 1 = partida, 2 = campeonato: '))
if modo == 1:
  partida()
elif modo == 2:
  campeonato()
input('Aperte ENTER para sair')
