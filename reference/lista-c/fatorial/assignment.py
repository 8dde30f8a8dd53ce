"""Exact output, in VPL's cases, each with its share of the points."""

from grader import Assignment, Text

task = Assignment("fatorial", file="fatorial.c", title=Text("Fatorial", "Factorial"), sample_runs=[[5]])
task.use_tests("casos", "fatorial.cases", partial=True)
