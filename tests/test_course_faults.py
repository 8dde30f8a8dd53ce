"""A first-year course's exercises that a grader can easily get wrong. The right results are model-labelled."""

import shutil

import pytest

from grader.core.settings import Settings
from grader.grading.problem_set import ProblemSet
from grader.grading.single import check_handin
from grader.intake import single_handin
from tests.programs import ROOT, changed

ANSWERS = ("compare_dialogue", "compare_answers")
RECURSION = (
    "@t.check(",
    't.require_recursion("r", "soma_lista", points=5)\n@t.check(',
    "5, needs",
    "0, needs",
)


def graded(tmp_path, case, *edits):
    shutil.copytree(ROOT / "tests/faults/course" / case, tmp_path / case)
    checks = tmp_path / case / "assignment/assignment.py"
    checks.write_text(changed(checks.read_text(encoding="utf-8"), *edits), encoding="utf-8")
    with ProblemSet(Settings(str(checks.parent))) as problem_set:
        handins = [single_handin(work, problem_set.wanted) for work in (tmp_path / case / "class").iterdir()]
        return {handin.id: check_handin(problem_set, handin)[0] for handin in handins}


@pytest.mark.parametrize(
    ("case", "edits", "scores"),
    [
        ("own-prompt", (), {"paridade_own_prompt": 0, "paridade_prints_both": 0}),
        ("own-prompt", ANSWERS, {"paridade_own_prompt": 10, "paridade_prints_both": 0}),
        ("number-format", ANSWERS, {"bhaskara_two_decimals": 10}),
        ("drawing", (), {"cheio_blank_lines": 10}),
        ("drawing", ANSWERS, {"cheio_blank_lines": 0}),
        ("float-noise", ANSWERS, {"right_adds_tax": 10, "right_other_order": 10, "wrong_no_tax": 0}),
        ("stray-none", (), {"right": 10, "wrong_bare_none": 10, "wrong_second_fare": 0}),
        ("stray-none", ANSWERS, {"right": 10, "wrong_bare_none": 10, "wrong_second_fare": 0}),
        (
            "state-between-calls",
            ("points=10", "points=10, repeatable=True"),
            {"right": 10, "right_tries_it_first": 10, "wrong_global_list": 0, "wrong_mutable_default": 0},
        ),
        ("dict-order", (), {"right": 10, "wrong_unsorted": 10}),
        ("dict-order", ("points=10", "points=10, ordered=True"), {"right": 10, "wrong_unsorted": 0}),
        ("prints-and-returns", (), {"imprime_matriz_returns": 10}),
        ("recursive-helper", RECURSION, {"soma_lista_helper": 10}),
    ],
)
def test_each_program_gets_its_mark(tmp_path, case, edits, scores):
    assert {name: grade.score for name, grade in graded(tmp_path, case, *edits).items()} == scores


@pytest.mark.parametrize(
    ("case", "notes"),
    [
        ("stray-none", {"wrong_bare_none": ["prints-none"]}),
        (
            "state-between-calls",
            {"wrong_global_list": ["keeps-state"], "wrong_mutable_default": ["keeps-state"]},
        ),
    ],
)
def test_advice_costs_nothing(tmp_path, case, notes):
    advised = {name: grade for name, grade in graded(tmp_path, case).items() if grade.notes}
    assert {name: [note.code for note in grade.notes] for name, grade in advised.items()} == notes
    assert {grade.score for grade in advised.values()} == {10}


@pytest.mark.parametrize("edits", [(), ANSWERS])
def test_a_program_that_draws_otherwise_goes_to_review_with_that_reason(tmp_path, edits):
    lost = [grade for grade in graded(tmp_path, "random-another-way", *edits).values() if not grade.score]
    assert lost and all("random-draw" in [note.code for note in grade.review] for grade in lost)


def test_thirds_add_up(tmp_path):
    grades = graded(tmp_path, "fractional-points")
    assert [str(grades["right"].score), str(grades["right"].max_score)] == ["3", "3"]
    assert str(grades["three_tenths"].score) == "0.3"


def test_a_path_without_a_return_is_named_and_its_zero_is_no_doubt(tmp_path):
    (grade,) = graded(tmp_path, "one-path").values()
    assert (grade.score, grade.first_to_fix.verdict.diagnosis, grade.review) == (0, "path-without-return", ())


def test_a_zero_for_wording_alone_is_a_doubt(tmp_path):
    assert [note.code for note in graded(tmp_path, "own-prompt")["paridade_own_prompt"].review] == ["zero"]
