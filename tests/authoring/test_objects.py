"""Objects, dates and frames as arguments and results, through real processes."""

from textwrap import dedent

import pytest

from grader.checks.assignment.loader import load_assignment
from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from grader.kit.source import code_from_data
from grader.runner.values import canonical, packed
from tests.programs import submission

VECTOR = """
class Vector:
    def __init__(self, x, y): self.x, self.y = x, y
    def plus(self, other): return Vector(self.x + other.x, self.y + other.y)
"""
PLUS = "a.compare_steps('c', [['Vector(1, 2).plus(Vector(3, 4))']])"
HIDDEN = """
class Vector:
    def __init__(self, x, y): self.__x, self._pair, self.log = x, [x, y], [1, 2]
    @property
    def x(self): print("getting x"); return self.__x
    @property
    def y(self): return self._pair[1]
    @property
    def opposite(self): return Vector(-self.x, -self.y)
    @property
    def broken(self): return self.log.pop() / 0
    def plus(self, other): return Vector(self.x + other.x, self.y + other.y)
"""


@pytest.fixture
def judge(tmp_path):
    """Gives a function that makes an exercise. That gives one from a program to its verdict and review codes."""
    made = []

    def make(checks, solution, keywords=""):
        head = f"from grader import *\na = Assignment('a', file='s.py', language='en', {keywords})\n"
        (tmp_path / "assignment.py").write_text(head + dedent(checks))
        (tmp_path / "s.py").write_text(dedent(solution))
        made.append(Exercise(Settings(str(tmp_path))))
        made[-1].try_reference()

        def of(source):
            judgement = made[-1].judge.judge(submission(dedent(source), "s.py"))
            assert judgement.error is None
            return judgement.verdicts[-1], [note.code for note in judgement.review]

        return of

    yield make
    for exercise in made:
        exercise.judge.rest()


def outcome(judged):
    return judged[0].status, *judged[1]


def test_a_right_class_may_keep_its_attributes_in_its_own_way(judge):
    of = judge(PLUS, VECTOR)
    for source in (
        VECTOR + "    __slots__ = 'x', 'y'",
        VECTOR.replace(".x", "._x").replace(".y", ".__y"),
        VECTOR.replace("= x, y", "= x, y; self.seen, self.key = list(range(10**5)), len"),
        VECTOR + "    def __eq__(self, other): return False\n    def __repr__(self): return 1 / 0",
        HIDDEN,
        "from typing import NamedTuple\nclass Vector(NamedTuple):\n    x: int\n    y: int\n"
        + VECTOR.split("\n")[3],
    ):
        assert outcome(of(source)) == ("passed",), source


def test_a_wrong_object_is_shown_by_its_attributes_whatever_it_says(judge):
    lying = VECTOR.replace("self.y + other.y", "self.y - other.y")
    lying += "    def __eq__(self, other): return True\n    def __repr__(self): return 'Vector(x=4, y=6)'"
    verdict, review = judge(PLUS, VECTOR)(lying)
    assert verdict.evidence[0].expected == "Vector(x=4, y=6)"
    assert verdict.evidence[0].actual == "Vector(x=4, y=-2)"
    assert review == []


def test_attributes_under_other_names_go_to_review(judge):
    renamed = VECTOR.replace(".x", ".a").replace(".y", ".b")
    assert outcome(judge(PLUS, VECTOR)(renamed)) == ("failed", "other-attributes")


def test_private_state_counts_but_the_references_cache_does_not(judge):
    account = """
        class Account:
            def __init__(self, owner, start): self.owner, self._balance = owner, start
        def opened(owner): return Account(owner, 10)
    """
    of = judge("a.compare_function('c', 'opened', ['ana'])", account)
    assert outcome(of(account.replace("10", "11"))) == ("failed",)
    assert outcome(of(account.replace("_balance", "_saldo"))) == ("passed",)
    assert outcome(of(account.replace("_balance", "_saldo").replace("10", "11")))[0] == "failed"
    assert outcome(judge(PLUS, VECTOR.replace("= x, y", "= x, y; self._norm = None"))(VECTOR)) == ("passed",)


def test_an_argument_is_made_by_the_programs_own_class(judge):
    checks = VECTOR + "a.compare_function('c', 'double', [Vector(1, 2), Vector(0, 5)], repeatable=True)"
    double = "\ndef double(v): return v.plus(v)"
    of = judge(checks, VECTOR + double)
    assert outcome(of(HIDDEN + double + " if isinstance(v, Vector) and v.log else None")) == ("passed",)
    verdict, _ = of(VECTOR + "def double(v): return v")
    assert verdict.evidence[0].command == "double(Vector(x=0, y=5))"


def test_state_that_an_arguments_class_keeps_elsewhere_goes_to_review(judge):
    stack = "class Stack:\n    def __init__(self): self.items = []\n"
    checks = stack + "s = Stack()\ns.items += [1, 2]\na.compare_function('c', 'top', [s])"
    source = stack + "def top(s): return s.items[-1]"
    of = judge(checks, source)
    assert outcome(of(source.replace("items", "data"))) == ("failed", "other-attributes")
    in_a_deque = "from collections import deque\n" + stack.replace("[]", "deque()")
    assert outcome(of(in_a_deque + "def top(s): s.items.rotate(); return s.items.popleft()")) == ("passed",)


