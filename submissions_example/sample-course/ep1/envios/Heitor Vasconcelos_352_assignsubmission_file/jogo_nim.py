def computador_escolhe_jogada(n, m):
	for qtd in range(m, 0, -1):
		aux = n - qtd
		if aux >= 0 and aux % (m+1) == 0:
			return qtd
	return 1

def usuario_escolhe_jogada(n, m):
	qtd = int(input("Quantas peças você vai tirar? "))
	if qtd <= 0 or qtd > min(n, m):
		print("Oops! Jogada inválida! Tente de novo.")
		qtd = int(input("Quantas peças você vai tirar? "))
	return qtd

def partida():
	tot = int(input("Quantas peças? "))
	lim = int(input("Limite de peças por jogada? "))
	cont = 0
	msg = "Você começa!"
	if tot % (lim+1) > 0:
		cont = 1
		msg = "Computador começa!"
	print(msg)
	while tot:
		if cont % 2 == 1:
			qtd = computador_escolhe_jogada(tot, lim)
			print("O computador tirou " + str(qtd) + " peças.")
		else:
			qtd = usuario_escolhe_jogada(tot, lim)
			print("Você tirou " + str(qtd) + " peças.")
		tot = max(0, tot - qtd)
		cont += 1
		if tot:
			print("Agora restam " + str(tot) + " peças no tabuleiro.")
	print("Fim do jogo! O computador ganhou!")

def campeonato():
	rod = 0
	while rod < 3:
		rod += 1
		print("**** Rodada " + str(rod) + " ****")
		partida()
	print("**** Final do campeonato! ****")
	print("Placar: Você 0 X " + str(rod) + " Computador")

print("Bem-vindo ao jogo do NIM! Escolha:\n1 - para jogar uma partida isolada")
op = input("2 - para jogar um campeonato ")
if op != "2":
	partida()
else:
	print("Você escolheu um campeonato!")
	campeonato()
