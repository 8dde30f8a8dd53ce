import json

import pytest

from grader.core.errors import InputError
from grader.intake.program.companions import MOST_DATA_BYTES
from tests.intake.handing import HALF, PROGRAM, codes, open_folder

NEAR = ["Jogo_Nim.PY", "jogo nim (1).py", "jogo_nim-2.py", "jogo_nim.py.txt", "jogo_nim.py.py", "jogo_nim"]


@pytest.mark.parametrize("name", [*NEAR, "jogo_nim - Cópia.py", "jogo_nim.txt"])
def test_near_names_are_found(tmp_path, name):
    submission = open_folder(tmp_path, {f"ep/{name}": PROGRAM, "outro.py": HALF, "__MACOSX/jogo_nim.py": "x"})
    assert submission.entry.name == name
    assert submission.path == str(tmp_path / "ana/ep" / name)
    assert (codes(submission.notes), submission.review) == (["other-file-name"], ())


@pytest.mark.parametrize(
    ("files", "entry", "rival"),
    [
        ({"a/b/jogo_nim.py": HALF, "jogo_nim.docx": b"\0"}, "a/b/jogo_nim.py", None),
        ({"jogo_nim.py": PROGRAM, "rascunho.py": PROGRAM + "#"}, "jogo_nim.py", None),
        ({"jogo_nim.py": PROGRAM, "jogo_nim (1).py": PROGRAM}, "jogo_nim.py", None),
        ({"jogo_nim.py": "from nim import *", "nim.py": PROGRAM}, "jogo_nim.py", None),
        ({"a.py": "print(1)", "z.py": PROGRAM + "if"}, "z.py", None),
        ({"ep.py": "print(1)", "conftest.py": PROGRAM, "ep_test.py": PROGRAM}, "ep.py", None),
        ({"ep.py": HALF, "e/pyvenv.cfg": "", "e/lib/jogo_nim.py": PROGRAM}, "ep.py", None),
        ({"jogo_nim.py": HALF, "jogo_nim-2.py": PROGRAM}, "jogo_nim.py", "jogo_nim-2.py"),
        ({"jogo_nim.py": HALF, "old/jogo_nim.py": PROGRAM}, "jogo_nim.py", "old/jogo_nim.py"),
        ({"jogo_nim.py": HALF, "final.py": PROGRAM}, "jogo_nim.py", "final.py"),
        ({"jogo_nim.py": "", "final.py": PROGRAM}, "final.py", "jogo_nim.py"),
        ({"jogo_nim.py": b"%PDF-1", "final.py": PROGRAM}, "final.py", "jogo_nim.py"),
        ({"a.py": HALF, "b.py": PROGRAM}, "b.py", "a.py"),
        ({"main.py": "import regras", "regras.py": PROGRAM}, "regras.py", "main.py"),
        ({"a.py": "print(100)", "main.py": "print(2)"}, "main.py", "a.py"),
    ],
)
def test_the_entry_and_the_doubt_about_it(tmp_path, files, entry, rival):
    submission = open_folder(tmp_path, files)
    assert submission.path == str(tmp_path / "ana" / entry)
    assert codes(submission.review) == (["ambiguous-entry"] if rival else [])
    if rival:
        assert f"Either {entry} or {rival} " in submission.review[0].text.en


def test_a_teacher_names_the_entry(tmp_path):
    submission = open_folder(tmp_path, {"jogo_nim.py": HALF, "v2/pec\u0327a.py": PROGRAM}, "v2/peça.py")
    assert (submission.entry.text, submission.review) == (PROGRAM, ())
    with pytest.raises(InputError, match="no file called"):
        open_folder(tmp_path, {}, "../ana/jogo_nim.py")


@pytest.mark.parametrize(
    ("name", "code"), [("notas.txt", "no-program"), ("conftest.py", "no-program"), ("ep.docx", "word-file")]
)
def test_a_folder_without_a_program_is_refused(tmp_path, name, code):
    refusal = open_folder(tmp_path, {name: "segue o trabalho"}).refusal
    assert refusal.code == code
    assert name in refusal.text.pt


def test_modules_are_followed_through_packages_and_cycles(tmp_path):
    needed = {
        "a.py": "import jogo_nim\ndef f():\n    from pkg.sub import b",
        "late.py": "import more\nprint 'two'",
        "more.py": "",
        "pkg/__init__.py": "__all__ = ['d']",
        "pkg/c.py": "",
        "pkg/d.py": "",
        "pkg/sub/b.py": "from ..c import x",
    }
    files = needed | {"jogo_nim.py": "import a, os\n__import__('late')", "unused.py": "", "pkg/unused.py": ""}
    submission = open_folder(tmp_path, {f"src/{name}": text for name, text in files.items()})
    assert {module.name: module.text for module in submission.modules} == needed


def test_data_is_what_the_source_names_and_stays_inside(tmp_path):
    named = ["./regras.txt", "big.txt", "../../secret.txt", str(tmp_path / "ana/other.txt"), ".env", "\0"]
    files = {"src/regras.txt": "3", "src/unused.txt": "", "other.txt": "", "src/.env": ""}
    files |= {
        "src/big.txt": "x" * (MOST_DATA_BYTES + 1),
        "src/jogo_nim.py": f"map(open, {[*named, '../other.txt']})",
    }
    submission = open_folder(tmp_path, files)
    assert submission.data == (("regras.txt", b"3"),)
    assert codes(submission.review) == ["data-too-large"]


def test_a_module_that_is_not_source_goes_to_review(tmp_path):
    submission = open_folder(tmp_path, {"jogo_nim.py": "import regras", "regras.py": b"%PDF-1.4"})
    assert (submission.modules, codes(submission.review)) == ((), ["module-unusable"])


def test_a_notebook_may_have_any_name(tmp_path):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": PROGRAM}]})
    submission = open_folder(tmp_path, {"Aula 3.ipynb": notebook})
    assert submission.entry.name == "Aula 3.ipynb"
    assert "other-file-name" not in codes(submission.notes)
