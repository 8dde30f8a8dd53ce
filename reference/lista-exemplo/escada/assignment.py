"""An answer that is a drawing."""

from grader import Assignment, Text

task = Assignment("escada", file="escada.py", title=Text("Escada", "Stairs"), sample_runs=[[4]])
task.compare_answers("desenho", [[1], [2], [3], [7]])
