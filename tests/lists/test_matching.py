from pathlib import Path

import pytest

from grader.core.settings import Settings
from grader.grading import matching
from grader.grading.problem_set import ProblemSet
from grader.grading.single import check_handin
from grader.intake import find_handins, single_handin
from tests.intake.handing import codes, notebook, write
from tests.lists.weekly import FACTORIAL, LARGEST, PARITY, RIGHT, SECRET, VOWEL, without, write_list

BROKEN = "n = int(input()\n"
GREETING = 'print("Olá,", input("Nome: "))\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_list(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def weekly(folder):
    with ProblemSet(Settings(str(folder))) as problem_set:
        yield problem_set


@pytest.fixture(scope="module")
def parity(folder):
    with ProblemSet(Settings(str(folder / "paridade"))) as problem_set:
        yield problem_set


def graded(problem_set, root, files):
    return check_handin(problem_set, single_handin(write(root, files), problem_set.wanted))[0]


def chosen(grade, root):
    """In the list's order: fatorial, maior, paridade, vogal."""
    return " ".join(Path(s.path).relative_to(root).as_posix() if s.path else "-" for s in grade.sections)


@pytest.mark.parametrize(
    ("files", "found", "score", "review"),
    [
        (RIGHT, "fatorial.py maior.py paridade.py vogal.py", 10, []),
        ({"Paridade (1).py": PARITY, "VOGAL.py.txt": VOWEL}, "- - Paridade (1).py VOGAL.py.txt", 5, []),
        ({"ex1.py": PARITY, "ex2.py": FACTORIAL, "ex3.py": VOWEL}, "ex2.py - ex1.py ex3.py", 7, []),
        ({"vogal.py": VOWEL, "maior.txt": "Não fiz.", "paridade.txt": PARITY}, "- - paridade.txt vogal.py", 5, []),
        ({"tudo.py": VOWEL + LARGEST}, "- tudo.py - tudo.py", 6, []),
        ({"vogal.py": VOWEL + LARGEST}, "- vogal.py - vogal.py", 6, []),
        ({"test_vogal.py": VOWEL, "test_x.py": "import vogal"}, "- - - test_vogal.py", 3, []),
        ({"paridade/main.py": "print(input())", "q/main.py": FACTORIAL}, "q/main.py - paridade/main.py -", 2, []),
        ({"ex2.py": FACTORIAL.replace("(f)", "(f % 100)")}, "ex2.py - - -", 1.5, []),
        ({**RIGHT, "paridade.py": BROKEN}, "fatorial.py maior.py paridade.py vogal.py", 8, ["much-blocked"]),
        ({**RIGHT, "oi.py": GREETING}, "fatorial.py maior.py paridade.py vogal.py", 10, []),
        ({"vogal.py": VOWEL, "oi.py": GREETING}, "- - - vogal.py", 3, ["leftover-file"]),
        ({"vogal.py": VOWEL, "foto.png": b"\x89PNG"}, "- - - vogal.py", 3, ["leftover-file"]),
        ({"vogal.py": VOWEL, "paridade.docx": b"\0"}, "- - paridade.docx vogal.py", 3, ["word-file"]),
        ({"a.py": PARITY, "b.py": PARITY + "# v2"}, "- - a.py -", 2, ["ambiguous-entry"]),
        ({"a.py": PARITY.replace("==", "!=")}, "- - a.py -", 0, ["resembles"]),
        ({"a.py": VOWEL.replace("AE", ""), "b.py": VOWEL}, "- - - b.py", 3, ["ambiguous-entry"]),
        ({"fatorial.py": PARITY}, "fatorial.py - - -", 0, ["fits-better"]),
    ],
)  # fmt: skip
def test_files_are_matched_and_doubts_are_told(weekly, tmp_path, files, found, score, review):
    grade = graded(weekly, tmp_path, files)
    told = [code for code in codes(grade.review) if code != "zero"]
    assert (chosen(grade, tmp_path), grade.score, told) == (found, score, review)


