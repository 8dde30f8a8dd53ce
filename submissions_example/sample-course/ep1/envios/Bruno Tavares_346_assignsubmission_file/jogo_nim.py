def computador_escolhe_jogada(n,m):
  v=[k for k in range(1,m+1) if (n-k)%(m+1)==0]
  return v[0] if v else m

def usuario_escolhe_jogada(n,m):
  k=int(input('Quantas peças você vai tirar? '))
  if 0<k<=m: return k
  print('Oops! Jogada inválida! Tente de novo.')
  return usuario_escolhe_jogada(n,m)

Q=['Você','O computador']

def partida():
  n,m=int(input('Quantas peças? ')),int(input('Limite de peças por jogada? '))
  t=int(n%(m+1)>0)
  print(['Você começa!','Computador começa!'][t])
  while n>0:
    k=computador_escolhe_jogada(n,m) if t else usuario_escolhe_jogada(n,m)
    n-=k
    print(Q[t],'tirou','uma peça.' if k==1 else '%d peças.'%k)
    if n>0: print('Agora','resta apenas uma peça' if n==1 else 'restam %d peças'%n,'no tabuleiro.')
    t=1-t
  print('Fim do jogo! %s ganhou!'%Q[1-t])
  return 1-t

def campeonato():
  p=[0,0]
  for i in range(3):
    print('**** Rodada %d ****'%(i+1))
    p[partida()]+=1
  print('**** Final do campeonato! ****\nPlacar: Você %d X %d Computador'%tuple(p))
  print(Q[p[1]>p[0]],'é o campeão!')

o=input('Bem-vindo ao jogo do NIM! Escolha:\n1 - para jogar uma partida isolada\n2 - para jogar um campeonato ')
if o=='1': partida()
else:
  print('Você escolheu um campeonato!')
  campeonato()
