degraus = int(input("Degraus: "))
for degrau in range(1, degraus + 1):
    print("." * (degraus - degrau) + "#" * degrau)
