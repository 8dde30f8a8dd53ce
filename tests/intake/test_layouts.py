import json
import os
import pickle
import pkgutil
import re

import pytest

from grader.core.errors import InputError
from grader.intake import find_handins, open_handin, single_handin
from grader.intake.names import readable
from tests.intake.handing import PROGRAM, WANTED, codes, write


def ids(root, skip=None):
    return [handin.id for handin in find_handins(root, WANTED, skip).handins]


def test_everything_in_a_class_folder_is_accounted_for(tmp_path):
    work = [
        "ana/jogo_nim.py",
        "ana.py",
        "Jose\u0301.PY",
        "bia.docx",
        "caio.py.txt",
        "davi.txt",
        "eva_test.py",
    ]
    junk = ["__MACOSX/ana/._x.py", ".DS_Store", "Thumbs.db", "__pycache__/a.pyc", "~$bia.docx"]
    other = ["README.md", "conftest.py", "enunciado.pdf", "expected.json", "notas.csv", "test_nim.py"]
    write(tmp_path, dict.fromkeys(work + junk, PROGRAM) | dict.fromkeys(other, "x"))
    write(tmp_path, {"env/pyvenv.cfg": "", "old/results.json": "", "old/grades.csv": ""})
    assert ids(tmp_path) == ["José", "ana", "ana.py", "bia.docx", "caio.py.txt", "davi.txt", "eva_test"]
    assert [name for name, _ in find_handins(tmp_path, WANTED).ignored] == sorted([*other, "env", "old"])


def test_a_name_that_is_not_utf8_can_be_written_to_a_report(tmp_path):
    write(tmp_path, {os.fsdecode(b"Jo\xe3o/pe\xe7a.py"): PROGRAM})
    (handin,) = find_handins(tmp_path, WANTED).handins
    submission = open_handin(handin, WANTED)
    assert (handin.id, submission.entry.name) == ("João", "peça.py")
    assert submission.path.endswith("João/peça.py")


@pytest.mark.parametrize("output", ["out", "runs/first", "ana/out"])
def test_the_output_folder_is_nobodys_work(tmp_path, output):
    write(tmp_path, {"ana/x.py": PROGRAM, f"{output}/jogo_nim.py": "pass"})
    (handin,) = find_handins(tmp_path, WANTED, tmp_path / output).handins
    assert open_handin(handin, WANTED).entry.name == "x.py"


def test_a_folder_with_only_junk_is_absent(tmp_path):
    write(tmp_path, {"ana/.DS_Store": ""})
    (tmp_path / "bia").mkdir()
    assert [open_handin(h, WANTED).absent for h in find_handins(tmp_path, WANTED).handins] == [True, True]


def test_links_and_pipes_are_never_opened(tmp_path):
    outside = write(tmp_path / "outside", {"jogo_nim.py": PROGRAM})
    root = write(tmp_path / "class", {"caio/jogo_nim.py": "import lib.jogo_nim"})
    (root / "ana").symlink_to(outside)
    (root / "bia").mkdir()
    (root / "bia/jogo_nim.py").symlink_to(outside / "jogo_nim.py")
    (root / "caio/lib").symlink_to(outside)
    os.mkfifo(root / "pipe.py")
    intake = find_handins(root, WANTED)
    bia, caio = (open_handin(handin, WANTED) for handin in intake.handins)
    assert codes(note for _, note in intake.ignored) == ["symbolic-link", "not-student-work"]
    assert (bia.refusal.code, codes(bia.review)) == ("no-program", ["symbolic-link"])
    assert caio.modules == ()
    assert set(codes(caio.review)) == {"file-withheld"}


def test_a_link_with_a_platforms_name_is_not_followed(tmp_path):
    root = write(tmp_path, {"secret.py": PROGRAM, "class/ana_1_901_jogo_nim.py": PROGRAM}) / "class"
    (root / "bia_2_902_jogo_nim.py").symlink_to(tmp_path / "secret.py")
    bia = open_handin(find_handins(root, WANTED).handins[1], WANTED)
    assert (bia.entry, codes(bia.review)) == (None, ["symbolic-link"])


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")
def test_an_unreadable_folder_does_not_stop_the_class(tmp_path):
    write(tmp_path, {"ana/jogo_nim.py": PROGRAM, "bia/jogo_nim.py": PROGRAM})
    (tmp_path / "bia").chmod(0)
    ana, bia = find_handins(tmp_path, WANTED).handins
    assert open_handin(ana, WANTED).entry.text == PROGRAM
    with pytest.raises(PermissionError):
        open_handin(bia, WANTED)


def test_classmates_files_are_neither_modules_nor_data(tmp_path):
    write(tmp_path, {"ana.py": "import bia, time\nopen('bia.py')", "bia.py": PROGRAM, "time.py": PROGRAM})
    ana = open_handin(find_handins(tmp_path, WANTED).handins[0], WANTED)
    assert (ana.modules, ana.data, codes(ana.review)) == ((), (), ["file-withheld"])


def test_a_handin_is_small_and_read_late(tmp_path):
    write(tmp_path, {"ana/jogo_nim.py": "#" * 9000, "bia.py": PROGRAM})
    ana, bia = (pickle.dumps(handin) for handin in find_handins(tmp_path, WANTED).handins)
    assert len(ana) < 1000
    assert open_handin(pickle.loads(ana), WANTED).entry.text == "#" * 9000
    (tmp_path / "bia.py").unlink()
    with pytest.raises(OSError):
        open_handin(pickle.loads(bia), WANTED)


def test_a_named_file_is_the_entry_and_its_folder_is_not_listed(tmp_path, monkeypatch):
    write(tmp_path, {"test_x.py": "import regras", "regras.py": "", "jogo_nim.py": PROGRAM})
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.delattr(os, "scandir")
        patch.delattr(os, "listdir")
        path = (tmp_path / "test_x.py").relative_to(tmp_path)
        submission = open_handin(single_handin(path, WANTED), WANTED)
        assert ids(path) == ["test_x"]
    assert submission.path == "test_x.py"
    assert [source.name for source in submission.sources] == ["test_x.py", "regras.py"]


@pytest.mark.parametrize("find", [find_handins, single_handin])
def test_bad_paths_get_one_sentence(tmp_path, find):
    with pytest.raises(InputError, match="nothing to"):
        find(tmp_path, WANTED)
    with pytest.raises(InputError, match="does not exist"):
        find(tmp_path / "missing", WANTED)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="neither a file nor a folder"):
        find(tmp_path / "pipe", WANTED)


def test_both_languages_have_the_same_sentences_and_slots():
    def slots(language):
        sentences = json.loads(pkgutil.get_data("grader.core.texts", f"intake.{language}.json"))
        return {key: set(re.findall(r"{\w+}", sentence)) for key, sentence in sentences.items()}

    assert slots("pt") == slots("en")


def test_a_utf8_name_survives_an_ascii_locale():
    assert readable("João".encode().decode("ascii", "surrogateescape")) == "João"
