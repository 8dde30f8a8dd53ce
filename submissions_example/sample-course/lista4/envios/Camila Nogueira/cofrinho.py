# Camila Nogueira - Turma A

class Cofrinho:
    def __init__(self):
        # retirada entra como número negativo
        self.movimentos = []

    def saldo(self):
        return sum(self.movimentos)

    def guardar(self, valor):
        self.movimentos.append(valor)

    def retirar(self, valor):
        # confere antes de tirar
        if self.saldo() < valor:
            raise ValueError("Faltam {} centavos".format(valor - self.saldo()))
        self.movimentos.append(-valor)
