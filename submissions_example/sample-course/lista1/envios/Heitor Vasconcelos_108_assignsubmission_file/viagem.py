dist = float(input("dist: "))
rend = float(input("rend: "))
preco = float(input("preco: "))
lit = dist / rend
tot = lit * preco
print("litros: " + format(lit, ".2f"))
print("total: " + format(tot, ".2f"))
