"""Answers in words or units that cannot be read go to review, with a wording that can be settled once."""

import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import Exercise
from tests.programs import submission

PASSES, FAILS, REVIEW = "passes", "fails", "review, with no wording to settle"
LEAP = "Leap year", "Not a leap year"
YEARS = [2024, 2023, 1900, 2000]


def either(yes, no):
    return f"print(f{yes!r} if n % 4 == 0 and n != 1900 else f{no!r})"


def worded(yes, no):
    return tuple(zip(LEAP, (yes, no), strict=True))


def clock(text):
    return f"h, m = divmod(n, 60); print(f{text!r})"


def roots(none):
    return f"print(f'x = {{n ** .5}}' if n >= 0 else {none})"


# For each exercise: the numbers typed, the solution, and what comes of each program.
EXERCISES = {
    "leap": (
        YEARS,
        either(*LEAP),
        {
            either("Leap year? Yes", "Leap year? No"): PASSES,
            either("Leap year? No", "Leap year? Yes"): FAILS,
            either("366 days", "365 days"): worded("366 days", "365 days"),
            either("365 days", "366 days"): worded("365 days", "366 days"),
            "print('Got', n); " + either("{n}:   long", "{n}: short"): worded("#: long", "#: short"),
        },
    ),
    "clock": (
        [545, 130, 1439],
        clock("{h:02}:{m:02}"),
        {
            clock("{h}h{m:02}m"): PASSES,
            clock("{h} minutes and {m} hours"): FAILS,
            clock("{h} days and {m} seconds"): (("#:#", "# days and # seconds"),),
        },
    ),
    "more leaps": (
        YEARS,
        either(*LEAP),
        {
            either("1", "0"): worded("1", "0"),
            either("Y", "N"): worded("Y", "N"),
            either("✔", "✘"): worded("✔", "✘"),
            either("Leap year? Yep", "Leap year? Nope"): worded("Leap year? Yep", "Leap year? Nope"),
            either("Not common", "Common"): worded("Not common", "Common"),
            either("Leap year", "Common year"): worded("Leap year", "Common year"),
            either("Sorry, not a leap year", "Great, a leap year"): FAILS,
            either("Answer: no", "Answer: yes"): FAILS,
            either("Never a leap year", "Not a leap year"): FAILS,
            either("366 days", ""): FAILS,
            "print('long' if n % 4 == 0 else 'short')": FAILS,
            "print(n % 7)": FAILS,
            either("long", "short") + "; n == 1900 and 1 / 0": FAILS,
            either("long", "short") + "; input('Press Enter')": worded("long", "short"),
        },
    ),
    "days": (
        YEARS,
        either("366 days", "365 days"),
        {
            either("Leap", "Common"): (("365 days", "Common"), ("366 days", "Leap")),
            either("365", "366"): FAILS,
        },
    ),
    "root": (
        [4, 2, -1, -9],
        roots("'no real root'"),
        {
            roots("'complex'"): (("no real root", "complex"), ("x = #", "x = #")),
            roots("-99"): (("no real root", "-99"), ("x = #", "x = #")),
            roots("(-n) ** .5"): FAILS,
            roots("'complex'").replace(".5}", ".5:.1f}"): REVIEW,
            roots("'complex'").replace("** .5", "/ 2"): FAILS,
        },
    ),
    "hours": (
        [545, 61, 130, 1439],
        clock("{h} hours and {m} minutes"),
        {
            clock("{n} minutes is {h} hours and {m} minutes"): PASSES,
            clock("{m} min, {h} h"): PASSES,
            clock("Horas: {h} Minutos: {m}"): PASSES,
            clock("{n} minutos = {h}:{m:02}"): PASSES,
            clock("{h} min {m} h"): FAILS,
            clock("Minutos: {h}\nHoras: {m}"): FAILS,
            clock("Days: {h}, seconds: {m}"): (("# hours and # minutes", "Days: #, seconds: #"),),
            clock("{h} laps and {m} steps"): (("# hours and # minutes", "# laps and # steps"),),
        },
    ),
    "pay": (
        [10, 25, 40],
        "print(f'Pay per month: {n * 160}')",
        {"print(f'{n * 160} dollars')": PASSES},
    ),
    "paint": (
        [10, 25, 40],
        "print(f'{n * 3} litres')",
        {"print(f'{n * 3} altogether')": PASSES, "print(f'{n * 3} kg')": (("# litres", "# kg"),)},
    ),
    "degrees": (
        [30, 5, 100],
        "print(f'{n * 1.8 + 32} °F')",
        {
            "print(f'{n}ºC correspondem a {n * 1.8 + 32}ºF')": PASSES,
            "print(f'{n} C = {n * 1.8 + 32}')": PASSES,
            "print(f'São {n * 1.8 + 32} graus')": PASSES,
            "print(f'{n * 1.8 + 32} graus Celsius')": (("# °F", "# graus Celsius"),),
        },
    ),
}
QUICK = ("leap", "clock")


def outcome_of(judgement):
    verdict = judgement.verdicts[1]
    if verdict.status == "passed":
        return PASSES
    if [note.code for note in judgement.review] == ["answer-unread"]:
        return verdict.other_words or REVIEW
    return verdict.other_words or FAILS


def outcomes(folder, numbers, solution, programs, options=""):
    cases = [[number] for number in numbers]
    checks = (
        f"from grader import *\nt = Assignment('t', file='s.py')\nt.compare_answers('c', {cases}, {options})"
    )
    read = "n = int(input('Number: '))\n"
    (folder / "assignment.py").write_text(checks, encoding="utf-8")
    (folder / "s.py").write_text(read + solution, encoding="utf-8")
    with Exercise(Settings(str(folder))).judge as judge:
        judge.try_reference()
        return {source: outcome_of(judge.judge(submission(read + source, "s.py"))) for source in programs}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in EXERCISES]
)
def test_other_words_are_neither_a_silent_zero_nor_a_silent_pass(tmp_path, name):
    numbers, solution, wanted = EXERCISES[name]
    assert outcomes(tmp_path, numbers, solution, wanted) == wanted


def test_with_partial_credit_a_wording_is_offered_only_if_nothing_else_is_wrong(tmp_path):
    wanted = {
        either("long", "short"): worded("long", "short"),
        "n == 1900 and 1 / 0; " + either("long", "short"): REVIEW,
    }
    assert outcomes(tmp_path, YEARS, either(*LEAP), wanted, "partial=True") == wanted


@pytest.mark.parametrize(
    ("answer", "is_a_doubt"),
    [
        ("'the first' if a > b else 'the second'", True),
        ("'the first' if a > 10 else 'the second'", False),
        ("'the larger one'", False),
        ("min(a, b)", False),
    ],
)
def test_words_that_name_the_input_which_the_solution_prints_are_a_doubt(judge, tmp_path, answer, is_a_doubt):
    asks = "a, b = int(input()), int(input())\n"
    cases = "task.compare_answers('c', [[7, 12], [30, 8], [-6, -20], [19, 100]])"
    (tmp_path / "assignment.py").write_text(
        f"from grader import *\ntask = Assignment('a', file='s.py')\n{cases}"
    )
    (tmp_path / "s.py").write_text(asks + "print('Largest:', max(a, b))")
    judgement = judge(str(tmp_path)).judge(submission(f"{asks}print({answer})", "s.py"))
    assert judgement.verdicts[-1].status == "failed"
    assert bool(judgement.review) == is_a_doubt
