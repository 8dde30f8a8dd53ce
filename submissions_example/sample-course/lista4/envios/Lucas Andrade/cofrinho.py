class Cofrinho:
    def __init__(self) -> None:
        self.quantia: int = 0

    def tem(self, valor: int) -> bool:
        return self.quantia >= valor

    def guardar(self, valor: int) -> None:
        self.quantia += valor

    def retirar(self, valor: int) -> None:
        if not self.tem(valor):
            raise ValueError("Saldo insuficiente.")
        self.quantia -= valor

    def saldo(self) -> int:
        return self.quantia
