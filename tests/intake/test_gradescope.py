import subprocess
import sys

import pytest

from grader.core.errors import InputError
from grader.core.results import Origin, Person
from grader.intake import find_handins, open_handin
from grader.intake.layouts import gradescope
from tests.intake.handing import PROGRAM, WANTED, write, zipped

ANA = "  - :name: Ana Lima\n    :sid: 00501\n    :email: ana@example.invalid\n"
RUI = "  - :name: Rui Sá\n    :sid:\n    :email: rui@example.invalid\n"


def submission(number, submitters, time="2026-03-02 21:05:00.861687000 Z"):
    return f"submission_{number}:\n  :submitters:\n{submitters}  :created_at: {time}\n  :score: 0.0\n"


def export(metadata, *numbers):
    return {"submission_metadata.yml": metadata} | {f"submission_{n}/nim.py": PROGRAM for n in numbers}


def handins(root, metadata, *numbers):
    return find_handins(write(root, export(metadata, *numbers)), WANTED).handins


def test_a_team_is_named_by_the_metadata(tmp_path):
    files = {
        f"assignment_7_export/{name}": text for name, text in export(submission(1, ANA + RUI), 1).items()
    }
    intake = find_handins(write(tmp_path, {"d.zip": zipped(files)}) / "d.zip", WANTED)
    (team,) = intake.handins
    assert team.members == (
        Person("Ana Lima", ("ana@example.invalid", "00501")),
        Person("Rui Sá", ("rui@example.invalid",)),
    )
    assert team.origin == Origin("gradescope", submitted="2026-03-02T21:05:00+00:00")
    assert open_handin(team, WANTED).entry.text == PROGRAM
    assert intake.ignored == ()


def test_a_resubmission_keeps_the_id(tmp_path):
    (first,) = handins(tmp_path / "monday", submission(1, ANA + RUI), 1)
    (second,) = handins(tmp_path / "friday", submission(2, RUI + ANA), 2)
    assert first.id == second.id


def test_attempts_are_ordered_by_their_moment_whatever_the_offset(tmp_path):
    metadata = submission(1, ANA, "2026-03-02 20:00:00 -08:00") + submission(2, ANA, "2026-03-02 23:00:00 Z")
    found = handins(tmp_path, metadata, 1, 2)
    assert [handin.parts[0].place.name for handin in found] == ["submission_2", "submission_1"]


@pytest.mark.parametrize(
    "between",
    ["...\n", "...\r\n---\r\n", "  :results: !ruby/hash:Results\n    output: |\n      def partida():\n"],
)
def test_what_else_an_export_holds_is_passed_over(tmp_path, between):
    found = handins(tmp_path, "---\n" + submission(1, ANA) + between + submission(2, RUI), 1, 2)
    assert [handin.name for handin in found] == ["Ana Lima", "Rui Sá"]


def test_a_folder_with_no_submitter_is_graded_under_its_own_name(tmp_path):
    found = handins(tmp_path, submission(1, ANA) + submission(2, ""), 1, 2, 3)
    assert [handin.name for handin in found] == ["Ana Lima", "submission_2", "submission_3"]


def test_an_alias_gives_what_its_anchor_holds(tmp_path):
    metadata = submission(1, ANA, "&1 2026-03-02 21:05:00 Z") + submission(2, RUI, "*1")
    _, rui = handins(tmp_path, metadata, 1, 2)
    assert rui.origin.submitted == "2026-03-02T21:05:00+00:00"


def test_a_tag_runs_no_code(tmp_path):
    tag = f"  :results: !!python/object/apply:os.mkdir ['{tmp_path}/made']\n"
    handins(tmp_path, submission(1, ANA) + tag, 1)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ("submission_1:\n  :score: 1\n :results: 2\n", "damaged at line 3"),
        ("", "names no submitters"),
        ("submission_1: [1, 2]", "names no submitters"),
        ("- " * 100_000, "damaged|names no submitters"),
    ],
    ids=["indentation", "empty", "other shape", "deep"],
)
def test_unusable_metadata_gets_one_sentence(tmp_path, metadata, cause):
    with pytest.raises(InputError, match=cause):
        handins(tmp_path, metadata, 1)


def test_metadata_has_a_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(gradescope, "MOST_METADATA_BYTES", 50)
    with pytest.raises(InputError, match="over the limit of 50 bytes"):
        handins(tmp_path, submission(1, ANA), 1)


def test_other_layouts_need_no_yaml(tmp_path):
    write(tmp_path, {"ana/nim.py": PROGRAM})
    script = (
        "import pathlib, sys; sys.modules['yaml'] = None; from grader.intake import Wanted, find_handins; "
        "print(find_handins(pathlib.Path(sys.argv[1]), Wanted(('nim.py',), (), 1000)).handins[0].id)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout == "ana\n", done.stderr
