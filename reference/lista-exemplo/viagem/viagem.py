distancia = float(input("Distância, em km: "))
rendimento = float(input("Rendimento, em km por litro: "))
preco = float(input("Preço do litro: "))
litros = distancia / rendimento
print(f"Litros: {litros:.2f}")
print(f"Custo: R$ {litros * preco:.2f}")
