"""A class, tried with sequences of calls."""

from grader import Assignment, Text

USES = [
    ["c = Cofrinho()", "c.saldo()", "c.guardar(50)", "c.guardar(25)", "c.saldo()"],
    ["c = Cofrinho()", "c.guardar(100)", "c.retirar(30)", "c.saldo()", "c.retirar(70)", "c.saldo()"],
    ["c = Cofrinho()", "c.guardar(10)", "c.retirar(11)", "c.saldo()"],
    ["a = Cofrinho()", "b = Cofrinho()", "a.guardar(5)", "b.saldo()"],
]

task = Assignment("cofrinho", file="cofrinho.py", title=Text("Cofrinho", "Piggy bank"))
task.compare_steps("uso", USES, points=2, partial=True, raises=[ValueError])
