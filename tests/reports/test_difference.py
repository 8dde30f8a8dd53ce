"""The text helpers that every report shares."""

import os
import random
import shutil
import subprocess
from decimal import Decimal
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from grader.core.texts.numbers import format_points
from grader.reports.difference import LONGEST, marked
from grader.reports.replay_command import quote_for_windows, replay_command
from grader.reports.visible import visible
from tests.sample_results import RUN_INFO, graded


def bracketed(expected, actual):
    sides = marked(expected, actual)
    return tuple("".join(f"[{text}]" if differs else text for text, differs in side) for side in sides)


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("uma peça.", "uma peca", ("uma pe[ç]a[.]", "uma pe[c]a")),
        ("Você", "voce", ("[V]oc[ê]", "[v]oc[e]")),
        ("Quantas? ", "Quantas?", ("Quantas?[␣]", "Quantas?")),
        ("a b", "a\tb\n", ("a[␣]b", "a[→]b[↵\n]")),
        ("restam 12", "restam 13", ("restam [12]", "restam [13]")),
        ("ok", "ok\x1b", ("ok", r"ok[\x1b]")),
        ("", "x", ("", "[x]")),
        ("same", "same", ("same", "same")),
    ],
)
def test_marks_what_differs(expected, actual, shown):
    assert bracketed(expected, actual) == shown


def test_a_long_line_keeps_its_first_difference():
    left, right = bracketed("ab " * 50_000 + "X" + " cd" * 50_000, "ab " * 50_000 + "Y" + " cd" * 50_000)
    assert "ab [X] cd" in left and "ab [Y] cd" in right
    assert left[0] == left[-1] == "…" and len(left) < LONGEST + 10


def test_pieces_rebuild_each_string_and_agree_where_unmarked():
    chance = random.Random(1)
    undrawn = str.maketrans({"␣": " ", "→": "\t", "↵": None})
    for _ in range(500):
        pair = ["".join(chance.choices("abç1 .\n", k=chance.randrange(25))) for _ in range(2)]
        sides = marked(*pair)
        assert ["".join(text for text, _ in side).translate(undrawn) for side in sides] == pair
        assert len({"".join(text for text, differs in side if not differs) for side in sides}) == 1
        assert any(differs for side in sides for _, differs in side) == (pair[0] != pair[1])


def test_visible_spells_out_controls_and_bytes_only():
    assert visible("peça\n\x1b[2J\r\0\x9b\u202e\u200b\udce0") == (
        "peça\n" + r"\x1b[2J\r\x00\u009b\u202e\u200b\xe0"
    )


def test_any_character_survives_xml_once_visible():
    shown = visible("".join(map(chr, range(0x10100))))
    assert ElementTree.fromstring(f"<a>{escape(shown)}</a>".encode()).text == shown
    assert visible(shown) == shown


@pytest.mark.parametrize(
    ("value", "pt", "en"),
    [("9.70", "9,7", "9.7"), ("10.0", "10", "10"), ("1E+2", "100", "100"), ("-0.0", "0", "0")],
)
def test_points(value, pt, en):
    assert [format_points(Decimal(value), language) for language in ("pt", "en")] == [pt, en]


def replay(path):
    return replay_command(graded("Ana", path=path), "mean.value", RUN_INFO)


def test_replay_command():
    assert replay("joão/a.py") == "grader replay joão/a.py mean.value -a media"
    assert replay("--help.py").startswith("grader replay ./--help.py ")
    assert replay("") == ""


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    "path", ["a b (1).py", "$(touch x)`touch x`.py", "a'; touch x; '", "a\n\\'; touch x #\x1b\udce0", "~/*"]
)
def test_a_shell_reads_any_file_name_as_one_word(path, tmp_path):
    command = replay(path)
    script = f'grader() {{ printf %s "$2"; }}; {command}'
    shell = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert command.isprintable() and shell.stdout == os.fsencode(path)
    assert not list(tmp_path.iterdir())


def test_windows_quoting_leaves_nothing_that_a_shell_obeys():
    assert quote_for_windows(r"turma\ana\a.py") == r"turma\ana\a.py"
    assert quote_for_windows('a & %b% $(c)".py') == '"a & ?b? ?(c)?.py"'
