x = input("digite a distancia ")
y = float(input("digite quanto o carro faz "))
z = float(input("digite o preço "))
conta = x / y
conta2 = conta * z
print("litros", conta)
print("custo", conta2)