def test_a_notebook_with_two_scripts_says_why_one_is_missing(weekly, tmp_path):
    grade = graded(weekly, tmp_path, {"lista.ipynb": notebook(PARITY, FACTORIAL, VOWEL)})
    assert "in lista.ipynb, were not graded: fatorial.py" in grade.notes[-1].text.en
    assert "leftover-file" in codes(grade.review)


def test_a_notebook_with_one_script_is_no_doubt(weekly, tmp_path):
    assert graded(weekly, tmp_path, {"lista.ipynb": notebook(PARITY, VOWEL)}).review == ()


def test_what_clearly_is_something_else_is_no_doubt(weekly, tmp_path):
    others = {
        "velha.py": PARITY + "# v1",
        "vazio.py": "",
        "LEIAME.txt": "oi",
        "letras.py": "V = 'aeiouAEIOU'",
    }
    files = {"paridade.py": PARITY, "vogal.py": "from letras import V\ndef vogal(c): return c in V", **others}
    grade = graded(weekly, tmp_path, files)
    assert (grade.score, grade.review, grade.notes) == (5, (), ())


def test_the_last_file_gets_its_syntax_error_explained(weekly, tmp_path):
    grade = graded(weekly, tmp_path, {**without("paridade.py"), "ex1.py": BROKEN})
    assert (grade.first_to_fix.criterion.id, grade.score) == ("paridade.file.compiles", 8)
    assert grade.first_to_fix.verdict.evidence[0].location.file == "ex1.py"
    assert "last-file" in codes(grade.review)


def test_hidden_checks_have_no_say(weekly, tmp_path):
    files = {"a.py": LARGEST.replace("a > b", f"{SECRET} > a > b") + "# the longer", "b.py": LARGEST}
    grade = graded(weekly, tmp_path, files)
    assert (chosen(grade, tmp_path), codes(grade.review)) == ("- a.py - -", ["ambiguous-entry"])


def test_the_search_is_bounded(weekly, tmp_path, monkeypatch):
    monkeypatch.setattr(matching, "MOST_FITS", 3)
    grade = graded(weekly, tmp_path, {f"{n}.py": f"print({n})" for n in range(9)})
    assert codes(grade.review) == ["leftover-file", "too-many-trials"]
    assert "limit of 3 trials" in grade.notes[-1].text.en


@pytest.mark.parametrize(
    ("files", "code"), [({"notas.txt": "oi"}, "no-program"), ({"a.py": ""}, "empty-file")]
)
def test_files_with_no_program_are_never_a_silent_zero(weekly, tmp_path, files, code):
    grade = graded(weekly, tmp_path, files)
    assert (grade.is_held_back, codes(grade.review), codes(grade.notes)) == (True, [code], [code])


@pytest.mark.parametrize(
    ("files", "entry", "score", "is_another"),
    [
        ({"fatorial.py": FACTORIAL}, "fatorial.py", 0, True),
        ({"ex1.py": PARITY, "ex2.py": FACTORIAL}, "ex1.py", 2, False),
        ({"ex1.py": FACTORIAL, "ex2.py": PARITY.replace("== 0", "== 0 and n")}, "ex2.py", 0, False),
        ({"ep.py": PARITY.replace("==", "!=")}, "ep.py", 0, False),
    ],
)
def test_a_single_assignment_among_other_exercises(parity, tmp_path, files, entry, score, is_another):
    grade = graded(parity, tmp_path, files)
    assert (Path(grade.path).name, grade.score, grade.needs_review) == (entry, score, is_another)
    assert ("other-exercise" in codes(grade.review)) == is_another


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["ana/ex1.py", "ana/ex2.py", "ana/ex3.py"], ["ana"]),
        (["ana/vogal/a.py", "ana/maior/a.py"], ["ana"]),
        (["turma/ana/a.py", "turma/bia/a.py"], ["ana", "bia"]),
        (["vogal.py", "maior.py"], ["class"]),
        (["ana.py", "bia.py"], ["ana", "bia"]),
    ],
)
def test_exercises_are_not_taken_for_students(weekly, tmp_path, names, ids):
    handins = find_handins(write(tmp_path / "class", dict.fromkeys(names, VOWEL)), weekly.wanted).handins
    assert [handin.id for handin in handins] == ids
