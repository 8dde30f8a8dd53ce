def computador_escolhe_jogada (n,m):
   aux=1
   while (n-aux)%(m+1)!=0:
      if aux<m:
         aux=aux+1
   return aux

def usuario_escolhe_jogada (n,m):
   aux=int(input("Quantas peças você vai tirar? "))
   while aux>m or aux>n or aux<=0:
      print ("Oops! Jogada inválida! Tente de novo.")
      aux=int(input("Quantas peças você vai tirar? "))
   return aux

def partida ():
   n=int(input("Quantas peças? "))
   m=int(input("Limite de peças por jogada? "))
   if n%(m+1)==0:
      print ("Você começa!")
      sinal=1
   else:
      print ("Computador começa!")
      sinal=-1
   while n>0:
      if sinal==1:
         aux=usuario_escolhe_jogada (n,m)
         print ("Você tirou",aux,"peças.")
      else:
         aux=computador_escolhe_jogada (n,m)
         print ("O computador tirou",aux,"peças.")
      n=n-aux
      if n>0:
         print ("Agora restam",n,"peças no tabuleiro.")
         sinal=sinal*-1
   if sinal==1:
      print ("Fim do jogo! Você ganhou!")
   else:
      print ("Fim do jogo! O computador ganhou!")
   return sinal

def campeonato ():
   print ("**** Rodada 1 ****")
   p1=partida ()
   print ("**** Rodada 2 ****")
   p2=partida ()
   print ("**** Rodada 3 ****")
   p3=partida ()
   print ("**** Final do campeonato! ****")
   print ("Placar: Você",[p1,p2,p3].count(1),"X",[p1,p2,p3].count(-1),"Computador")

print ("Bem-vindo ao jogo do NIM! Escolha:")
print ("1 - para jogar uma partida isolada")
jogo=int(input("2 - para jogar um campeonato "))
if jogo==1:
   partida ()
if jogo==2:
   print("Você escolheu um campeonato!")
   campeonato ()
