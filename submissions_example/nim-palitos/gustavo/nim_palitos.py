n = input("Quantas fileiras? ")
fileiras = []
for i in range(n):
    fileiras.append(i + 1)
    print(i + 1, ":", "| " * (i + 1))
