"""`grader term`, on folders that were really graded."""

import re
import shutil

import openpyxl
import pytest

from tests.course.graded import rows_in, term
from tests.intake.handing import write
from tests.programs import ROOT, grader
from tests.term.course import NAMES, PROGRAMS, override

pytestmark = pytest.mark.slow


def scores(rows):
    return {name: [row[key] for key in ("score", "lista1", "lista2", "lista3")] for name, row in rows.items()}


def files_in(folder):
    return {file: file.read_bytes() for file in folder.glob("lista*/**/*") if file.is_file()}


def test_it_joins_the_weeks_and_changes_nothing(course):
    for assignment in course.glob("*/dobro"):
        shutil.rmtree(assignment)  # so no assignment is loaded
    before = files_in(course)
    said, rows = term(course)
    assert scores(rows) == {
        "Ana": ["10", "10", "10", "6"],
        "Bia": ["5.7", "5.4", "6", "0"],
        "Caio": ["0", "0", "0", "0"],
        "Davi": ["0", "0", "0", "0"],
    }
    assert rows["Ana"]["prova"] == ""
    assert rows["Bia"]["E-mail"] == "bsouza@example.edu"
    assert rows["Davi"]["Turma"] == "'=1+1"
    assert {row["provisional"] for row in rows.values()} == {"no"}
    assert "Students: 4 · assignments graded: 3 of 4" in said
    assert files_in(course) == before

    cells = list(openpyxl.load_workbook(course / "term/term.xlsx").active.values)
    assert cells[0][:5] == ("Student", "E-mail", "Turma", "Term", "lista1")
    assert cells[2][3] == 5.7
    assert cells[2][-1] == "lista3: not handed in, counts 0, dropped"


def test_every_link_on_the_page_leads_somewhere(course):
    grader("term", course.name, cwd=course.parent)
    page = (course / "term/index.html").read_text(encoding="utf-8")
    links = set(re.findall(r'href="([^"#]+)', page))
    assert len(links) == 10
    assert [link for link in links if not (course / "term" / link).is_file()] == []


def test_a_decision_counts_with_no_new_run(course):
    appeal = override("Bia Souza", 'check = "large"\nstatus = "passed"')
    write(
        course,
        {"lista1/overrides.toml": appeal, "lista1/overrides.rui.toml": override("Davi Melo", "mark = 3")},
    )
    _, rows = term(course)
    assert rows["Bia"]["lista1"] == "9"
    assert rows["Davi"]["lista1"] == "3"


def test_a_repair_that_has_not_been_run_is_no_zero(course):
    write(
        course,
        {"lista2/fix.py": PROGRAMS[10], "lista2/overrides.toml": override("bsouza", 'file = "fix.py"')},
    )
    _, rows = term(course)
    assert rows["Bia"]["lista2"] == ""
    assert rows["Bia"]["provisional"] == "yes"


def test_marks_by_hand_stay_provisional_and_edited_settings_say_so(course):
    with (course / "lista3/grader.toml").open("a") as file:
        file.write('[by_hand.style]\ntitle = "Style"\npoints = 2\n')
    said, rows = term(course)
    assert "lista3: files changed after it was graded (grader.toml)" in said
    assert rows["Davi"]["provisional"] == "yes"

    grader("grade", cwd=course / "lista3")
    _, rows = term(course)
    assert rows["Ana"]["lista3"] == "5"
    assert [name for name, row in rows.items() if row["provisional"] == "yes"] == ["Ana"]


