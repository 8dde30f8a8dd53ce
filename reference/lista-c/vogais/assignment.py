"""A folder of .in and .out files."""

from grader import Assignment, Text

task = Assignment("vogais", file="vogais.c", title=Text("Vogais", "Vowels"), sample_runs=[["Bom dia"]])
task.use_tests("casos", "casos")