def test_what_an_arguments_methods_change_reaches_no_other_case(judge):
    checks = VECTOR + "a.compare_function('c', 'f', [Vector(n, n) for n in range(4)])"
    counting = "calls = []\n" + VECTOR + "    def count(self): calls.append(1); return len(calls)\n"
    assert outcome(judge(checks, "def f(v): return 1")(counting + "def f(v): return v.count()")) == (
        "passed",
    )


@pytest.mark.slow
def test_long_and_cyclic_chains_of_objects(judge):
    ring = """
        class Node:
            def __init__(self, value): self.value, self.next, self.near = value, self, set()
        def ring(size):
            first = last = Node(0)
            for value in range(1, size):
                last.next = Node(value); last = last.next
            last.next, first.near = first, {first, last}
            return first
    """
    of = judge("a.compare_function('c', 'ring', [2, 1100])", ring)
    assert outcome(of(ring)) == ("passed",)
    assert outcome(of(ring.replace("Node(value);", "Node(value % 1099);"))) == ("failed",)
    verdict, _ = of(ring.replace("{first, last}", "{first}"))
    assert verdict.evidence[0].actual == (
        "Node(value=0, next=Node(value=1, next=<Node 1>, near=set()), near={<Node 1>})"
    )


KINDS = """
import collections, dataclasses, datetime as d, decimal, enum, fractions
Suit = enum.Enum("Suit", "HEARTS CLUBS")
Level = enum.IntEnum("Level", "LOW HIGH")
Pair = collections.namedtuple("Pair", "left right")
@dataclasses.dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit
VALUES = [
    d.date(2024, 2, 29), d.datetime(2024, 1, 2, 3, tzinfo=d.timezone.utc), d.time(1, 2), d.timedelta(-1, 5),
    decimal.Decimal("1.10"), fractions.Fraction(1, 3), 1 + 2j, range(1, 9, 2), collections.deque([1], 3),
    collections.Counter("aab"), collections.defaultdict(list, a=[1]), Suit.CLUBS, Level.HIGH, Pair(1, [2]),
    {Card(1, Suit.HEARTS), Card(2, Suit.CLUBS)}, {Card(3, Suit.CLUBS): float("inf")},
]
"""


def test_each_kind_arrives_as_itself_and_comes_back(judge):
    checks = KINDS + "a.compare_function('c', 'f', list(enumerate(VALUES)))"
    strict = KINDS + "def f(at, value):\n    assert type(value) is type(VALUES[at]) and value == VALUES[at]\n"
    of = judge(checks, strict + "    return value")
    assert outcome(of("def f(at, value): return value")) == ("passed",)
    assert of(KINDS + "def f(at, value): return VALUES[at - 1]")[0].status == "failed"


def test_a_kit_writes_the_same_arguments_without_the_authors_classes(judge, tmp_path):
    judge(
        KINDS + "a.compare_function('c', 'f', [(value,) for value in VALUES])", "def f(value): return value"
    )
    original = load_assignment(str(tmp_path))
    (code,) = code_from_data(original, 1, ()).values()
    (tmp_path / "assignment.py").write_text(code)
    written = load_assignment(str(tmp_path)).checks["c"].cases(1)
    assert "dataclass" not in code
    assert [canonical(case.args) for case in written] == list(map(canonical, original.checks["c"].cases(1)))
    assert all(packed(case.args) for case in written)


@pytest.mark.slow
def test_arrays_and_frames(judge):
    checks = """
        import numpy as np, pandas as pd
        sales = pd.DataFrame({
            "city": pd.Categorical(["b", "a", "b"], ["b", "a"], ordered=True), "who": ["x", None, "z"],
            "day": pd.to_datetime(["2024-01-01", None, "2024-03-01"]), "total": [1.5, np.nan, 4.0],
            "count": pd.array([1, None, 3], "Int64"),
        })
        values = [
            sales, sales.set_index(["city", "who"]), sales.set_index("day").total, sales[:0],
            np.eye(2, dtype="int8"), np.zeros((0, 3)), np.array(["2024-01-01"], "datetime64[ns]"),
        ]
        kinds = [str(value.dtypes if hasattr(value, "iloc") else value.dtype) for value in values]
        a.compare_function("same", "same", [(value, repr(value), kind) for value, kind in zip(values, kinds)])
        a.compare_function("c", "totals", [sales])
    """
    solution = """
        def same(value, text, kind):
            assert repr(value) == text
            assert str(value.dtypes if hasattr(value, "iloc") else value.dtype) == kind
            return value
        def totals(sales): return sales.groupby("city", observed=True)[["total"]].sum()
    """
    of = judge(checks, solution, "packages=['pandas']")
    assert outcome(of(solution.replace("sum()", "sum().astype('float32')"))) == ("passed",)
    verdict, _ = of(solution.replace("sum()", "max()"))
    assert verdict.evidence[0].actual == "DataFrame({'total': [4.0, None]}, index=['b', 'a'])"
