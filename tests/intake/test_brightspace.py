import pytest

from grader.core.errors import InputError
from grader.core.results import Origin, Person
from grader.intake import find_handins, open_handin
from tests.intake.handing import HALF, PROGRAM, WANTED, write

ANA = "12345-67890 - Ana Lima - "


def handins(root, files):
    return find_handins(write(root, files), WANTED).handins


@pytest.mark.parametrize("joint", ["/", " - "])
def test_each_time_is_an_attempt_and_the_oldest_comes_first(tmp_path, joint):
    files = {
        f"{ANA}Apr 1, 2026 1005 AM{joint}nim.py": "import regras",
        f"{ANA}Apr 1, 2026 1005 AM{joint}regras.py": PROGRAM,
        f"{ANA}Mar 2, 2026 905 PM{joint}nim.py": HALF,
    }
    first, last = handins(tmp_path, files)
    assert [first.id, last.id] == ["Ana Lima_12345"] * 2
    assert first.origin == Origin("brightspace", "12345", submitted="2026-03-02T21:05:00")
    assert first.members == (Person("Ana Lima"),)
    assert [source.name for source in open_handin(last, WANTED).sources] == ["nim.py", "regras.py"]


@pytest.mark.parametrize(
    ("stated", "submitted"),
    [
        ("Mar 2, 2026 1205 AM", "2026-03-02T00:05:00"),
        ("Mar 2, 2026 1205 PM", "2026-03-02T12:05:00"),
        ("Mar 2, 2026 105 PM", "2026-03-02T13:05:00"),
        ("Mar 2, 2026 9_05\u202fPM", "2026-03-02T21:05:00"),
        ("Mar 2, 2026 905 PM (1)", "2026-03-02T21:05:00"),
        ("02 March 2026 2105", "2026-03-02T21:05:00"),
        ("2 de  março de 2026 005", "2026-03-02T00:05:00"),
        ("2 de fev de 2026 2105", "2026-02-02T21:05:00"),
        ("2 maart 2026 2105", ""),
    ],
)
def test_the_time_is_read_as_the_teachers_language_writes_it(tmp_path, stated, submitted):
    (ana,) = handins(tmp_path, {f"{ANA}{stated}/nim.py": PROGRAM})
    assert ana.name == "Ana Lima"
    assert ana.origin.submitted == submitted


def test_attempts_that_cannot_be_put_in_order_stop_the_run(tmp_path):
    files = {f"{ANA}2 maart 2026 2105/nim.py": HALF, f"{ANA}1 april 2026 2105/nim.py": PROGRAM}
    with pytest.raises(InputError, match="2 maart 2026"):
        handins(tmp_path, files)


def test_the_index_is_neither_work_nor_reported(tmp_path):
    intake = find_handins(write(tmp_path, {f"{ANA}Mar 2, 2026 905 PM/nim.py": "", "index.html": ""}), WANTED)
    assert len(intake.handins) == 1
    assert intake.ignored == ()


def test_a_files_name_may_hold_the_separator_and_a_date(tmp_path):
    (ana,) = handins(tmp_path, {f"{ANA}Mar 2, 2026 905 PM - nim - Mar 1, 2026 800 AM - v2.py": PROGRAM})
    assert [part.shown for part in ana.parts] == ["nim - Mar 1, 2026 800 AM - v2.py"]


def test_namesakes_are_two_students(tmp_path):
    files = {f"{number}-67890 - Ana Lima - Mar 2, 2026 905 PM/nim.py": PROGRAM for number in (1, 2)}
    assert [handin.id for handin in handins(tmp_path, files)] == ["Ana Lima_1", "Ana Lima_2"]


def test_a_group_keeps_its_id_whoever_sends(tmp_path):
    files = {
        "77-67890 - Group 1 - Ana Lima - Mar 2, 2026 905 PM/nim.py": HALF,
        "77-67890 - Group 1 - Rui Sá - Mar 3, 2026 905 PM/nim.py": PROGRAM,
    }
    assert [handin.id for handin in handins(tmp_path, files)] == ["Group 1_77"] * 2
