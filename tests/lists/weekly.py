"""A small list, and programs for it."""

from tests.intake.handing import write

PARITY = 'n = int(input("Número: "))\nprint("par" if n % 2 == 0 else "ímpar")\n'
FACTORIAL = 'f = 1\nfor i in range(int(input("n: "))):\n    f *= i + 1\nprint(f)\n'
VOWEL = 'def vogal(c):\n    return c in "aeiouAEIOU"\n'
LARGEST = "def maior(a, b):\n    return a if a > b else b\n"
RIGHT = {"paridade.py": PARITY, "fatorial.py": FACTORIAL, "vogal.py": VOWEL, "maior.py": LARGEST}
SECRET = 770077

_CHECKS = {
    "paridade": 't.compare_answers("saida", [[4], [7], [0], [1], [10]], points=2)',
    "fatorial": 't.compare_answers("saida", [[0], [3], [4], [5]], points=2, partial=True)',
    "vogal": (
        't.compare_function("minusculas", "vogal", list("aeb"))\n'
        't.compare_function("maiusculas", "vogal", list("AB"))\n'
        't.forbid("sem-while", ["while"])'
    ),
    "maior": (
        't.compare_function("pares", "maior", [(1, 2), (5, 3)], points=2)\n'
        f't.compare_function("grandes", "maior", [({SECRET}, 1)], hidden=True)'
    ),
}


def write_list(root, toml=None):
    files = {"list.toml": toml} if toml else {}
    for id, checks in _CHECKS.items():
        declared = f't = Assignment("{id}", file="{id}.py", title="{id.title()}")'
        files[f"{id}/assignment.py"] = f"from grader import Assignment\n{declared}\n{checks}\n"
        files[f"{id}/{id}.py"] = RIGHT[f"{id}.py"]
        files[f"{id}/statement.md"] = f"Escreva {id}.\n\n## Detalhes\n\n```\n# um comentário\n```\n"
    return write(root / "lista", files)


def without(*names):
    return {name: text for name, text in RIGHT.items() if name not in names}
