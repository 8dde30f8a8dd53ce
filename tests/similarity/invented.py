"""Invented programs that have a course's idioms in common, and the ways in which one is disguised."""

import ast
import random
import re

from grader.core.results import Compared, SourceFile
from grader.similarity.groups import find_copies
from grader.similarity.traits import Given

_IDIOMS = [
    "{a} = int(input('Digite um número: '))\nwhile {a} < 1 or {a} > {b}:\n    {a} = int(input('De novo: '))",
    "{a} = 0\nfor {b} in range(1, {c} + 1):\n    {a} = {a} + {b}",
    "if {a} % ({b} + 1) == 0:\n    print('É múltiplo')\n    {c} = True\nelse:\n    {c} = False",
]
_SHAPES = ["{a} = {e}", "{a} += {e}", "if {e} > {b}:\n    {c} = {f}", "while {a} != {e}:\n    {b} -= {f}"]


def function(chance, name):
    def expression():
        terms = [
            chance.choice(["v_a", "v_b", "v_c", "v_d", "1", "2", "10"]) for _ in range(chance.randint(2, 3))
        ]
        return terms[0] + "".join(
            f" {chance.choice(['+', '-', '*', '//', '%'])} {term}" for term in terms[1:]
        )

    body = []
    for shape in [chance.choice(_IDIOMS), *chance.choices(_SHAPES, k=14)]:
        a, b, c = chance.sample(["v_a", "v_b", "v_c", "v_d"], 3)
        body += shape.format(a=a, b=b, c=c, e=expression(), f=expression()).split("\n")
    return f"def {name}(v_a, v_b):\n" + "".join(f"    {line}\n" for line in [*body, "return v_c"])


def program(seed):
    chance = random.Random(f"program {seed}")
    return "\n".join(function(chance, name) for name in ("ler", "calcular", "mostrar"))


def _functions(text):
    return re.split(r"(?m)^(?=def )", text)[1:]


def renamed(text, chance):
    names = dict(zip("abcd", chance.sample(["total", "x", "peças", "aux2", "N", "_t"], 4), strict=True))
    return re.sub(r"\bv_([a-d])\b", lambda match: names[match[1]], text)


def reworded(text, chance):
    lines = []
    for line in re.sub(r"'[^'\n]*'", lambda _: f'"Texto {chance.random()}"', text).split("\n"):
        if line.strip() and not line.strip().startswith("else") and chance.random() < 0.3:
            margin = line[: len(line) - len(line.lstrip())]
            lines.append(
                margin + chance.choice(["# agora o cálculo (o meu", "print('oi', 1 + 2)", '"""Nota."""'])
            )
        lines.append(line)
    return "\n".join(lines)


def reformatted(text, chance):
    text = re.sub(r"(?m)\b(if|while) (.*):$", r"\1 (\n\2\n):", ast.unparse(ast.parse(text)))
    return text.replace("    ", chance.choice(["\t", "  "])).replace(" = ", "=") + "\n"


def reordered(text, chance):
    functions = _functions(text)
    return "\n".join(functions[1:] + chance.sample(functions[:1], 1))


def one_function(text, chance):
    functions = _functions(program(chance.random()))
    functions[chance.randrange(3)] = chance.choice(_functions(text))
    return "\n".join(functions)


def broken(text, chance):
    return text.replace("):", chance.choice([":", ")", "(:"]), 1) + "x = 'sem fim\n"


def compared(name, text, team="", ids=None):
    return Compared(name, (name,) if ids is None else ids, (SourceFile("p.py", text, text),), team)


def groups_of(texts, given=None, teams=None):
    students = [compared(name, text, (teams or {}).get(name, "")) for name, text in texts.items()]
    return sorted(group.ids for group in find_copies("", students, given or Given()).groups)


def class_of(size, seed=0):
    return {f"s{number:03}": program((seed, number)) for number in range(size)}
