def mediana(numeros):
	pos = len(numeros) // 2
	if len(numeros) % 2 == 0:
		aux = numeros[pos] + numeros[pos-1]
		return aux / 2
	return numeros[pos]
