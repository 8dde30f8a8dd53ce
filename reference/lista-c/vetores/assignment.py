"""Functions, called by the teacher's main."""

from grader import Assignment, Case, Text

ARRAYS = [[7], [3, 9, 4], [8, 2, 5, 1], [1, 6], [-5, -2, -9, -4, -3]]

task = Assignment("vetores", file="vetores.c", main="principal.c", title=Text("Vetores", "Arrays"))
for function in ("maior", "inverte"):
    cases = [Case(argv=[function, *array]) for array in ARRAYS]
    title = Text(f"{function} dá o resultado certo", f"{function} gives the right result")
    task.compare_dialogue(function, cases, title=title, wording="strict")
