def main():
    distKm = float(input("Distancia: "))
    kmPorLitro = float(input("Rendimento: "))
    precoLitro = float(input("Preco: "))
    qtdLitros = distKm / kmPorLitro
    print(f"Litros = {qtdLitros:.2f}")
    print(f"Custo = {qtdLitros * precoLitro:.2f}")

main()
