percurso = float(input('Informe a distância: '))
autonomia = float(input('Informe os km por litro: '))
valor_litro = float(input('Informe o preço do litro: '))
combustivel = percurso / autonomia
print(f'Combustível: {combustivel:.2f} litros')
print(f'Valor: R$ {combustivel * valor_litro:.2f}')
