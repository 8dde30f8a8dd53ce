# Programa que calcula o gasto de uma viagem
distancia_total = float(input("Digite a distância: "))
km_por_litro = float(input("Digite o rendimento: "))
preco_litro = float(input("Digite o preço do litro: "))

litros_gastos = distancia_total / km_por_litro
custo_total = litros_gastos * preco_litro

print("Litros gastos:", f"{litros_gastos:.2f}")
print("Custo total:", f"{custo_total:.2f}")
