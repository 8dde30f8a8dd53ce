import hashlib
import io
import json
import py_compile
import subprocess
import sys
import zipfile

import pytest

from tests.intake.handing import PROGRAM, WANTED, codes, open_bytes, write


def zipped(name, content=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_every_way_of_saving_gives_the_same_text(tmp_path, encoding, line_end):
    raw = PROGRAM.replace("\n", line_end).encode(encoding)
    submission = open_bytes(tmp_path, raw)
    assert submission.entry.text == PROGRAM
    assert submission.entry.sha256 == hashlib.sha256(raw).hexdigest()
    assert len(submission.notes) == (0 if encoding.startswith("utf-8") else 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("declared", ["utf-8", "latin-1", "ascii", "uft-8", "utf-16", "hex"])
def test_advice_on_coding_lines_agrees_with_plain_python(tmp_path, declared, encoding):
    program = f"#!/usr/bin/python\n# coding: {declared}\nprint(ascii('peça'))\n"
    submission = open_bytes(tmp_path, program.encode(encoding))
    assert submission.entry.text == program.replace(declared, "utf-8", 1)
    plain = subprocess.run([sys.executable, "-IS", submission.path], capture_output=True)
    assert codes(submission.notes) == ([] if plain.stdout == b"'pe\\xe7a'\n" else ["wrong-coding-line"])


@pytest.mark.parametrize(
    ("encoding", "code", "name"),
    [
        ("cp1252", "saved-as-cp1252", "Windows-1252"),
        ("mac_roman", "saved-as-cp1252", "Mac Roman"),
        ("utf-16", "saved-as-utf-16", "UTF-16"),
        ("utf-32", "saved-as-utf-16", "UTF-32"),
    ],
)
def test_one_accent_is_enough_and_the_note_names_the_encoding(tmp_path, encoding, code, name):
    program = "n = int(input('Quantas peças? '))\n" + "print(n + 1, 'restam')\n" * 20
    submission = open_bytes(tmp_path, program.encode(encoding))
    (note,) = submission.notes
    assert (submission.entry.text, note.code) == (program, code)
    assert name in note.text.pt and name in note.text.en


def test_a_true_coding_line_outranks_the_guess(tmp_path):
    submission = open_bytes(tmp_path, "# coding: cp850 (João)\nprint('peça')\n".encode("cp850"))
    assert (submission.entry.text, submission.notes) == ("# coding: utf-8 (João)\nprint('peça')\n", ())


def test_a_file_with_two_encodings(tmp_path):
    assert open_bytes(tmp_path, "# é\n".encode() + "# ç\n".encode("cp1252")).entry.text == "# é\n# ç\n"


@pytest.mark.parametrize(
    ("written", "meant", "review"),
    [
        ("if a:\n    b\n\tc\n", "if a:\n    b\n    c\n", []),
        ("if a:\n    if b:\n\tc\n", "if a:\n    if b:\n        c\n", []),
        ("if a:\n    b\n\tc = '''\n\tx\t'''\n", "if a:\n    b\n    c = '''\n\tx\t'''\n", []),
        (
            "if a:\n    if b:\n        c\n\td\n",
            "if a:\n    if b:\n        c\n        d\n",
            ["ambiguous-tabs"],
        ),
    ],
)
def test_mixed_tabs(tmp_path, written, meant, review):
    submission = open_bytes(tmp_path, written)
    assert submission.entry.text == meant
    assert (codes(submission.notes), codes(submission.review)) == (["mixed-tabs"], review)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "if a:\n\tb\nif c:\n    d = '\\d'\n",
        "if a:\n  b\n\tc\n",
        "print 'oi'\n",
        '"""\n>>> partida()\n"""\nif\n',
        "BMI = 3\n",
        "x = " + "-" * 9000 + "1",
        "x = " + "1+" * 4900 + "1",
        "#" * WANTED.source_bytes,
    ],
    ids=range(8),
)
def test_other_source_is_left_as_it_is(tmp_path, text):
    submission = open_bytes(tmp_path, text)
    assert (submission.entry.text, submission.notes) == (text, ())


@pytest.mark.parametrize("raw", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_file_is_an_entry(tmp_path, raw):
    submission = open_bytes(tmp_path, raw)
    assert (submission.entry.text.strip(), codes(submission.notes)) == ("", ["empty-file"])


@pytest.mark.parametrize(
    ("code", "content"),
    [
        ("word-file", zipped("word/document.xml")),
        ("odt-file", zipped("mimetype", "application/vnd.oasis.opendocument.text")),
        ("archive", zipped("jogo_nim.py", PROGRAM)),
        ("rtf-file", r"{\rtf1\ansi def partida():}"),
        ("pdf-file", "%PDF-1.7\n" + "x" * 20_000),
        ("picture", b"\x89PNG\r\n\x1a\n\0\0"),
        ("notebook", json.dumps({"cells": [], "nbformat": 4}, indent=1)[:-5]),
        ("web-page", "\n<!DOCTYPE html><html>"),
        ("shell-session", 'Python 3.8.1 (tags) on win32\nType "help" for more information.\n'),
        ("shell-session", ">>> def partida():\n\tpass\n\n>>> partida()\n".encode("utf-16")),
        ("binary-file", bytes(range(256))),
        ("binary-file", bytes(500)),
        ("binary-file", PROGRAM + "\0"),
        ("source-too-large", (PROGRAM * 900).encode("utf-16")),
        ("source-too-large", "#" * (WANTED.source_bytes + 1)),
    ],
    ids=range(15),
)
def test_what_is_not_a_program_is_named(tmp_path, code, content):
    submission = open_bytes(tmp_path, content)
    assert (submission.entry, submission.refusal.code) == (None, code)
    assert ("10000 bytes" in submission.refusal.text.en) == (code == "source-too-large")


def test_compiled_python_is_named(tmp_path):
    write(tmp_path, {"x.py": PROGRAM})
    py_compile.compile(str(tmp_path / "x.py"), str(tmp_path / "x.pyc"))
    assert open_bytes(tmp_path / "c", (tmp_path / "x.pyc").read_bytes()).refusal.code == "compiled-python"
