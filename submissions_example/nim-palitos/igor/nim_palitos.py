n = int(input("Quantas fileiras? "))
for i in range(1, n + 1)
    print(i, "|" * i)
