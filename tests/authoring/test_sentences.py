"""What a student is told of a failure is known to be true, and is enough to repeat the case."""

import random
import sys

import pytest

from grader.core.results import Evidence
from grader.reports.difference import sides_of
from tests.programs import EXAMPLES, changed, grader

ROWS = "import sys\nprint(len([r for r in open(sys.argv[1]) if r.strip()]))\n"
FILES = "[Case(argv=['a.txt'], files={'a.txt': t}) for t in ('kiwi\\n  \\nfig\\n', 'x\\n', '')]"
BOX = """class Box:
    def __init__(self):
        self.items = self.tries = 0
    def put(self, n):
        self.tries += 1
        if self.items + n > 2:
            raise ValueError
        self.items += n
    def size(self):
        return self.items
"""
DOORS = """def ask():
    while True:
        if input("Door? "):
            return
        print("Choose one.")
lives = 3
while lives > 0:
    print("Lives:", lives)
    ask()
    lives -= 2
print("Game over")
"""
DOORS_CHECK = """game = Game({"door": "Door? ", "lives": "Lives: {n}", "over": "Game over"})
@a.check("ends", title="It ends")
def ends(student):
    with game.play(student) as play:
        for lives in (3, 1):
            play.expect("lives", n=lives)
            play.answer(1, to="door")
        play.expect("over")
        play.expect_end()
"""


def marks(expected, actual, arguments=()):
    sides = sides_of(Evidence("", (), expected, actual, words_are_free=True, arguments=arguments))
    return [[text for text, differs in pieces if differs] for pieces in sides.values()]


def last(judgement):
    assert judgement.error is None
    return judgement.verdicts[-1]


@pytest.mark.parametrize(
    ("expected", "actual", "wrong"),
    [
        ("Litros: 25.00\nCusto: R$ 150.00", "25,0 litros, que custam 15 reais", [["150.00"], ["15"]]),
        ("Double: 14", "Twice 7 makes 21 in all", [["14"], ["21"]]),
        ("x1 = 1234.50, x2 = 3", "roots: 1.234,5 and -3", [["3"], ["-3"]]),
        ("Total: 3.33 and 8", "3.3333333 and 9", [["8"], ["9"]]),
        ("2007-05-06", "2007-06-05", [["05", "06"], ["06", "05"]]),
        ("Total: 8", "delta = 1, so 9", [["8"], []]),
        ("It is odd.", "it is EVEN", [["odd"], ["EVEN"]]),
        ("It is odd.", "That number: even", [[], []]),
        (".#\n##", " #\n##", [["."], ["␣"]]),
    ],
)
def test_among_free_words_only_the_wrong_value_is_marked(expected, actual, wrong):
    assert marks(expected, actual, ("7",)) == wrong


def test_the_one_changed_number_is_marked_whatever_the_words():
    draw = random.Random(1)
    for _ in range(200):
        *numbers, other = draw.sample(range(1000), 4)
        at = draw.randrange(3)
        printed = [f"{n}{draw.choice(['', '.0', ',00'])}" for n in [*numbers[:at], other, *numbers[at + 1 :]]]
        actual = " ".join(f"{draw.choice(['R$', 'total:', 'e'])} {number}" for number in printed)
        assert marks(" and ".join(map(str, numbers)), actual) == [[str(numbers[at])], [printed[at]]]


def test_a_failure_shows_the_files_of_its_case_in_the_terminal_and_on_the_page(tmp_path):
    head = "from grader import *\na = Assignment('a', file='s.py', language='en')\n"
    empty = "a.compare_dialogue('empty', [Case(argv=['b.txt'], files={'b.txt': ''})])"
    (tmp_path / "assignment.py").write_text(f"{head}a.compare_answers('rows', {FILES})\n{empty}")
    (tmp_path / "s.py").write_text(ROWS)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/s.py").write_text("print(7)")
    shown = grader("check", "mine/s.py", "-a", ".", "--page", "page.html", cwd=tmp_path).stdout
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "The file a.txt, given to the program:\n  │ kiwi\n  │ ␣␣\n  │ fig\n" in shown
    assert "The file b.txt, given to the program, is empty." in shown
    assert "kiwi\n␣␣\nfig\n" in page
    assert "(the file is empty)" in page


