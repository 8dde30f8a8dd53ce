"""Tests that a teacher already has, and required recursion."""

from grader import Assignment, Text

task = Assignment("algarismos", file="algarismos.py", title=Text("Soma dos algarismos", "Sum of digits"))
task.use_tests("testes", "exemplos.txt")
task.require_recursion("recursiva", "soma_algarismos", needs=["testes"])
