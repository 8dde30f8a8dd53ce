class Cofrinho:
    def __init__(self) -> None:
        self.centavos = 0

    def guardar(self, valor: int) -> None:
        self.centavos += valor

    def retirar(self, valor: int) -> None:
        if valor > self.centavos:
            raise ValueError("saldo insuficiente")
        self.centavos -= valor

    def saldo(self) -> int:
        return self.centavos
