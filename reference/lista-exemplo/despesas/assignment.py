"""A command-line argument, a file to read and a file to write."""

from grader import Assignment, Case, Text

MONTHS = {
    "abril.txt": "pão;8.50\nônibus;4.40\ncaderno;21.00\n",
    "maio.txt": "conta de luz;132.75\n",
    "junho.txt": "",
}
CASES = [Case(argv=[name], files={name: text}) for name, text in MONTHS.items()]

task = Assignment("despesas", file="despesas.py", title=Text("Despesas do mês", "A month's expenses"))
task.compare_answers("total", CASES, writes=["total.txt"])
