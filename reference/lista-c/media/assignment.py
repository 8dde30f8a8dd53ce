"""An answer in numbers and in words."""

from grader import Assignment, Text

task = Assignment("media", file="media.c", title=Text("Média", "Mean"), sample_runs=[[6.5, 9]])
task.compare_answers("resposta", [[8, 9], [6.5, 7.5], [6, 7.5], [4, 6], [5.5, 4], [0, 3], [10, 10]])
