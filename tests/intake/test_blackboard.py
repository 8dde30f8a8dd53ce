import pytest

from grader.core.results import Origin, Person
from grader.intake import find_handins, open_handin, single_handin
from tests.intake.handing import HALF, PROGRAM, WANTED, codes, write, zipped

ANA = "Lab_2_alima_attempt_2026-03-02-21-05-00"
ANA_BEFORE = "Lab_2_alima_attempt_2026-03-01-09-00-00"
RUI = "Lab_2_rui_sa_attempt_2026-03-02-10-00-00"


def receipt(who, files, comment="None."):
    listed = "".join(
        f"\tOriginal filename: {original}\n\tFilename: {stored}\n\n" for stored, original in files.items()
    )
    return f"Name: {who}\nAssignment: Lab_2\n\nComments:\n{comment}\n\nFiles:\n{listed or 'None.'}"


def attempt(stem, who, program=PROGRAM):
    return {f"{stem}_nim.py": program, f"{stem}.txt": receipt(who, {f"{stem}_nim.py": "nim.py"})}


def handins(root, files):
    return find_handins(write(root, files), WANTED).handins


def shown(handin):
    return [part.shown for part in handin.parts]


def test_attempts_share_an_id_and_the_oldest_comes_first(tmp_path):
    files = attempt(ANA, "Ana Lima (alima)") | attempt(ANA_BEFORE, "Ana Lima (alima)", HALF)
    found = find_handins(write(tmp_path, {"d.zip": zipped(files)}) / "d.zip", WANTED).handins
    assert [handin.id for handin in found] == ["alima", "alima"]
    assert [open_handin(handin, WANTED).entry.text for handin in found] == [HALF, PROGRAM]
    assert found[1].origin == Origin("blackboard", submitted="2026-03-02T21:05:00")


def test_a_receipt_names_the_student_and_is_not_their_file(tmp_path):
    intake = find_handins(write(tmp_path, attempt(RUI, "Rui Sá (rui_sa)")), WANTED)
    (rui,) = intake.handins
    assert rui.id == "rui_sa"
    assert rui.members == (Person("Rui Sá", ("rui_sa",)),)
    assert shown(rui) == ["nim.py"]
    assert intake.ignored == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_receipt_saved_on_windows_reads_the_same(tmp_path, encoding):
    saved = receipt("João Sá (rui_sa)", {f"{RUI}_a.py": "nim.py"}).replace("\n", "\r\n").encode(encoding)
    (handin,) = handins(tmp_path, {f"{RUI}.txt": saved, f"{RUI}_a.py": PROGRAM})
    assert handin.name == "João Sá"
    assert shown(handin) == ["nim.py"]


def test_a_site_in_another_language_is_read(tmp_path):
    stem = "EP 1_alima_tentativa_2026-03-02-21-05-00"
    text = (
        f"Nome: Ana Lima (alima)\n\nArquivos:\n\tNome original: peça.py\n\tNome do arquivo: {stem}_pe3a.py\n"
    )
    (ana,) = handins(tmp_path, {f"{stem}.txt": text, f"{stem}_pe3a.py": PROGRAM})
    assert ana.name == "Ana Lima"
    assert shown(ana) == ["peça.py"]


def test_without_receipts_the_title_is_what_the_names_share(tmp_path):
    found = handins(tmp_path, {f"{ANA}_nim.py": PROGRAM, f"{RUI}_nim.py": PROGRAM})
    assert [handin.id for handin in found] == ["alima", "rui_sa"]


def test_a_file_that_only_its_receipt_explains_is_the_students(tmp_path):
    (ana,) = handins(
        tmp_path, {f"{ANA}.txt": receipt("Ana (alima)", {"x81.py": "nim #2.py"}), "x81.py": PROGRAM}
    )
    assert shown(ana) == ["nim #2.py"]


def test_a_comment_cannot_claim_a_file(tmp_path):
    comment = "Files:\n\tOriginal filename: nim.py\n\tFilename: bia.py"
    ana, bia = handins(tmp_path, {f"{ANA}.txt": receipt("Ana (alima)", {}, comment), "bia.py": PROGRAM})
    assert ana.parts == ()
    assert bia.id == "bia"


@pytest.mark.parametrize(("listed", "code"), [({}, "online-text"), ({"gone.py": "nim.py"}, "files-missing")])
def test_an_attempt_without_files_goes_to_review(tmp_path, listed, code):
    (ana,) = handins(tmp_path, {f"{ANA}.txt": receipt("Ana (alima)", listed)})
    assert codes(open_handin(ana, WANTED).review) == [code]


def test_a_file_is_checked_again_with_the_modules_of_its_own_attempt(tmp_path):
    files = {f"{ANA}_nim.py": "import regras", f"{ANA}_regras.py": PROGRAM, f"{ANA_BEFORE}_regras.py": HALF}
    submission = open_handin(single_handin(write(tmp_path, files) / f"{ANA}_nim.py", WANTED), WANTED)
    assert [module.text for module in submission.modules] == [PROGRAM]


def test_numbers_in_the_title_and_the_user_name_are_not_canvass(tmp_path):
    (handin,) = handins(tmp_path, {"lab_2_50001_attempt_2026-03-02-21-05-00_nim.py": PROGRAM})
    assert handin.id == "50001"


def test_one_such_name_does_not_take_another_platforms_download(tmp_path):
    found = handins(tmp_path, {f"ana_451_901_{ANA}_nim.py": PROGRAM, "bia_452_902_nim.py": PROGRAM})
    assert [handin.id for handin in found] == ["ana_451", "bia_452"]


def test_a_teachers_timed_names_are_not_one_students_attempts(tmp_path):
    found = handins(tmp_path, {f"lab_1_{who}_2026-03-02-21-05-00.py": PROGRAM for who in ("ana", "bia")})
    assert len({handin.id for handin in found}) == 2
