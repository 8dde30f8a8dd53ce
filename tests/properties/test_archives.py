"""Any archive ends in a submission, a refusal or a sentence for the instructor, and stays packed."""

import gzip
import io
import tarfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.intake import find_handins, open_handin, single_handin
from grader.intake.sources.archives import BadArchiveError, read_students_archive
from tests.intake.handing import PROGRAM, WANTED
from tests.properties.inputs import file_of, memory_under, perhaps_damaged, result_or_none

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")
FOLDERS = ("ana", "João Sá_101_assignsubmission_file_", "ep1-bia", "src", "__MACOSX", "venv", "ep.zip", ".")
FILES = ("jogo_nim.py", "nim.PY", "lima_LATE_45_678_nim-1.py", "a.ipynb", "a.docx", "a.txt", "ep.zip", ".py")
MODES = (*[0o100644] * 8, 0o120777, 0o40755)


@st.composite
def members(draw, depth):
    name = "/".join([*draw(st.lists(st.sampled_from(FOLDERS), max_size=2)), draw(st.sampled_from(FILES))])
    content = draw(archives(depth - 1)) if name.endswith(".zip") and depth else PROGRAM.encode()
    return draw(perhaps_damaged(name)), draw(perhaps_damaged(content))


@st.composite
def zips(draw, depth):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in draw(st.lists(members(depth), min_size=1, max_size=4)):
            info = zipfile.ZipInfo(name.partition("\0")[0][:2000] or "a")
            info.external_attr = draw(st.sampled_from(MODES)) << 16
            archive.writestr(info, content, draw(st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])))
    return packed.getvalue()


@st.composite
def tars(draw, depth):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in draw(st.lists(members(depth), min_size=1, max_size=4)):
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0) if draw(st.booleans()) else packed.getvalue()


def archives(depth):
    return zips(depth) | tars(depth)


@given(archives(0).flatmap(perhaps_damaged))
def test_no_name_in_an_archive_leads_out_of_it(raw):
    with memory_under(80), suppress(BadArchiveError):
        contents = read_students_archive(raw)
        for name in contents.files:
            assert not {"", ".", ".."} & set(name.replace("\\", "/").split("/"))
            assert len(contents.read(name, 100)) <= 100


@given(archives(2).flatmap(perhaps_damaged))
def test_a_students_archive_is_opened_or_refused(raw):
    with file_of(raw, "ep.zip") as path:
        opened = open_handin(single_handin(path.parent, WANTED), WANTED)
        assert list(path.parent.iterdir()) == [path]
    assert opened.entry or opened.refusal
    assert len(repr(opened)) < 200_000


@given(st.data())
def test_one_wrong_byte_in_a_students_zip_never_gives_another_program(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("ep/nim.py"), PROGRAM, zipfile.ZIP_DEFLATED)
    raw = bytearray(packed.getvalue())
    raw[data.draw(st.integers(0, len(raw) - 1))] ^= data.draw(st.integers(1, 255))
    with file_of(raw, "e.zip") as path:
        submission = open_handin(single_handin(path, WANTED), WANTED)
    assert submission.refusal or submission.entry.text == PROGRAM


@given(zips(2).flatmap(perhaps_damaged))
def test_a_download_gives_distinct_students_or_an_error(raw):
    with file_of(raw, "class.zip") as path:
        intake = result_or_none(find_handins, path, WANTED)
        handins = intake.handins if intake else ()
        assert len({handin.id for handin in handins}) == len(handins)
        for handin in handins:
            assert handin.id
            try:
                open_handin(handin, WANTED)
            except OSError as error:  # a damaged download is never the student's zero
                assert "download it again" in str(error)
        assert list(path.parent.iterdir()) == [path]
