ano = int(input('Informe o ano: '))
por_quatro = ano % 4 == 0
excecao = ano % 100 == 0 and ano % 400 != 0
if por_quatro and not excecao:
    print('Esse ano é bissexto!')
else:
    print('Esse ano não é bissexto!')
