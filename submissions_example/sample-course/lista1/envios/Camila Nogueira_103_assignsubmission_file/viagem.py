# Camila Nogueira - Turma A

# entrada
quilometros = float(input("Qual é a distância? "))
consumo = float(input("Quantos km o carro faz com um litro? "))
preco = float(input("Qual é o preço do litro? "))

# contas
gasolina = quilometros / consumo
total = gasolina * preco

# saída
print("Serão gastos {:.2f} litros".format(gasolina))
print("A viagem custa R$ {:.2f}".format(total))
