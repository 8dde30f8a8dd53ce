import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from grader.verify.weak_checks import lazy_winners, own_warnings
from tests.programs import ROOT

LARGER = "def f(a, b):\n    return a if a > b else b\n"
PARITY = 'print("odd" if int(input("n: ")) % 2 else "even")\n'
SAVES = 'n = int(input())\nprint(n * 2)\nwith open("out.txt", "w") as file:\n    print(n * 3, file=file)\n'
BOX = "class Box:\n    def __init__(self, n):\n        self.n = n\n    def big(self):\n        return self.n > 9\n"
ANSWERS = 'a.compare_answers("c", [[2], [5]])'


def warnings_of(folder, **settings):
    exercise = Exercise(Settings(str(folder), **settings))
    with exercise.judge:
        exercise.judge.try_reference()
        return own_warnings(exercise) + [
            winner.text for winner in lazy_winners(exercise, 1) if not winner.is_minor
        ]


@pytest.fixture
def warned(tmp_path):
    def warn(checks, files):
        head = "from grader import *\na = Assignment('a', file='s.py')\n"
        for name, text in {"assignment.py": head + checks, **files}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return [line.partition(" earns full points")[0] for line in warnings_of(tmp_path)]

    return warn


@pytest.mark.parametrize(
    ("solution", "checks", "expected"),
    [
        (LARGER, 'a.compare_function("c", "f", [(1, 2), (2, 0)])', "a function f that always returns 2"),
        (
            LARGER,
            'a.compare_function("c", "f", [(1, 2), (3, 4)])',
            "a function f that returns argument 2 as it came",
        ),
        (LARGER, 'a.compare_function("c", "f", [(1, 2), (4, 3)], partial=True)', None),
        (LARGER, 'a.compare_function("b", "f", [(1, 2), (4, 3)])\na.forbid("c", ["max"], needs=["b"])', None),
        (
            "def f(x):\n    x.sort()\n",
            'a.compare_function("c", "f", [[2, 1]])',
            None,
        ),
        (
            "def f(x):\n    print(x > 0)\n",
            'a.compare_function("c", "f", [1, 2])',
            "a function f that always gives the same output",
        ),
        (PARITY, 'a.compare_dialogue("c", [[1], [3]])', "a script that always gives the same output"),
        (PARITY, ANSWERS, None),
        ("print(abs(int(input())))", ANSWERS, "a script that echoes its input"),
        ('print("Hello")', 'a.compare_dialogue("c", [[]])', None),
        (SAVES, ANSWERS, "a program that writes no file"),
        (SAVES, ANSWERS + '\na.compare_answers("d", [[2], [5]], writes=["out.txt"])', None),
        (
            BOX,
            'a.compare_steps("c", [["Box(10).big()", "Box(20).big()"]])',
            "a stub that always returns True",
        ),
        (BOX, 'a.compare_steps("c", [["Box(10).big()", "Box(2).big()"]])', None),
    ],
)
def test_a_lazy_program_is_named_only_if_it_earns_full_points(warned, solution, checks, expected):
    assert warned(checks, {"s.py": solution}) == ([f"c: {expected}"] if expected else [])


@pytest.mark.parametrize(("points", "expected"), [(1, []), (3, ["c: a function f that always returns 0"])])
def test_a_small_check_of_one_corner_is_no_warning(warned, points, expected):
    checks = f'a.compare_function("c", "f", [[]], points={points})\n'
    checks += 'a.compare_function("rest", "f", [[1, 2], [5]], points=7)'
    assert warned(checks, {"s.py": "def f(x):\n    return sum(x)\n"}) == expected


def test_tests_are_tried_with_no_solution(warned):
    files = {
        "t.txt": ">>> even(2)\nTrue\n>>> even(4)\nTrue\n",
        "p/1.in": "1\n",
        "p/1.out": "1\n",
        "p/2.in": "7\n",
        "p/2.out": "7\n",
        "v.cases": "case=a\ninput=1\noutput=not prime\ncase=b\ninput=2\noutput=prime\n",
    }
    found = warned('a.use_tests("t", "t.txt")\na.use_tests("p", "p")\na.use_tests("v", "v.cases")', files)
    assert found == [
        "t: a program whose functions always return True",
        "p: a script that echoes its input",
        "v: a script that always gives the same output",
    ]


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        ("float-noise", "program", "2.3099999999999996"),
        ("dict-order", "sorted", "ordered=True"),
        ("random-another-way", "program", "random draw"),
    ],
)
def test_the_faults_of_a_course_are_warned_of(fault, check, words):
    (warning,) = warnings_of(ROOT / "tests/faults/course" / fault / "assignment")
    assert warning.startswith(f"{check}: ") and words in warning


def test_a_check_that_is_off_gets_no_warning():
    assert warnings_of(ROOT / "tests/faults/course/float-noise/assignment", off=("program",)) == []
