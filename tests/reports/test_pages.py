import json
import pkgutil
import random
import re
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal
from html import unescape

import pytest

from grader.core.results import (
    Adjustment,
    Event,
    Evidence,
    Location,
    Note,
    Person,
    Results,
    SourceFile,
    Verdict,
)
from grader.core.texts import Text
from grader.reports.formats.json import render as results_json
from grader.reports.html.figures import distribution
from grader.reports.html.overview import class_page
from grader.reports.html.student import student_page
from grader.reports.spreadsheets import grades_csv
from tests.sample_results import (
    ADVICE,
    BLOCKED,
    CRASH,
    DOUBT,
    RUN_INFO,
    SOURCE,
    WORDING,
    graded,
    large_class,
    sample_class,
    unmarked,
)


def page_of(grade, sources=(SOURCE,), language="en"):
    return student_page(grade, {"": sources}, replace(RUN_INFO, language=language))


def part(page, name):
    return re.search(rf'<section id="{name}".*?</section>', page, re.DOTALL).group()


def text_of(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())


def test_checks_come_in_reading_order():
    page = page_of(graded("João", CRASH, BLOCKED, WORDING, ADVICE))
    found = {
        name: re.findall(r'id="check-([^"]+)"', part(page, name))
        for name in re.findall(r'<section id="(\w+)"', page)
    }
    assert list(found.items()) == [
        ("first", ["mean.empty", "script.run"]),
        ("failed", ["text.result"]),
        ("advice", ["input.text"]),
        ("passed", ["file.compiles", "mean.value"]),
        ("source", []),
    ]


def test_each_language_has_its_words_and_its_decimal_mark():
    assert "Mark 9.7 out of 10" in text_of(page_of(graded("Ana", WORDING)))
    assert "Nota 9,7 de 10" in text_of(page_of(graded("Ana", WORDING), language="pt"))
    pt, en = (
        json.loads(pkgutil.get_data("grader.core.texts", f"pages.{code}.json")) for code in ("pt", "en")
    )
    assert pt.keys() == en.keys()


def test_evidence_shows_keys_differences_and_the_line():
    page = page_of(graded("Ana", CRASH, WORDING))
    assert "Quantas notas? <kbd>2</kbd>\nNota: <kbd>7</kbd>\n" in page
    assert "M<mark>é</mark>dia: 8" in page and "<mark>␣</mark>" in page
    anchor = re.search(r'<a href="#([^"]+)">media.py, line 3</a>', page).group(1)
    assert text_of(
        re.search(rf'id="{anchor}" class="cited failed"><a .*?</a>(.*)', page).group(1)
    ).startswith("return sum(")


def test_every_check_appears_once_however_they_block_each_other():
    chance = random.Random(3)
    ids = [check.id for check in RUN_INFO.rubric.criteria]
    statuses = ["passed", "failed", "advice", "error", "blocked", "blocked", "blocked"]
    for _ in range(100):
        verdicts = [Verdict(i, chance.choice(statuses), blocked_by=chance.choice([*ids, None])) for i in ids]
        assert sorted(re.findall(r'id="check-([^"]+)"', page_of(graded("Ana", *verdicts)))) == sorted(ids)


def test_a_student_sees_nothing_meant_for_the_instructor():
    page = page_of(graded("Ana", CRASH, review=(DOUBT,), error="/home/teacher"))
    assert "set aside for your instructor" in page
    assert DOUBT.text.en not in page and "/home/teacher" not in page
    assert all(link.startswith("#") for link in re.findall(r'href="([^"]*)"', page))


@pytest.mark.parametrize("state", ["absent", "error"])
def test_a_missing_mark_is_not_a_zero(state):
    text = text_of(page_of(unmarked("Ana", state), ()))
    assert "No mark" in text and "out of" not in text and "Well done" not in text


def test_text_stays_text():
    nasty = "</script></pre><img src=x>\"'&amp;\x1b\u202e\udce0"
    text, note = Text(nasty, nasty), Note("code", Text(nasty, nasty))
    events = tuple(Event(kind, nasty) for kind in ("output", "typed", "grader", "gap"))
    evidence = (
        Evidence(nasty, events, "", nasty, Location(nasty, 1, nasty), text),
        Evidence(actual=nasty),
    )
    verdict = Verdict("mean.value", "failed", text, nasty, text, evidence=evidence)
    grade = graded(nasty, verdict, notes=(note,), review=(note,), path=nasty, hashes=((nasty, "0"),))
    results = Results(RUN_INFO, (grade, unmarked(nasty, "error", error=nasty)), ((nasty, note),))
    sources = [SourceFile(nasty, nasty, ""), SourceFile("long.py", nasty * 50, "")]
    for page in page_of(grade, sources), class_page(results):
        assert "<img" not in page and page.count("</script>") == page.count("<script")
        assert page.replace("\n", "").isprintable() and r"\x1b\u202e\xe0" in page


