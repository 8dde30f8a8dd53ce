class Cofrinho:
    v = []
    def guardar(self, a):
        self.v.append(a)
    def retirar(self, a):
        self.v.append(-a)
    def saldo(self):
        return sum(self.v)
