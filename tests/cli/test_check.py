import json
import os
import sys

import pexpect
import pytest

from tests.programs import EXAMPLES, ROOT, grader

PERFECT, FLAWED = EXAMPLES / "nim/ana", EXAMPLES / "nim/otavio/jogo_nim.py"


def test_full_marks_exit_0_though_there_is_advice():
    done = grader("check", PERFECT)
    assert done.returncode == 0
    assert "Nota: 10 de 10" in done.stdout
    assert "! user.not_a_number" in done.stdout


@pytest.mark.slow
def test_the_first_failure_says_what_was_typed_seen_and_expected():
    done = grader("check", EXAMPLES / "nim/larissa", "--lang", "en")
    assert done.returncode == 1
    for part in (
        "✗ text.menu",
        "Mark: 8.5 out of 10",
        "Fix this first",
        "Typed: ⟦1⟧",
        "│ ~~~~ NIM",
        "Expected: Bem-vindo",
    ):
        assert part in done.stdout
    assert "\x1b" not in done.stdout


def test_json_is_all_that_is_printed():
    done = grader("check", FLAWED, "--format", "json", "--min-score", "5")
    document = json.loads(done.stdout)
    assert (done.returncode, document["format"], document["assignment"]) == (0, 1, "nim")
    assert [row["state"] for row in document["submissions"]] == ["graded"]


def test_an_output_without_unicode_gets_plain_symbols():
    done = grader("check", PERFECT, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout.isascii()) == (0, True)
    assert "+ match.play" in done.stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_told_not_to(no_color, coloured):
    env = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    output = pexpect.run(f"{sys.executable} -m grader check {PERFECT}", env=env, cwd=ROOT, timeout=120)
    assert (b"Nota: 10" in output, b"\x1b[" in output) == (True, coloured)


def test_a_missing_file_is_explained_in_the_students_language(tmp_path):
    done = grader("check", "jogo_nim.py", cwd=tmp_path)
    assert (done.returncode, done.stderr.startswith("Não encontrei")) == (2, True)


@pytest.mark.slow
def test_the_replay_command_that_check_prints_shows_the_same_failure():
    checked = grader("check", FLAWED, "--lang", "en", "--seed", "7")
    (command,) = [line.split() for line in checked.stdout.splitlines() if line.startswith("  grader replay ")]
    replayed = grader(*command[1:])
    assert replayed.returncode == 1
    assert replayed.stdout.splitlines()[1] in checked.stdout


def test_replay_shows_every_dialogue_of_a_check_that_passed():
    done = grader("replay", PERFECT, "match.short")
    assert (done.returncode, done.stdout.count("Executado: partida()")) == (0, 4)


def test_replay_suggests_the_nearest_check():
    done = grader("replay", PERFECT, "match.paly")
    assert (done.returncode, "match.play" in done.stderr) == (2, True)


def test_an_error_breaks_between_words_on_a_terminal_and_stays_one_line_in_a_log():
    args = ["check", "x.py", "-a", "no-such-assignment"]
    logged = grader(*args).stderr
    shown = pexpect.run(
        f"{sys.executable} -m grader {' '.join(args)}",
        env={**os.environ, "COLUMNS": "60"},
        cwd=ROOT,
        timeout=120,
    ).decode()
    assert len(logged.splitlines()) == 1 and shown.split() == logged.split()
    assert max(map(len, shown.splitlines())) <= 60 < len(logged)