@pytest.mark.parametrize("unit", ["1,", "&", "\n", "1&" * 100 + "\n", " \n", "\U000e0001\n"], ids=range(6))
@pytest.mark.parametrize("length", [50_000, 262_144])
def test_a_page_stays_under_two_megabytes(unit, length):
    flood = ("&" * 500 + "\n") * 200
    run = Evidence(flood, (Event("output", flood), Event("typed", flood)), "", flood)
    rubric = large_class(0).run_info.rubric.criteria
    verdicts = [Verdict(c.id, "failed", Text(flood), "x", Text(flood), evidence=(run,) * 50) for c in rubric]
    source = SourceFile("a.py", unit * (length // len(unit)), "")
    page = page_of(graded("Ana", *verdicts, rubric=rubric), [source] * 3)
    assert len(page.encode()) < 2_000_000
    assert "Runs that did not fit" in page and 'id="f0-L1"' in page


def test_the_listing_keeps_every_line_in_its_place():
    chance = random.Random(5)
    tokens = ['"""', "'", "f'{", "}", "\n", "\n", "#", "<", "def ", "x", " ", "\\", "1"]
    for _ in range(100):
        text = "".join(chance.choices(tokens, k=40)) + "x"
        page = page_of(graded("Ana"), [SourceFile("a.py", text, "")])
        rows = re.findall(r'<span id="f0-L\d+">(.*)', page)
        assert [unescape(re.sub("<[^>]*>", "", row)) for row in rows] == [
            line.rstrip() for line in text.split("\n")
        ]


def test_class_figures_leave_out_students_without_a_mark():
    page = class_page(sample_class("en"))
    assert "Mean8.4 out of 10 Median9.7 out of 10 With full marks1 No mark2" in text_of(page)
    assert "result 2 of 3 An empty list is handled 1 of 3" in text_of(part(page, "most-failed"))
    assert re.search("2 students .*? An accent is missing. Érica Sá, João", text_of(part(page, "causes")))
    assert DOUBT.text.en in part(page, "review") and "the worker died" in part(page, "review")
    assert "leia-me.pdf It is not a program." in text_of(part(page, "ignored"))


def test_only_full_marks_reach_the_last_band():
    bands = distribution([Decimal(score) for score in ("0", "0.99", "1", "9.99", "10")], Decimal(10))
    assert {start: count for start, count in bands if count} == {0: 2, 1: 1, 9: 1, 10: 1}


@pytest.mark.parametrize("grades", [(), (unmarked("Ana", "absent"),)])
def test_a_class_without_marks(grades):
    assert "Nenhuma entrega recebeu nota." in class_page(Results(RUN_INFO, grades))


def test_the_class_page_needs_no_dialogue():
    def bare(verdict):
        return replace(verdict, evidence=tuple(replace(run, transcript=()) for run in verdict.evidence))

    full, stripped = graded("Ana", CRASH, WORDING), graded("Ana", bare(CRASH), bare(WORDING))
    assert class_page(Results(RUN_INFO, (full,))) == class_page(Results(RUN_INFO, (stripped,)))


def test_importing_loads_neither_jinja_nor_pygments():
    code = "import sys, grader.cli.check; print({'jinja2', 'pygments'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_adjustments_show_in_every_report():
    comment = "<b>" + "long " * 400 + "end"
    steps = (
        Adjustment("late", Text(en="A day late."), Decimal(10), Decimal(9)),
        Adjustment("comment", Text(en=comment)),
    )
    ana = graded("Ana", score=Decimal(9), adjustments=steps, person=Person("Ana", team="=Bia e Ana"))
    page = page_of(ana)
    assert "Mark 9 out of 10 Before adjustments: 10" in text_of(page) and "Bia" not in page
    assert f"from 10 to 9 A day late. Comment {comment}" in text_of(part(page, "adjustments"))
    assert "<code>abababababab</code>" in page

    untimed = graded("Rui", adjustments=(Adjustment("late", Text(en="No time.")),))
    given = graded("Eva", adjustments=(Adjustment("mark", Text(en="Oral."), None, Decimal(10)),))
    changes = (("ana", Text(en="Now late.")),)
    results = Results(replace(RUN_INFO, language="en"), (ana, untimed, given), changes=changes)
    overview = class_page(results)
    assert "Ana Now late." in text_of(part(overview, "changes"))
    assert ">Adjusted (2)<" in overview and ">Late (1)<" in overview and "=Bia e Ana" in overview
    data = json.loads("".join(results_json(results)))
    assert data["changes"] == [{"student": "ana", "message": "Now late."}]
    assert [row["score_before"] for row in data["submissions"]] == [10, 10, None]
    assert data["submissions"][0]["adjustments"][0]["after"] == 9
    header, row, *_ = grades_csv(results).splitlines()
    assert header.endswith(",score_before,team,keys")
    assert '"10","\'=Bia e Ana",' in row
