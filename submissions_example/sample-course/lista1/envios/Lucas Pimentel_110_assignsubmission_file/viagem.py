print("== VIAGEM ==")
n1 = float(input("Distância -> "))
n2 = float(input("Km por litro -> "))
n3 = float(input("Preço -> "))
res1 = n1 / n2
res2 = res1 * n3
print("Litros -> %.2f" % res1)
print("Custo -> %.2f" % res2)
