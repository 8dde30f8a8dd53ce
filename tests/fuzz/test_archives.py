"""Any archive ends in a submission, a refusal or a sentence for the instructor, and stays packed."""

import gzip
import io
import tarfile
import zipfile
from contextlib import suppress

import pytest

from grader.intake import find_handins, open_handin, single_handin
from grader.intake.sources.archives import BadArchiveError, read_students_archive
from tests.fuzz.fuzzing import fuzz, memory_under, mutated, result_or_none
from tests.intake.handing import PROGRAM, WANTED, write

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")
FOLDERS = ("ana", "João Sá_101_assignsubmission_file_", "ep1-bia", "src", "__MACOSX", "venv", "ep.zip", ".")
FILES = ("jogo_nim.py", "nim.PY", "lima_LATE_45_678_nim-1.py", "a.ipynb", "a.docx", "a.txt", "ep.zip", ".py")


def any_files(chance, depth):
    for _ in range(chance.randint(1, 4)):
        name = "/".join([*chance.choices(FOLDERS, k=chance.randrange(3)), chance.choice(FILES)])
        content = PROGRAM.encode()
        if name.endswith(".zip") and depth:
            content = any_archive(chance, depth - 1)
        yield (
            mutated(chance, name) if chance.random() < 0.4 else name,
            mutated(chance, content) if chance.random() < 0.3 else content,
        )


def any_zip(chance, depth=2):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in any_files(chance, depth):
            info = zipfile.ZipInfo(name.partition("\0")[0][:2000] or "a")
            info.external_attr = chance.choice((*[0o100644] * 8, 0o120777, 0o40755)) << 16
            archive.writestr(info, content, chance.choice((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)))
    return packed.getvalue()


def any_archive(chance, depth=2):
    if chance.random() < 0.6:
        return any_zip(chance, depth)
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in any_files(chance, depth):
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return chance.choice((packed.getvalue(), gzip.compress(packed.getvalue(), mtime=0)))


def test_no_name_in_an_archive_leads_out_of_it():
    def attempt(chance):
        raw = mutated(chance, any_archive(chance, 0)) if chance.random() < 0.6 else any_archive(chance, 0)
        with suppress(BadArchiveError):
            contents = read_students_archive(raw)
            for name in contents.files:
                assert not {"", ".", ".."} & set(name.replace("\\", "/").split("/"))
                assert len(contents.read(name, 100)) <= 100

    with memory_under(80):
        fuzz(100, attempt)


def test_a_students_archive_is_opened_or_refused(tmp_path):
    def attempt(chance):
        raw = any_archive(chance)
        write(tmp_path, {"ana/ep.zip": mutated(chance, raw) if chance.random() < 0.4 else raw})
        opened = open_handin(single_handin(tmp_path / "ana", WANTED), WANTED)
        assert opened.entry or opened.refusal
        assert len(repr(opened)) < 200_000

    fuzz(100, attempt)
    assert [path.name for path in tmp_path.rglob("*")] == ["ana", "ep.zip"]


def test_a_download_gives_distinct_students_or_an_error(tmp_path):
    path = tmp_path / "class.zip"

    def attempt(chance):
        raw = any_zip(chance)
        path.write_bytes(mutated(chance, raw) if chance.random() < 0.3 else raw)
        if intake := result_or_none(find_handins, path, WANTED):
            assert len({handin.id for handin in intake.handins}) == len(intake.handins)
            for handin in intake.handins:
                assert handin.id
                try:
                    open_handin(handin, WANTED)
                except OSError as error:  # a damaged download is never the student's zero
                    assert "download it again" in str(error)

    fuzz(120, attempt)
    assert list(tmp_path.iterdir()) == [path]
