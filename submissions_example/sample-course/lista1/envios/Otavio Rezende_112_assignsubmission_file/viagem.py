a = float(input("distancia? "))
b = float(input("km por litro? "))
c = float(input("preco? "))
l = a / b
print("litros", round(l, 2))
print("custo", round(l * c, 2))
