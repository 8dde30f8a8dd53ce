"""Folders of .in and .out files, and VPL's .cases."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.checks.assignment.own_tests.vpl_cases import read_cases
from grader.checks.compare.given_output import vpl_output
from grader.core.errors import AssignmentError

PAIRS = {
    "c/2.in": "1\n2\n",
    "c/2.out": "3\n",
    "c/10.in": "5\r\n5".encode("utf-16"),
    "c/10.out": b"10 \r\n\r\n",
}
CASES = """\
Case = pequeno
Input = 1
2
Output = "três"
Output = 3
Grade reduction = 25%

case=grande
fail message = Pense nos números grandes.
input=10
20
output=/^30$/m
grade reduction=1

case = argumentos
program arguments = -x "a b"
expected exit code = 2
output = uso: a b
"""
SUM = """\
import sys
if sys.argv[1:]:
    print("Uso:", sys.argv[2])
    sys.exit(2)
print(int(input()) + int(input()))
"""


def test_pairs(course, verdict):
    made = course("task.use_tests('t', 'c', partial=True)", PAIRS)
    for right in (
        "print(int(input('a: ')) + int(input('b: ')))",
        "import sys\nprint(sum(map(int, sys.stdin)))",
        "t = 0\ntry:\n    while True: t += int(input())\nexcept EOFError: print(t)",
    ):
        assert verdict(made, right).status == "passed"
    wrong = verdict(made, "print(2 * int(input('a: ')))")
    assert (wrong.share, wrong.evidence[0].expected, wrong.evidence[0].actual) == ((1, 2), "3", "2")
    assert "O caso 2 falhou." in wrong.message.pt
    for ending in ("1 / 0", "input()", "while True: pass", "print(0)"):
        assert verdict(made, f"print(int(input()) + int(input()))\n{ending}").share == (0, 2)


def test_an_out_file_may_hold_the_prompts(course, verdict):
    made = course("task.use_tests('t', '.')", {"a.in": "1\n", "a.out": "n: 2\n"})
    assert verdict(made, "print(int(input('n: ')) + 1)").status == "passed"
    assert verdict(made, "print(int(input('m: ')) + 1)").status == "failed"


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"c/1.in": ""}, "c has no 1.out to go with c/1.in"),
        ({"c/1.in": "1", "c/1.out": "\n"}, "every .out file in c is empty"),
        ({"c/a.txt": ""}, "c holds no NAME.in"),
        ({"c/1.in": "1\n" * 600, "c/1.out": "1"}, 'limits={"prompts": 1200}'),
    ],
)
def test_pairs_that_nobody_could_pass_are_refused(course, files, told):
    with pytest.raises(AssignmentError) as raised:
        course("task.use_tests('t', 'c')", files)
    assert told in str(raised.value)


def test_vpl_cases(course, verdict):
    made = course("task.use_tests('t', 'a.cases', points=10, partial=True)", {"a.cases": CASES})
    assert verdict(made, SUM).status == "passed"
    assert verdict(made, "1 / 0").share[0] == 0

    def left(old, new):
        failed = verdict(made, SUM.replace(old, new))
        return round(Fraction(*failed.share), 3), failed

    assert left("print(int(input()) + int(input()))", "print(30)")[0] == Fraction(75, 100)
    share, failed = left("print(int(input()) + int(input()))", "print('três')")
    assert share == Fraction(90, 100)
    assert "Pense nos números grandes." in failed.message.pt and not failed.evidence
    share, failed = left("exit(2)", "exit(0)")
    assert share == Fraction(667, 1000) and "exit code 0; expected 2" in failed.message.en


@pytest.mark.parametrize(
    ("written", "passes", "fails"),
    [
        ("3 4.5", ["a=3, b=4.5001"], ["3.0 4.5", "1 3 4.5", "3 4.51", "3"]),
        ("2.0", ["2", "2.00001"], ["2,0"]),
        ("* 7", ["1 + 6 = 7\n"], ["7 1", ""]),
        ("Não é primo", ["Digite: 4 NÃO é... primo!\n"], ["Nao e primo", "não é primo, fim"]),
        ('"a  b"', ["a  b", "a  b\n"], ["a b", "a  b\n\n", "A  b"]),
        ('"a\n"', ["a\n"], ["a"]),
        ('*"fim"', ["o fim\n"], ["fim."]),
        ("/^a.b$/", ["a\nb"], ["x\na-b"]),
        ("/^[[:digit:]]+[^x]b$/im", ["x\n12-B\ny"], ["12\nb"]),
        (r"/.*[]\]/", ["a\\", "]"], ["a"]),
    ],
)
def test_vpls_kinds_of_output(written, passes, fails):
    accepts = vpl_output(written).accepts
    assert [text for text in passes + fails if accepts(text)] == passes


def test_an_end_mark_lets_a_value_hold_statements():
    (case,) = read_cases("a", "case=a\ninput end = FIM\ninput=x\noutput=1\nFIM\noutput=2\n")
    assert (case.keys, [output.shown for output in case.outputs]) == (["x", "output=1"], ["2"])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "a holds no cases"),
        ("case=x\ninput=1", "the case x has no `output =`"),
        ("case=x\noutput=***\n***", "a:2: this output has no word or number"),
        ("case=x\nimput=1", "a:2: this line"),
        ("case=x\noutput=/(/", "a:2: the regular expression"),
        ("case=x\noutput=/a/g", "a:2: a regular expression takes"),
        ("case=x\nprogram to run=b.sh", "a:2: `program to run`"),
        ("case=x\ngrade reduction=muito", "a:2: a grade reduction"),
    ],
)
def test_a_faulty_cases_file_is_refused(text, told):
    with pytest.raises(AssignmentError) as raised:
        read_cases("a", text)
    assert told in str(raised.value)


LINES = st.lists(st.text("ab 1.-é", max_size=5), min_size=1, max_size=4)


@given(st.lists(st.tuples(LINES, LINES), min_size=1, max_size=3))
def test_cases_are_read_as_they_were_written(written):
    text = ""
    for keys, lines in written:
        text += "case =\ninput =" + "\n".join(keys) + '\noutput = "' + "\n".join(lines) + '"\n'
    read = [(case.keys, case.outputs[0].shown.split("\n")) for case in read_cases("a", text)]
    assert read == written
