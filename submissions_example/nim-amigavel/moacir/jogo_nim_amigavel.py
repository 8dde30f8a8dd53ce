import random
def leia(msg):
  ok=False
  while ok==False:
    print(msg)
    try:
      num=int(input())
      ok=True
    except ValueError:
      print('Digite só números')
  return num
def computador_escolhe_jogada(n,m,nivel):
  if nivel==2:
    if random.randrange(2)==0:
      nivel=1
    else:
      nivel=3
  if nivel==1:
    j=random.randint(1,m)
    while j>n:
      j=random.randint(1,m)
    return j
  j=1
  while j<m and (n-j)%(m+1)!=0:
    j=j+1
  return j
def usuario_escolhe_jogada(n,m):
  j=0
  while j<1 or j>m or j>n:
    print('Quantas peças você vai tirar?')
    try:
      j=int(input())
    except ValueError:
      j=0
    if j<1 or j>m or j>n:
      print('Oops! Jogada inválida! Tente de novo.')
  return j
def partida(nivel):
  n=0
  m=0
  while n<=0:
    n=leia('Quantas peças?')
  while m<=0:
    m=leia('Limite de peças por jogada?')
  if nivel==3 and n%(m+1)==0:
    print('Voce começa!')
    pc=False
  else:
    print('Computador começa!')
    pc=True
  while n>0:
    if pc==True:
      j=computador_escolhe_jogada(n,m,nivel)
      if j==1:
        print('O computador tirou uma peça.')
      else:
        print('O computador tirou',j,'peças.')
      pc=False
    else:
      j=usuario_escolhe_jogada(n,m)
      if j==1:
        print('Você tirou uma peça.')
      else:
        print('Você tirou',j,'peças.')
      pc=True
    n=n-j
    if n>1:
      print('Agora restam',n,'peças no tabuleiro.')
    if n==1:
      print('Agora resta apenas uma peça no tabuleiro.')
  if pc==True:
    print('Fim do jogo! Você ganhou!')
    return 1
  print('Fim do jogo! O computador ganhou!')
  return 2
def campeonato(nivel,partidas):
  a=0
  b=0
  while a+b<partidas:
    print('**** Rodada',a+b+1,'****')
    if partida(nivel)==1:
      a=a+1
    else:
      b=b+1
  print('**** Final do campeonato! ****')
  print('Placar: Você',a,'X',b,'Computador')
  if a>b:
    print('Você ganhou o campeonato!')
  else:
    print('O computador ganhou o campeonato!')
print('Bem-vindo ao jogo do NIM! Escolha o nível:')
nivel=0
while nivel<1 or nivel>3:
  nivel=leia('1 - Fácil\n2 - Médio\n3 - Impossível')
modo=0
while modo!=1 and modo!=2:
  modo=leia('1 - para jogar uma partida isolada\n2 - para jogar um campeonato')
if modo==1:
  partida(nivel)
else:
  p=0
  while p!=3 and p!=5 and p!=7 and p!=9:
    p=leia('Quantas partidas (3, 5, 7 ou 9)?')
  campeonato(nivel,p)
