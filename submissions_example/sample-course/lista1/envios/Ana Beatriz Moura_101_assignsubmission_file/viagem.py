"""Lista 1: custo da viagem."""

distancia = float(input("Distância, em km: "))
rendimento = float(input("Rendimento, em km por litro: "))
preco_do_litro = float(input("Preço do litro: "))

litros = distancia / rendimento
custo = litros * preco_do_litro

print(f"Litros: {litros:.2f}")
print(f"Custo: R$ {custo:.2f}")
