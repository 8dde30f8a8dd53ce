"""Work that came through a form, a text box or a name in another script."""

import zipfile

import pytest

from grader.core.results import Person, Sheet, Work
from grader.intake import find_handins, open_handin
from grader.lms._uploads import safe_name
from grader.marking.enrolment import enrol
from tests.intake.handing import PROGRAM, WANTED, codes, write

TYPED = "Ana_1_assignsubmission_onlinetext/onlinetext.html"


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (["jogo_nim - Ana.py", "jogo_nim(1).py"], 2),
        (["jogo_nim.py", "jogo_nim(1).py", "jogo_nim(2).py"], 3),
        (["jogo_nim.py", "jogo_nim - Ana.py", "jogo_nim - Bia.py"], 3),
        (["jogo_nim.py", "jogo_nim - Cópia.py", "rascunho.py"], 1),
    ],
)
def test_a_zipped_folder_of_loose_files(tmp_path, files, count):
    with zipfile.ZipFile(tmp_path / "drive.zip", "w") as archive:
        for name in files:
            archive.writestr(f"EP1/{name}", PROGRAM)
    assert len(find_handins(tmp_path / "drive.zip", WANTED).handins) == count


@pytest.mark.parametrize("name", ["शर्मा, प्रिया", "ศรีสุข, น้ำฝน", "முருகன், செல்வி"])
def test_canvas_names_with_combining_marks(tmp_path, name):
    write(tmp_path, {name.replace(", ", "") + "_LATE_7_90_jogo_nim.py": PROGRAM})
    (handin,) = find_handins(tmp_path, WANTED).handins
    sheet = Sheet("canvas", (), ((1, Person(name, number="7")),), 0)
    (enrolment,) = enrol([Work(handin.id, handin.name, handin.origin)], (), sheet)
    assert (enrolment.work.origin.number, enrolment.work.origin.late, enrolment.review) == ("7", True, ())
    assert safe_name(name) == name


@pytest.mark.parametrize(
    "page",
    [
        "<p>if 1 &lt; 2:</p>\n<p>&nbsp; &nbsp; print('é')</p>",
        "<p dir='ltr'>if 1 &lt; 2:<br />\r\n\xa0 \xa0 <b>print</b>('é')<br></p>",
        "<pre><code>if 1 &lt; 2:\n    print('é')\n</code></pre>",
    ],
)
@pytest.mark.parametrize("file", [TYPED, "limaana_4521_text.html"])
def test_pasted_code_keeps_its_lines_and_indentation(tmp_path, file, page):
    found = open_handin(find_handins(write(tmp_path, {file: page}), WANTED).handins[0], WANTED)
    assert (found.entry.text, codes(found.notes), found.review) == (
        "if 1 < 2:\n    print('é')\n",
        ["pasted"],
        (),
    )


def test_prose_is_no_program_broken_code_is_for_review_and_a_file_comes_first(tmp_path):
    def opened(files):
        return open_handin(find_handins(write(tmp_path, files), WANTED).handins[0], WANTED)

    assert opened({TYPED: "<html><p>Segue (anexo)</p>"}).refusal.code == "online-text"
    assert codes(opened({TYPED: "<p>if 1:</p><p>print(1)</p>"}).review) == ["pasted-broken"]
    assert opened({"Ana_1_assignsubmission_file/meu.py": PROGRAM}).entry.text == PROGRAM