def test_a_file_that_was_not_written_is_shown_as_expected(judged):
    checks = "a.compare_answers('sum', [[2], [3]], writes=['sum.txt'])"
    verdict = last(judged(checks, "with open('sum.txt', 'w') as f:\n    f.write(input() * 2)", "input()"))
    assert verdict.diagnosis == "file-not-written"
    assert verdict.evidence[0].expected == "22"


def test_two_keys_cannot_be_read_as_one_decimal_number(tmp_path):
    checks = "from grader import *\na = Assignment('a', file='s.py')\na.compare_answers('c', [[4, 3]])"
    (tmp_path / "assignment.py").write_text(checks)
    (tmp_path / "s.py").write_text("print(int(input()) + int(input()))")
    (tmp_path / "mine.py").write_text("print(input() + input())")
    assert "Digitado: ⟦4⟧ ⟦3⟧" in grader("check", "mine.py", "-a", ".", cwd=tmp_path).stdout


def test_a_hidden_check_shows_no_file(judged):
    verdict = last(judged(f"a.compare_answers('rows', {FILES}, hidden=True)", ROWS, "print(7)"))
    assert verdict.status == "failed"
    assert verdict.evidence[0].files == ()


def test_a_file_that_is_missing_on_purpose_is_no_doubt_and_no_matter_of_folders(judged):
    solution = "import os, sys\nsys.exit(0 if os.path.exists(sys.argv[1]) else 1)"
    verdict = last(
        judged("a.compare_answers('gone', [Case(argv=['gone.txt'])], exit_code=True)", solution, ROWS)
    )
    assert "gone.txt is missing on purpose" in verdict.finding.en
    assert verdict.diagnosis == "file-absent"
    assert not verdict.is_doubtful


@pytest.mark.parametrize(
    ("value", "told"),
    [
        (
            "[1, {'a': 2, 'b': 5}]",
            "expected [1, {'a': 2, 'b': 4}]. The first difference is at [1]['b']: 5 instead of 4.",
        ),
        (
            "[1]",
            "The first difference is at [1]: there is no such item, and {'b': 4.0, 'a': 2} was expected.",
        ),
    ],
)
def test_the_first_wrong_item_is_named(judged, value, told):
    solution = "def f(n):\n    return [1.0, {'b': 4.0, 'a': 2}]"
    verdict = last(judged("a.compare_function('f', 'f', [1])", solution, f"def f(n):\n    return {value}"))
    assert verdict.finding.en.endswith(told)


def test_an_error_that_the_program_raises_itself_gets_no_usual_cause(judged):
    source = "def f(n):\n    raise ZeroDivisionError"
    assert (
        last(judged("a.compare_function('f', 'f', [1])", "def f(n):\n    return n", source)).diagnosis is None
    )


def test_keys_that_a_function_never_asked_for_are_named(judged):
    solution = "def f():\n    return input() or input()"
    checks = "a.compare_function('f', 'f', [Case(keys=['', 'b'])])"
    verdict = last(judged(checks, solution, "def f():\n    return input()"))
    assert verdict.finding.en.endswith("never asked for the rest of this case's input: “b”.")


def box_check(read):
    return f"a.compare_steps('box', [['b = Box()', 'b.put(2)', 'b.put(1)', '{read}']], raises=[ValueError])"


@pytest.mark.parametrize(
    ("ending", "told"),
    [("pass", "ends without a return"), ("return {}.get(n)", "what follows the return is None")],
)
def test_none_in_one_case_is_traced_to_a_missing_return_or_to_its_value(judged, ending, told):
    solution = "def f(n):\n    if n:\n        return 1\n    return 0\n"
    judgement = judged(
        "a.compare_function('c', 'f', [0, 1])", solution, changed(solution, "return 0", ending)
    )
    assert told in last(judgement).explanation.en


def test_a_function_that_asks_is_told_that_nothing_is_typed(judged):
    solution = "def f(n):\n    return n\n"
    judgement = judged("a.compare_function('c', 'f', [0, 1])", solution, "def f(n):\n    return input()\n")
    assert "Nothing is typed" in last(judgement).explanation.en


def test_a_refused_call_that_changes_the_object_is_blamed(judged):
    source = changed(
        BOX, "        self.items += n\n", "", "self.tries += 1", "self.items += n", " + n >", " >"
    )
    verdict = last(judged(box_check("b.items"), BOX, source))
    assert "b.put(1) raised ValueError, as it should. So b.put(1) must change nothing" in verdict.finding.en
    assert verdict.location.line == 7


