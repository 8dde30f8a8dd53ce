def mediana(numeros):
	aux = numeros.copy()
	trocou = True
	while trocou:
		trocou = False
		for i in range(1, len(aux)):
			if aux[i] < aux[i-1]:
				aux[i], aux[i-1] = aux[i-1], aux[i]
				trocou = True
	pos = len(aux) // 2
	if len(aux) % 2 == 0:
		return (aux[pos] + aux[pos-1]) / 2
	return aux[pos]
