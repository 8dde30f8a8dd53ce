from dataclasses import replace
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from grader.core.results import CheckScore, Criterion, Rubric, Section, Verdict
from grader.core.texts import Text
from grader.marking.scoring import on_scale, score_of
from grader.reports.html.student import student_page
from grader.reports.terminal import Terminal
from tests.sample_results import RUN_INFO, WORDING, graded


def scaled(grade, run_info):
    score = score_of(grade.checks, run_info.rubric)
    return on_scale(replace(grade, score=score, max_score=run_info.rubric.max_score), run_info.rubric)


@given(
    st.lists(st.tuples(st.integers(1, 300), st.integers(0, 2)), min_size=1, max_size=12),
    st.sampled_from([1, 7, 10, 100]),
    st.sampled_from(["nearest", "up", "down"]),
)
def test_the_checks_add_up_to_full_marks_and_are_worth_the_same_to_everyone(checks, scale, rounding):
    marks = []
    for id, (tenths, halves) in enumerate(checks):
        criterion = Criterion(str(id), Text(), Decimal(tenths) / 10)
        marks.append(CheckScore(criterion, Verdict(str(id), "failed"), criterion.points * halves / 2))
    rubric = tuple(mark.criterion for mark in marks)
    run_info = replace(RUN_INFO, rubric=Rubric(rubric, Decimal(scale), rounding=rounding))
    grade = scaled(graded("Ana", checks=tuple(marks)), run_info)
    full = scaled(graded("Bia", rubric=rubric), run_info)
    assert full.shown == (scale, scale)
    assert [mark.shown[1] for mark in grade.checks] == [mark.shown[1] for mark in full.checks]
    assert abs(grade.shown[0] - grade.score) <= Decimal("0.02") * len(checks)
    assert (grade.rounding_told is None) == (grade.shown[0] == grade.score)
    for mark, (_, halves) in zip(grade.checks, checks, strict=True):
        assert halves != 0 or mark.shown[0] == 0
        assert halves != 1 or 0 < mark.shown[0] < mark.shown[1]
        assert halves != 2 or mark.shown[0] == mark.shown[1]


def test_the_page_and_the_terminal_use_the_marks_units_and_tell_of_rounding():
    run_info = replace(RUN_INFO, rubric=replace(RUN_INFO.rubric, max_score=Decimal(100), round_to=Decimal(5)))
    grade = scaled(graded("Ana", WORDING), run_info)
    page, printed = student_page(grade, {}, run_info), Terminal(run_info).feedback(grade)
    assert ">0 de 3<" in page and " 0/3 " in printed
    for text in page, " ".join(printed.split()):
        assert "somam 97. A nota vem da soma exata, arredondada para 95." in text


def test_an_exercise_is_within_a_hundredth_of_its_share_however_many_checks_it_has():
    rubric = tuple(Criterion(f"{id}.{n}", Text(), Decimal(1), section=id) for id in "abc" for n in range(9))
    run_info = replace(RUN_INFO, rubric=Rubric(rubric, Decimal(100)))
    grade = scaled(graded("Ana", rubric=rubric), run_info)
    worths = [str(grade.part(Section(id, Text(), "")).shown[1]) for id in "abc"]
    assert worths == ["33.34", "33.33", "33.33"]
