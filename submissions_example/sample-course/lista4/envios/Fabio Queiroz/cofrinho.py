class Cofrinho:
    x = 0
    def guardar(self, valor):
        self.x = valor
    def retirar(self, valor):
        conta = self.x - valor
        self.x = conta
    def saldo(self):
        return self.x
