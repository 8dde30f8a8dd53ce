import random

import pytest

from grader.languages.python.mutants import mutants_of
from tests.programs import REFERENCE


def mutated(source, **options):
    return {mutant.mutated for mutant in mutants_of(source, **options)}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "assert a < b <= c",
            {f"assert a {x} b {y} c" for x, y in [("<=", "<="), (">=", "<="), ("<", "<"), ("<", ">")]},
        ),
        ("assert a not in b", {"assert a in b"}),
        ("assert a is not b", {"assert a is b"}),
        ("assert (ação)+(b)", {"assert (ação)-(b)"}),
        ("assert a and not b", {"assert a or not b", "assert a and b"}),
        ("assert (a  # one + two\n  - b)", {"+ b)"}),
        ("a -= b", {"a += b", "pass"}),
        (
            "assert min(0.1, True)",
            {
                f"assert {x}"
                for x in ["max(0.1, True)", "min(1.1, True)", "min(-0.9, True)", "min(0.1, False)"]
            },
        ),
        ("if a:\n  pass", {"if not (a):"}),
        ("def f(a: 'int') -> 'str':\n  'Doc.'\n  return a", {"return None"}),
        (r"assert '\nnão\nsim'", {r"assert '\nXXnão\nsim'", r"assert '\nnão\nXXsim'"}),
        (
            "assert f'é {a + b:.2f} f'",
            {"assert f'XXé {a + b:.2f} f'", "assert f'é {a + b:.2f} XXf'", "assert f'é {a - b:.2f} f'"},
        ),
        ("assert '''a\nb'''", {"assert '''XXa", "XXb'''"}),
    ],
)
def test_each_kind_of_fault_is_made(source, expected):
    assert mutated(source) == expected


def test_a_blank_line_is_deleted_only_where_that_can_matter():
    assert mutated("print()") == {"pass"}
    assert mutated("print()", blank_lines_count=False) == set()
    assert "print()" in {m.original for m in mutants_of("print(a, end=b)\nprint()", blank_lines_count=False)}


def expression(rng, depth):
    if not depth:
        return rng.choice(["é", "0", "2.5", "True", "'olá # +'", "f'a{é + 1}b'", "min(é, 3)"])
    operator = rng.choice(["+", "-", "*", "//", "%", "<", "==", "and", "or", "not in"])
    return f"({expression(rng, depth - 1)}{rng.choice([' ', '  ', chr(10)])}{operator} {expression(rng, depth - 1)})"


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_every_mutant_compiles_and_differs_in_just_the_line_that_it_names():
    rng = random.Random(1)
    for source in [REFERENCE, *(f"x = {expression(rng, 2)}\n" for _ in range(30))]:
        mutants = mutants_of(source)
        assert len({mutant.source for mutant in mutants}) == len(mutants) > 0
        for mutant in mutants:
            compile(mutant.source, "mutant", "exec")
            pairs = enumerate(zip(source.split("\n"), mutant.source.split("\n"), strict=True), 1)
            changes = [(number, old.strip(), new.strip()) for number, (old, new) in pairs if old != new]
            assert changes == [(mutant.line, mutant.original, mutant.mutated)]
