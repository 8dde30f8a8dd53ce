# == COFRINHO ==
class Cofrinho:
    def __init__(self):
        self.n1 = 0  # entrou
        self.n2 = 0  # saiu

    def guardar(self, valor):
        self.n1 = self.n1 + valor

    def retirar(self, valor):
        if self.n2 + valor > self.n1:
            raise ValueError("ERRO")
        self.n2 = self.n2 + valor

    def saldo(self):
        res1 = self.n1 - self.n2
        return res1
