"""Answers that are numbers, in any format."""

from grader import Assignment, Text

task = Assignment(
    "viagem",
    file="viagem.py",
    title=Text("Custo da viagem", "The cost of a trip"),
    sample_runs=[[300, 12, 6]],
)
task.compare_answers("resposta", [[300, 12, 6], [100, 8, 5.5], [42.5, 10, 6.2], [910, 12.5, 5.75]])
