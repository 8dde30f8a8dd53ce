class Cofrinho:
  def __init__(self): self.s=0
  def guardar(self,v): self.s+=v
  def retirar(self,v):
    if v>self.s: raise ValueError
    self.s-=v
  def saldo(self): return self.s
