#exercicio da viagem
Distancia = float(input("Distância: "))
Rendimento = float(input("Rendimento: "))
Preco = float(input("Preço: "))
Litros = Distancia // Rendimento
Custo = Litros * Preco
print ("Litros:", round(Litros, 2))
print ("Custo:", round(Custo, 2))
