"""What the class page tells a teacher, from the roster and the verdicts."""

import re
from dataclasses import replace
from decimal import Decimal
from html import unescape

from grader.core.results import (
    Answer,
    Answers,
    Judgement,
    Note,
    Person,
    Results,
    Rubric,
    Section,
    Submission,
    Verdict,
)
from grader.core.results.people import Sheet
from grader.core.texts import OwnCatalogue, Text
from grader.marking.enrolment import enrol
from grader.marking.scoring import doubts
from grader.marking.sections import whole_mark
from grader.reports.html import class_list, figures
from grader.reports.html.overview import class_page
from tests.marking.records import read_roster
from tests.sample_results import BLOCKED, CRASH, RUBRIC, RUN_INFO, SOURCE, WORDING, graded

SYNTAX = Verdict("file.compiles", "failed", Text(en="SyntaxError"), evidence=CRASH.evidence, is_doubtful=True)
WAITING = [Verdict(check.id, "blocked", blocked_by=SYNTAX.id, is_doubtful=True) for check in RUBRIC[1:]]


SECTIONS = (Section("a", Text(en="Stairs"), "a.py"), Section("b", Text(en="Median"), "b.py"))
LIST = Rubric(
    tuple(replace(RUBRIC[2], id=f"{one.id}.{CRASH.id}", section=one.id) for one in SECTIONS),
    Decimal("4.4"),
    sections=SECTIONS,
)
PASSED = Verdict(CRASH.id, "passed")


def of_a_list(name, *verdicts):
    answers = {
        one.id: Answer(Submission(SOURCE), Judgement((verdict,)))
        for one, verdict in zip(SECTIONS, verdicts, strict=True)
    }
    return whole_mark(name, name, Answers(answers), LIST)


def section(id, *grades, rubric=RUN_INFO.rubric):
    page = class_page(Results(replace(RUN_INFO, language="en", rubric=rubric), grades))
    inside = re.search(f'<section id="{id}">(.*?)</section>', page, re.S)[1]
    return unescape(" ".join(re.sub("<[^>]*>", " ", inside).split()))


def refused(name, code, file):
    note = Note(
        code, OwnCatalogue("intake")(code, file=file, wanted="media.py", language="Python", editor="IDLE")
    )
    return graded(name, Verdict(SYNTAX.id, "failed", None, code, note.text), review=(note, note))


def test_only_namesakes_get_more_than_a_name():
    grades = [
        graded("José Sá", id="a", person=Person("José Sá", ("js@x.br", "1"))),
        graded("JOSE  SA", id="b"),
        graded("Ana", id="c", person=Person("Ana", ("ana@x.br",))),
    ]
    assert class_list.names(grades) == {"a": "José Sá (js@x.br)", "b": "JOSE  SA (b)", "c": "Ana"}


def test_columns_that_split_the_class_are_filters_even_with_a_platforms_sheet(tmp_path):
    rows = "nome;Turma;Fone;Ano\nAna;A;5551;1\nBia;a;5552;1\nEva;B;5553;1\nRui;;5554;1\n"
    (tmp_path / "r.csv").write_text(rows, encoding="utf-8")
    sheet = Sheet("moodle", (), ((1, Person("Ana", number="7")),), 0)
    for enrolments in (enrol([], read_roster(tmp_path / "r.csv"), given) for given in (None, sheet)):
        grades = tuple(graded(enrolment.name, person=enrolment.person) for enrolment in enrolments)
        assert class_list.groupings(grades) == [class_list.Grouping("Turma", ["A", "A", "B", ""])]
        assert "5552" not in class_page(Results(RUN_INFO, grades))


def test_a_reason_says_what_happened():
    (note,) = doubts(graded("Ana", SYNTAX, *WAITING).checks, Decimal(0))
    assert note.code == "much-blocked"
    assert note.text.en == "An error on line 3 keeps the program from running. Checks left unjudged: 4."
    (note,) = doubts(graded("Ana", replace(CRASH, is_doubtful=True), BLOCKED).checks, Decimal(0))
    assert note.code == "zero" and note.text.en.startswith(CRASH.finding.en)


def test_a_reason_tells_nothing_of_a_hidden_check():
    rubric = (replace(RUBRIC[0], hidden=True), *RUBRIC[1:])
    (note,) = doubts(graded("Ana", SYNTAX, *WAITING, rubric=rubric).checks, Decimal(0))
    assert note.text.en.startswith("A hidden check did not pass.")


def test_a_reason_is_given_once_and_without_advice_to_the_student():
    pdf = refused("Ana", "pdf-file", "ep. 1.py")
    assert section("review", pdf).endswith("10 ep. 1.py is a PDF, not a Python program.")
    empty = Note("empty-file", OwnCatalogue("intake")("empty-file", file="ep.py"))
    zero = Note("zero", Text(en="There is no function."))
    assert section("review", graded("Eva", notes=(empty,), review=(zero,))).endswith("10 ep.py is empty.")
    notes = Note("answer-unread", Text(en="Unread.")), Note("zero", Text(en="Unread. It is zero."))
    assert section("review", graded("Bia", review=notes)).endswith("10 Unread. It is zero.")


def test_a_failed_import_stands_alone_only_if_nothing_else_stopped_the_program():
    notes = Note("import-failed", Text(en="No numpy.")), Note("zero", Text(en="It is zero."))
    stop = replace(CRASH, diagnosis="missing-module", is_doubtful=True)
    assert section("review", graded("Ana", stop, review=notes)).endswith("No numpy.")
    other = replace(WORDING, is_doubtful=True)
    assert section("review", graded("Ana", stop, other, review=notes)).endswith("No numpy. It is zero.")


def test_causes_are_ordered_by_count_even_if_only_advice():
    tip = replace(WORDING, status="advice")
    found = figures.causes([graded("Ana", CRASH, tip), graded("Bia", tip)])
    assert [cause.name for cause in found] == ["missing-accent", "divides-by-zero"]


def test_a_cause_shows_no_single_students_text():
    own = [graded(name, replace(CRASH, explanation=Text(en=f"{name}.txt"))) for name in ("Eva", "Rui")]
    cards = section("causes", refused("Ana", "picture", "a.py"), refused("Bia", "pdf-file", "b.pdf"), *own)
    assert not re.search(r"\b(a\.py|b\.pdf|\w+\.txt)", cards)
    assert "An empty list is handled Eva , Rui" in cards and "says why. Ana , Bia" in cards


def test_each_exercise_has_its_own_card_for_a_cause():
    grades = of_a_list("Ana", CRASH, PASSED), of_a_list("Bia", CRASH, CRASH)
    stairs, median, _ = section("causes", *grades, rubric=LIST).split("See in the table")
    assert re.search("2 students .* Stairs", stairs)
    assert re.search("1 student .* Median", median)


def test_a_card_shows_the_line_and_the_finding_that_its_explanation_is_about():
    odd = replace(CRASH, finding=Text(en="Another thing."), explanation=Text(en="Another reason."))
    card = section("causes", graded("Ana", odd), graded("Bia", CRASH), graded("Eva", CRASH))
    example = f"in Bia's program: {CRASH.finding.en} media.py, line 3 return sum(notas) / len(notas)"
    assert f"{example} {CRASH.explanation.en}" in card


def test_a_zero_in_one_exercise_is_not_called_the_mark():
    entry = section("review", of_a_list("Ana", PASSED, replace(CRASH, is_doubtful=True)), rubric=LIST)
    assert f"2.2 of 4.4 Median: {CRASH.finding.en} This exercise earned no points" in entry
