import random as rd

def facil(n, m):
	return rd.randint(1, min(m, n))

def impossivel(n, m):
	for tira in range(1, m + 1):
		if (n - tira) % (m + 1) == 0:
			return tira
	return 1

def computador_escolhe_jogada(n, m, nivel):
	if nivel == 1:
		return facil(n, m)
	if nivel == 2 and rd.randint(1, 100) > 60:
		return facil(n, m)
	return impossivel(n, m)

def usuario_escolhe_jogada(n, m):
	try:
		tira = int(input('Quantas peças você vai tirar? '))
	except ValueError:
		tira = -1
	if tira in range(1, min(m, n) + 1):
		return tira
	print('Oops! Jogada inválida! Tente de novo.')
	return usuario_escolhe_jogada(n, m)

def partida(nivel):
	n = int(input('Quantas peças? '))
	while n < 1:
		n = int(input('Quantas peças? '))
	m = int(input('Limite de peças por jogada? '))
	while m < 1:
		m = int(input('Limite de peças por jogada? '))
	humano = nivel == 1 or n % (m + 1) == 0
	if humano:
		print('Você começa!')
	else:
		print('Computador começa!')
	while n != 0:
		if humano:
			tira = usuario_escolhe_jogada(n, m)
			print('Você tirou', end=' ')
		else:
			tira = computador_escolhe_jogada(n, m, nivel)
			print('O computador tirou', end=' ')
		print('uma peça.' if tira == 1 else f'{tira} peças.')
		n -= tira
		if n == 1:
			print('Agora resta apenas uma peça no tabuleiro.')
		elif n > 0:
			print(f'Agora restam {n} peças no tabuleiro.')
		humano = not humano
	if humano:
		print('Fim do jogo! O computador ganhou!')
		return 0
	print('Fim do jogo! Você ganhou!')
	return 1

def campeonato(nivel, partidas):
	pontos = 0
	for r in range(partidas):
		print(f'**** Rodada {r + 1} ****')
		pontos += partida(nivel)
	print('**** Final do campeonato! ****')
	print(f'Placar: Você {pontos} X {partidas - pontos} Computador')
	if pontos > partidas / 2:
		print('Você é o campeão!')
	else:
		print('O computador é o campeão!')

def main():
	print('Bem-vindo ao jogo do NIM! Escolha o nível:')
	nivel = modo = partidas = 0
	while nivel not in (1, 2, 3):
		nivel = int(input('1 - Fácil\n2 - Médio\n3 - Impossível '))
	while modo not in (1, 2):
		modo = int(input('1 - para jogar uma partida isolada\n2 - para jogar um campeonato '))
	if modo == 1:
		partida(nivel)
		return
	while partidas not in (3, 5, 7, 9):
		partidas = int(input('Quantas partidas (3, 5, 7 ou 9)? '))
	campeonato(nivel, partidas)

if __name__ == '__main__':
	main()
