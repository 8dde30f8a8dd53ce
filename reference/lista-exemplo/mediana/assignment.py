"""A function with partial credit, and a rule about its code."""

from grader import Assignment, Text

CASES = [
    [7],
    [4, 1],
    [9, 2, 4],
    [1, 8, 30],
    [5, 5, 1, 9],
    [10, 3, 8, 1],
    [-2, -9, 0, -4, 6],
    [2.5, 9, 1, 4, 7, 3],
]

task = Assignment("mediana", file="mediana.py", title=Text("Mediana", "Median"))
task.compare_function("valor", "mediana", CASES, points=1.5, partial=True)
# Without `needs`, an empty function would earn these points.
task.forbid("sem-atalhos", ["sorted", ".sort", "import statistics"], points=0.5, needs=["valor"])
