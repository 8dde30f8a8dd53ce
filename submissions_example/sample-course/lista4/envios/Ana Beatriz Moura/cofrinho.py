"""Lista 4: cofrinho."""


class Cofrinho:
    """Guarda dinheiro, em centavos."""

    def __init__(self):
        self._centavos = 0

    def guardar(self, valor):
        self._centavos += valor

    def retirar(self, valor):
        if valor > self._centavos:
            raise ValueError(f"Só há {self._centavos} centavos.")
        self._centavos -= valor

    def saldo(self):
        return self._centavos
