# Programa do cofrinho
class Cofrinho:
    def __init__(self):
        self.total_guardado = 0

    def guardar(self, valor):
        self.total_guardado = self.total_guardado + valor

    def retirar(self, valor):
        novo_total = self.total_guardado - valor
        if novo_total >= 0:
            self.total_guardado = novo_total
        else:
            raise ValueError("Não há dinheiro suficiente")

    def saldo(self):
        return self.total_guardado
