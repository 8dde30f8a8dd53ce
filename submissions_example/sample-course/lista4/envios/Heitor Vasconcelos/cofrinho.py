class Cofrinho:
	def __init__(self):
		self.tot = 0

	def guardar(self, valor):
		self.tot += valor

	def retirar(self, valor):
		if valor >= self.tot:
			raise ValueError("sem saldo")
		self.tot -= valor

	def saldo(self):
		return self.tot
