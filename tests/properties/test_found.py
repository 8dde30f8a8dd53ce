"""Inputs that once broke the grader."""

import zipfile

import pytest

from grader.core.errors import InputError
from grader.core.settings import read_settings
from grader.intake import open_handin, single_handin
from grader.runner.child.wire import encode
from grader.runner.values import decode
from tests.intake.handing import PROGRAM, WANTED
from tests.marking.records import read_roster
from tests.programs import REFERENCE, changed, grader, not_passed, submission

LONG = "a" * 300


def test_a_huge_number_keeps_its_value_and_can_be_printed():
    value = decode(encode([10**5000]))
    assert value == [10**5000]
    assert (repr(value), f"{value[0]}") == ("[<int, 16610 bits>]", "<int, 16610 bits>")


def test_a_move_of_five_thousand_digits_fails_like_any_wrong_move(judge):
    def failed(move):
        source = changed(
            REFERENCE, "    return leia_inteiro(pergunta, 1, min", "    leia_inteiro(pergunta, 1, min"
        )
        source = changed(source, 'Tente de novo.")\n', f'Tente de novo.")\n    return {move}\n')
        return set(not_passed(judge().judge(submission(source), only=["user.valid"])))

    assert failed("10**5000") == failed("1000") == {"user.valid"}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("0x" + "f" * 5000, "more than 1000 digits"),
        ("1e-999999", "more than 1000 digits"),
        ("{" + "a." * 900 + "a = 1}", "nested too deeply"),
    ],
    ids=["huge", "tiny", "deep"],
)
def test_a_setting_that_cannot_be_printed_is_refused(tmp_path, value, cause):
    path = tmp_path / "grader.toml"
    path.write_text(f"scale = {value}\n")
    with pytest.raises(InputError, match=cause):
        read_settings(path)


@pytest.mark.parametrize(
    "name", ["1" * 60_000, "a " * 30_000 + "a", "@" * 60_000 + " x"], ids=["1", "a", "@"]
)
def test_a_long_line_in_a_bare_roster_is_one_person(tmp_path, name):
    path = tmp_path / "roster.csv"
    path.write_text(f"Ana\n{name}\n")
    assert [person.name for person in read_roster(path)] == ["Ana", name]


def test_a_folder_with_the_name_of_a_damaged_archive_beside_it_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("ep.zip", "damaged")
        archive.writestr("ep.zip/jogo_nim.py", PROGRAM)
    assert open_handin(single_handin(tmp_path, WANTED), WANTED).entry.text == PROGRAM


def test_a_folder_with_the_name_of_a_sound_archive_beside_it_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("ep.zip", b"PK\x05\x06" + bytes(18))  # an empty zip
        archive.writestr("ep.zip/jogo_nim.py", PROGRAM)
    assert open_handin(single_handin(tmp_path, WANTED), WANTED).entry.text == PROGRAM


def test_forty_folders_named_like_archives_are_only_folders(tmp_path):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("ep.zip/" * 40 + "jogo_nim.py", PROGRAM)
    assert open_handin(single_handin(tmp_path, WANTED), WANTED).entry.text == PROGRAM


@pytest.mark.parametrize(
    "args",
    [
        ["check", LONG],
        ["check", f"{LONG}.zip/a.py"],
        ["replay", LONG, "match.play"],
        ["play", "-a", LONG],
        ["play"],
    ],
    ids=["file", "archive", "replay", "flag", "setting"],
)
def test_a_name_too_long_for_the_disk_is_bad_input(tmp_path, args):
    if args == ["play"]:
        (tmp_path / "grader.toml").write_text(f'assignment = "{LONG}"')
    done = grader(*args, cwd=tmp_path)
    assert (done.returncode, LONG in done.stderr, "Traceback" in done.stderr) == (2, True, False)