def test_a_mark_typed_on_the_platform_for_an_absentee_is_no_zero(course):
    sheet = course / "lista1/sheet.csv"
    sheet.write_text(sheet.read_text().replace("No submission,,", "No submission,7.00,"))
    grader("grade", cwd=course / "lista1")
    _, rows = term(course)
    assert rows["Davi"]["lista1"] == ""
    assert rows["Davi"]["provisional"] == "yes"


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("report/grader.db", "not a database, but long enough to be taken for one", "is damaged"),
        ("report/grader.db", "", "its grader.db is missing"),
        ("overrides.toml", "[[override]\n", "is not valid TOML"),
    ],
)
def test_an_assignment_that_cannot_be_read_is_named_and_is_no_zero(course, file, content, cause):
    write(course / "lista2", {file: content})
    done = grader("term", cwd=course)
    assert done.returncode == 2
    assert cause in done.stdout
    assert rows_in(course)["Bia"]["lista2"] == ""
    assert rows_in(course)["Bia"]["provisional"] == "yes"


def test_an_assignment_in_no_group_is_shown_and_does_not_count(course):
    file = course / "course.toml"
    file.write_text(file.read_text().replace('"lista2"', '"lsita2"'))
    said, rows = term(course)
    assert "lista2 is in no group" in said
    assert rows["Bia"]["score"] == "5.4"
    assert rows["Bia"]["lista2"] == "6"


def test_an_edited_spreadsheet_is_set_aside_once(course):
    term(course)
    (course / "term/term.csv").write_text("my own notes")
    assert "term-edited.csv" in term(course)[0]
    assert (course / "term/term-edited.csv").read_text() == "my own notes"
    assert "term-edited" not in term(course, "--lang", "pt")[0]


def test_a_folder_that_is_no_course_is_refused(tmp_path):
    done = grader("term", cwd=tmp_path)
    assert done.returncode == 2
    assert "has no assignments" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_sample_course_shows_what_the_page_is_for(tmp_path):
    assert grader("new", "curso", "--sample-course", cwd=tmp_path).returncode == 0
    _, rows = term(tmp_path / "curso")
    page = (tmp_path / "curso/term/index.html").read_text(encoding="utf-8")

    def named(card):
        return re.findall(
            r'#student-\d+">(\w+)', re.search(rf'(?s)<section id="{card}".*?</section>', page)[0]
        )

    assert [named(card) for card in ("who", "missed", "fell", "below", "similar")] == [
        ["Lucas", "Lucas"],
        ["Diego"],
        ["Elisa"],
        ["Fábio"],
        ["Marina", "Otávio"],
    ]
    assert rows["Bruno"]["lista3"] == rows["Heitor"]["lista3"] == "10"
    assert not list((ROOT / "submissions_example/sample-course").glob("*/report"))


def test_decisions_are_not_lost_when_a_folder_that_was_graded_from_outside_is_renamed(course):
    write(course, {"lista2/overrides.toml": override("bsouza", "mark = 90")})
    grader("grade", cwd=course / "lista2")
    grader("grade", "-o", "lista2/report", cwd=course)
    (course / "lista2").rename(course / "prova")
    said, rows = term(course)
    assert "prova: it was graded with decisions that are no longer there" in said
    assert rows["Bia"]["prova"] == "9"


@pytest.mark.parametrize(
    ("source", "copy", "warning"),
    [
        ("lista2/report", "lista2/report-B", "lista2: only report is read"),
        ("lista2", "prova", "its folder is a copy of"),
        ("lista2/report", "report", "The course's own folder has a report"),
    ],
)
def test_a_stray_output_folder_is_named(course, source, copy, warning):
    shutil.copytree(course / source, course / copy)
    assert warning in term(course)[0]


def test_an_excused_assignment_is_left_out_and_a_roster_may_have_sections(course):
    roster = "Name,Groups\n" + "".join(f"{name},Turma A\n" for name in [*NAMES.values(), "Eva Luz"])
    write(course, {"turma.csv": roster})
    with (course / "course.toml").open("a") as file:
        file.write('[excused]\n"Bia Souza" = ["lista2", "lista3"]\nBea = ["lista1"]\n')
    said, rows = term(course)
    assert rows["Bia"]["score"] == "5.4"
    assert rows["Bia"]["Groups"] == "Turma A"
    assert "“Bea” is excused, but is not one person" in said
