"""The downloads and worksheets in tests/moodle-4.3 were served by a real Moodle, for invented people."""

import html
import re
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest

from grader.core.deadline import read_deadline
from grader.core.results import Results, SentMark, Work
from grader.intake import Wanted, find_handins, open_handin
from grader.lms import feedback_zip, filled_sheet, plan_upload
from grader.lms.moodle import upload_steps
from grader.marking.enrolment import enrol
from grader.marking.lateness import with_own_dues
from tests.importers import moodle_feedback, moodle_worksheet
from tests.marking.records import decided, mark_with, read_sheet
from tests.programs import ROOT, grader, results_in
from tests.sample_results import RUN_INFO

SERVED, SHEET = ROOT / "tests/moodle-4.3", "worksheet-from-moodle.csv"
WANTED = Wanted(("jogo_nim.py",), ("partida",), 100_000)
RULE = {
    "due": datetime(2026, 12, 10, 23, 59),
    "time_zone": "America/Sao_Paulo",
    "penalty": "10%",
    "per": "day",
}
NUMBERS = [str(number) for number in range(200)]
JOAO, LIA, EDU, OLGA, LUCA, RUI, TOM = "6", "7", "5", "4", "2", "13", "14"


class Uploaded:
    """Everything but the checks: each program found gets full marks."""

    def __init__(self, name, sheet=None, **rule):
        deadline = read_deadline(RULE | rule)
        self.sheet, self.warning = with_own_dues(read_sheet(sheet or SERVED / name / SHEET), deadline)
        handins = find_handins(SERVED / name / "download.zip", WANTED).handins
        self.enrolments = enrol([Work(one.id, one.name, one.origin) for one in handins], (), self.sheet)
        rubric = replace(RUN_INFO.rubric, deadline=deadline)
        decisions = decided({}, rubric, self.enrolments)
        self.marks = {one.person.number: mark_with(decisions, one.id, rubric) for one in self.enrolments}
        results = Results(RUN_INFO, tuple(self.marks.values()))
        self.plan = plan_upload(results.marks, self.sheet, {}, [one.id for one in self.enrolments])
        filled = filled_sheet(self.sheet, results, self.plan.rows).encode()
        self.rows = moodle_worksheet(filled, NUMBERS, self.sheet.maximum, self.sheet.language)
        self.pages = moodle_feedback(
            feedback_zip(self.sheet, lambda mark: b"page", results, self.plan.pages), NUMBERS
        )


@pytest.fixture(scope="module")
def individual():
    return Uploaded("individual")


def edited(tmp_path, old, new):
    text = (SERVED / "individual" / SHEET).read_text(encoding="utf-8")
    assert old in text
    (tmp_path / SHEET).write_text(text.replace(old, new), encoding="utf-8")
    return tmp_path / SHEET


def test_whoever_handed_in_and_was_not_downloaded_is_in_neither_file():
    selected = Uploaded("selected-only")
    assert set(selected.rows) == set()  # the sheet already has her mark
    assert set(selected.pages) == {LIA}


def test_an_extension_and_a_personal_due_date_win(individual):
    assert [individual.rows[number][0] for number in (EDU, OLGA, LIA)] == [100, 100, 80]
    assert all("prorrogado (15/12/2026 23:59)" in individual.rows[number][1] for number in (EDU, OLGA))
    assert individual.warning is None


def test_the_settings_hold_for_the_class_with_a_warning():
    earlier = Uploaded("individual", due=datetime(2026, 12, 9, 23, 59))
    assert [earlier.rows[number][0] for number in (JOAO, EDU, OLGA)] == [90, 100, 100]
    assert "10 December 2026, 11:59 PM” in Moodle and 2026-12-09 23:59" in earlier.warning.en
    assert Uploaded("individual", due=datetime(2026, 12, 16)).rows[LIA][0] == 100
    assert "who is late (1): Lia" in Uploaded("pt-br-partial-langpack", due=datetime(2026, 12, 16)).warning.en


@pytest.mark.parametrize(
    ("stated", "mark", "doubts"),
    [
        ("Prorrogação concedida até: sexta-feira, 11 dez. 2026, 23:59 - Avaliado", 90, []),
        ("Extension granted until: 12/11/2026 23:59", 100, ["late-unknown"]),
    ],
)
def test_an_extension_may_be_missed_or_unclear(tmp_path, stated, mark, doubts):
    sheet = edited(tmp_path, "Extension granted until: Tuesday, 15 December 2026, 11:59 PM", stated)
    done = Uploaded("individual", sheet)
    assert (done.rows[EDU][0], [note.code for note in done.marks[EDU].review]) == (mark, doubts)


