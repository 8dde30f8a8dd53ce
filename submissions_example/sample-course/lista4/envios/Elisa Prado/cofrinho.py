# não entendi direito o self
class Cofrinho:
    def __init__(self):
        self.moedas = 0

    def guardar(self, valor):
        moedas = self.moedas + valor

    def retirar(self, valor):
        if valor > self.moedas:
            print('Não tem o bastante!')
        moedas = self.moedas - valor

    def saldo(self):
        return self.moedas