def test_a_refused_call_is_not_blamed_for_what_it_changes_in_the_solution_too(judged):
    verdict = last(judged(box_check("b.tries"), BOX, changed(BOX, "self.tries = 0", "0; self.tries = 1")))
    assert "b.put(1) raised ValueError, as it should." in verdict.finding.en
    assert "change nothing" not in verdict.finding.en


def test_an_attribute_that_hides_a_method_is_pointed_at(judged):
    verdict = last(
        judged(box_check("b.size()"), BOX, changed(BOX, "self.tries = 0", "self.tries = self.size = 0"))
    )
    assert verdict.location.line == 3
    assert "hides the method" in verdict.location.remark.en
    assert verdict.evidence[0].trace_table[-1].place.line == 3


def test_a_game_that_goes_on_is_told_so_at_its_loop_without_review(judged):
    source = changed(DOORS, "> 0:", "!= 0:\n    print('Alive' if lives > 0 else 'Dead by now')")
    judgement = judged(DOORS_CHECK, DOORS, source)
    assert 'should have ended, but the program asked "Door?" again' in last(judgement).finding.en
    assert last(judgement).location.source == "while lives != 0:"
    assert judgement.review == ()


def test_an_ending_in_other_words_still_goes_to_review(judged):
    judgement = judged(DOORS_CHECK, DOORS, changed(DOORS, '"Game over")', '"You lose")\ninput("Again? ")'))
    assert last(judgement).diagnosis == "message-missing"
    assert [note.code for note in judgement.review] == ["unreadable-dialogue"]


def test_a_message_missing_in_mid_game_is_placed_after_the_input(judged):
    verdict = last(
        judged(DOORS_CHECK, DOORS, changed(DOORS, '    print("Lives', '    lives < 3 or print("Lives'))
    )
    assert verdict.diagnosis == "message-missing"
    assert verdict.location.line == 3


@pytest.mark.slow
def test_missing_messages_are_listed_with_the_misworded_ones_where_they_were_due():
    shown = grader("check", EXAMPLES / "nim/davi", "--lang", "en").stdout
    menu = shown.partition("✗ Wording of the menu")[2].partition("✗")[0]
    assert "The message was due after this input." in menu
    assert "Placar" not in menu
    assert "Expected: **** Final do campeonato! ****" in shown


def test_the_second_failure_has_a_trace_table_for_after_an_appeal_and_the_third_none(judged):
    checks = "for n in 'abc':\n    a.compare_function(n, 'f', [n])"
    verdicts = judged(checks, "def f(n):\n    return n", "def f(n):\n    return 1").verdicts
    assert [bool(verdict.evidence[0].trace_table) for verdict in verdicts[1:]] == [True, True, False]


def table_of(judged, source):
    return (
        last(judged("a.compare_answers('p', [[1], [2]])", "print(input())", source)).evidence[0].trace_table
    )


def test_the_last_condition_of_a_script_is_true_or_false(judged):
    assert table_of(judged, "n = input()\nif n == 1:\n    print(n)")[-1].remark.en == "false"


@pytest.mark.skipif(sys.version_info < (3, 11), reason="Python 3.10 does not tell which part of a line ran")
@pytest.mark.parametrize("body", ["x = 0", "continue", "break", "len('')"])
def test_a_one_line_if_is_true_or_false(judged, body):
    source = f"input()\nfor n in (1, 2):\n    if n == 2: {body}\n    x = 0\nif n == 1: x = 1"
    remarks = [step.remark.en for step in table_of(judged, source) if "if" in step.place.source]
    assert remarks == ["false", "true", "false"]


def test_a_trace_table_shows_nothing_of_a_library_s_insides(judged):
    source = "import fractions, random\nhalf, dice = fractions.Fraction(1, 2), random.Random(input())"
    assert table_of(judged, source)[-1].variables == ("half = Fraction(1, 2)", "dice = <Random>")


def test_a_trace_table_shows_no_variable_that_python_set(judged):
    source = '"""Mine."""\nif __name__ == "__main__":\n    n = input()'
    assert table_of(judged, source)[-1].variables == ("n = '1'",)


def test_after_a_gap_only_what_changed_is_lit(judged):
    steps = table_of(judged, "key = input()\nfor n in range(99):\n    m = n")
    assert steps[8].number > 9
    assert len(steps[8].variables) == 3
    assert len(steps[8].changed) == 1
