"""An answer in words."""

from grader import Assignment, Text

task = Assignment(
    "bissexto", file="bissexto.py", title=Text("Ano bissexto", "Leap year"), sample_runs=[[2024]]
)
task.compare_answers("resposta", [[2024], [1996], [2023], [2022], [1900], [2200], [2000], [1600]])
