class Cofrinho:
    def __init__(self):
        self.movimentos = []

    def saldo(self):
        return sum(self.movimentos)

    def guardar(self, valor):
        self.movimentos.append(valor)

    def retirar(self, valor):
        if self.saldo() < valor:
            raise ValueError
        self.movimentos.append(-valor)