def test_the_teachers_text_survives_as_html(individual):
    shown = html.unescape(re.sub("<.*?>", "", individual.rows[JOAO][1]))
    assert 'Use if n<m and m>0: aqui, e print("a\\n").' in shown
    assert [id for id, _ in individual.plan.listed["commented"]] == ["João Conceição_6"]


def test_a_locked_grade_and_a_reopened_submission_are_told_nothing(individual):
    assert not {LUCA, RUI} & {*individual.rows, *individual.pages}
    assert [id for id, _ in individual.plan.listed["locked"]] == ["Luca Travado_2"]
    assert [note.code for note in individual.marks[RUI].review] == ["reopened"]


def test_pasted_code_is_the_program_and_an_empty_text_is_nothing():
    handins = find_handins(SERVED / "individual/download.zip", WANTED).handins
    found = {handin.origin.number: open_handin(handin, WANTED) for handin in handins}
    assert (found[TOM].entry.text, [note.code for note in found[TOM].notes]) == ('print("oi")\n', ["pasted"])
    assert (found[LIA].found_as, found[LIA].notes, found[LIA].review) == ("jogo_nim.py", (), ())


@pytest.mark.parametrize("name", ["group", "blind", "workflow", "separate-groups", "pt-br-partial-langpack"])
def test_everyone_who_handed_in_gets_a_mark(name):
    done = Uploaded(name)
    for enrolment in done.enrolments:
        assert (enrolment.person.number in done.rows) == (enrolment.person.submitted != ""), enrolment
    assert done.warning is None


def test_groups_are_found_under_the_names_that_moodle_gives_their_folders():
    works = {
        enrolment.person.team: enrolment.work and enrolment.work.id
        for enrolment in Uploaded("group").enrolments
    }
    assert (works["Ana & João: T2/B"], works["D'Ávila_2"]) == ("Ana amp; João T2B_14", "DÁvila 2_15")


def test_the_steps_always_ask_for_the_option():
    step = upload_steps(read_sheet(SERVED / "pt-br-partial-langpack" / SHEET))[0]
    assert "Marque sempre “Permitir a atualização" in step.pt


@pytest.mark.parametrize("maximum", ["1.0000E+02", '"1,00E+02"', "1e2"])
def test_a_maximum_in_scientific_notation(tmp_path, maximum):
    assert str(read_sheet(edited(tmp_path, "100.00", maximum)).maximum) in ("100", "100.00")


def test_a_mark_typed_back_to_an_older_one_is_a_persons():
    done = Uploaded("selected-only")

    def planned(*history):
        sent = {f"moodle:{LIA}": [SentMark(Decimal(mark), "") for mark in history]}
        return plan_upload([replace(done.marks[LIA], score=Decimal(9))], done.sheet, sent)

    assert planned(80, 90).rows
    assert not planned(90).rows
    assert [sent.mark for sent in planned(70, 80).sent[f"moodle:{LIA}"]] == [80, 90]


def test_a_sheet_from_before_the_last_upload_is_pointed_out(individual):
    assert "unseen" not in individual.plan.listed
    assert "unseen" in plan_upload([individual.marks[LIA]], individual.sheet, individual.plan.sent).listed


@pytest.mark.slow
def test_the_whole_class_and_then_one_student(tmp_path):
    def grade(name):
        served = SERVED / name
        config = SERVED / "individual/grader.toml"
        done = grader(
            "grade", served / "download.zip", "--worksheet", served / SHEET, "--config", config, cwd=tmp_path
        )
        assert done.returncode == 0, done.stderr
        scores = {id: row["score"] for id, row in results_in(tmp_path / "report").items()}
        others = [page for page in (tmp_path / "report/students").iterdir() if "atrasada" not in page.name]
        return scores, {page.name: page.read_bytes() for page in others}

    scores, pages = grade("individual")
    assert [scores[id] for id in ("Edu Prorrogado_5", "Olga Sobreposta_4", "Lia Atrasada_7")] == [10, 10, 8]
    assert grade("selected-only") == (scores, pages)
