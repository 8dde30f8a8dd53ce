#exercicio do cofrinho
class Cofrinho:
    def __init__(self):
        self.Dinheiro = 0
    def guardar(self, valor):
        self.Dinheiro = self.Dinheiro + valor
    def retirar(self, valor):
        if valor <= self.Dinheiro:
            self.Dinheiro = self.Dinheiro - valor
        else:
            print ("Não tem dinheiro")
    def saldo(self):
        return self.Dinheiro
