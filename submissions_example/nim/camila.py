#jogo do nim
#consegui!!! depois de 3 dias
pontos_pc=0
pontos_eu=0

def computador_escolhe_jogada(n,m):
	if n<=m:
		return n
	x=m
	while x>0:
		if (n-x)%(m+1)==0:
			return x
		x=x-1
	return m

def usuario_escolhe_jogada(n,m):
	x=int(input("Quantas peças quer pegar?"))
	if x>0 and x<=m and x<=n:
		return x
	else:
		print("Não pode, escolhe outro número")
		return usuario_escolhe_jogada(n,m)

def partida():
	global pontos_pc,pontos_eu
	n=int(input("Número de peças:"))
	m=int(input("Máximo de peças por vez:"))
	if n%(m+1)==0:
		print("Você começa")
		vez=1
	else:
		print("Eu começo")
		vez=2
	while n!=0:
		if vez==1:
			x=usuario_escolhe_jogada(n,m)
			n=n-x
			print("Você pegou "+str(x))
			print("Peças na mesa: "+str(n))
			if n==0:
				print("Você ganhou!")
				pontos_eu=pontos_eu+1
			vez=2
		else:
			x=computador_escolhe_jogada(n,m)
			n=n-x
			print("O computador pegou "+str(x))
			print("Peças na mesa: "+str(n))
			if n==0:
				print("O computador ganhou!")
				pontos_pc=pontos_pc+1
			vez=1

def campeonato():
	global pontos_pc,pontos_eu
	pontos_pc=0
	pontos_eu=0
	print("PRIMEIRA PARTIDA")
	partida()
	print("SEGUNDA PARTIDA")
	partida()
	print("TERCEIRA PARTIDA")
	partida()
	print("Placar: Você "+str(pontos_eu)+" X "+str(pontos_pc)+" Computador")
	if pontos_pc>pontos_eu:
		print("O campeão é o computador")
	else:
		print("O campeão é você")

print("Oi! Vamos jogar NIM?")
r=input("Digite 1 para uma partida ou 2 para campeonato:")
if r=="1":
	partida()
if r=="2":
	campeonato()
