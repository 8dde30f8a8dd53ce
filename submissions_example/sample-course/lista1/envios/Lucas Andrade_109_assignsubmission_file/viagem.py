def ler(pergunta: str) -> float:
    return float(input(pergunta))


km = ler("Distância (km): ")
eficiencia = ler("Rendimento (km/L): ")
preco = ler("Preço (R$/L): ")
print(f"Litros: {km / eficiencia:.2f}")
print(f"Custo: R$ {km / eficiencia * preco:.2f}")
