import multiprocessing
import pickle
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest

from grader.core.errors import InputError
from grader.core.results import Origin
from grader.intake import find_handins, open_handin, single_handin
from tests.intake.handing import HALF, PROGRAM, WANTED, codes, write, zipped


def encrypted(raw):
    at = raw.index(b"PK\x01\x02") + 8
    return raw[:at] + bytes([raw[at] | 1]) + raw[at + 1 :]


def read(path):
    return {h.id: (h, open_handin(h, WANTED)) for h in find_handins(path, WANTED).handins}


@pytest.fixture(params=["folder", "zip", "wrapped folder", "wrapped zip", "zip in a folder"])
def download(request, tmp_path):
    def make(files):
        if "wrapped" in request.param:
            files = {f"turma/{name}": content for name, content in files.items()}
        if "zip" not in request.param:
            return write(tmp_path, files)
        write(tmp_path, {"d.zip": zipped(files)})
        return tmp_path if "folder" in request.param else tmp_path / "d.zip"

    return make


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
    files = {
        f"Ana Lima_101_assignsubmission_file{joint}jogo_nim.py": "import minhas_regras",
        f"Ana Lima_101_assignsubmission_file{joint}minhas_regras.py": PROGRAM,
        f"Ana Lima_101_assignsubmission_onlinetext{joint}textoonline.html": "<html>",
        f"Ana Lima_102_assignsubmission_file{joint}ep.zip": zipped({"ep/jogo_nim.py": HALF}),
        f"João_103_assignsubmission_onlinetext{joint}textoonline.html": "<html>",
        f"Grupo padrão_assignsubmission_file{joint}foto.jpg": b"\xff\xd8\xff",
    }
    (ana, first), (_, second), (group, photo), (_, typed) = read(download(files)).values()
    assert (ana.id, ana.name, ana.origin) == ("Ana Lima_101", "Ana Lima", Origin("moodle", "101"))
    assert ([s.name for s in first.sources], first.review) == (["jogo_nim.py", "minhas_regras.py"], ())
    assert second.entry.text == HALF
    assert (group.id, photo.refusal.code, typed.refusal.code) == ("Grupo padrão", "picture", "online-text")


def test_canvas(download):
    files = {
        "limaana_LATE_45_901_jogo_nim-1.py": "import regras",
        "limaana_LATE_45_902_regras-2.py": PROGRAM,
        "limaana_46_link.html": "<html>",
        "LATE_anon_aB3x9_903_ep.rar": b"Rar!\x1a",
    }
    found = read(download(files))
    ana, work = found["limaana_45"]
    assert ana.origin == Origin("canvas", "45", True, attachment="901")
    assert work.notes == ()
    assert [source.name for source in work.sources] == ["jogo_nim.py", "regras.py"]
    assert [found[id][1].refusal.code for id in ("limaana_46", "anon_aB3x9")] == ["link", "closed-archive"]


@pytest.mark.parametrize("numbers", [(3, 3, 3), (701, 702, 703)])
def test_dated_names_are_not_one_canvas_student(download, numbers):
    files = {f"ep_2026_{n}_{who}.py": PROGRAM for n, who in zip(numbers, "abc", strict=True)}
    assert len(read(download(files))) == 3


def test_repositories(download):
    files = {f"ep-1-{who}/{name}": PROGRAM for who in ("ana", "bia-s") for name in ("nim.py", ".git/HEAD")}
    assert [(h.id, h.name) for h, _ in read(download(files)).values()] == [
        ("ep-1-ana", "ana"),
        ("ep-1-bia-s", "bia-s"),
    ]


@pytest.mark.parametrize(
    ("stored", "extra"),
    [
        ("João/nim.py".encode("cp850"), False),
        ("João\\nim.py".encode(), False),
        ("Joa\u0303o/nim.py".encode(), False),
        (b"Jo_o/nim.py", True),
    ],
)
def test_names_keep_their_accents(tmp_path, stored, extra):
    info = zipfile.ZipInfo("#" * len(stored))
    if extra:
        field = struct.pack("<BL", 1, zlib.crc32(stored)) + "João/nim.py".encode()
        info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    write(tmp_path, {"d.zip": zipped({info: PROGRAM}).replace(b"#" * len(stored), stored)})
    assert read(tmp_path / "d.zip")["João"][1].entry.text == PROGRAM


def test_a_bad_archive_affects_one_student(tmp_path):
    good = deep = zipped({"nim.py": PROGRAM})
    for _ in range(3):
        deep = zipped({"a.zip": deep})
    link = zipfile.ZipInfo("nim.py")
    link.external_attr = 0o120777 << 16
    at = good.index(b"PK\x01\x02") + 24
    bad = {
        "archive-corrupt": good[:40],
        "archive-encrypted": encrypted(good),
        "archive-escapes": zipped({"..\\nim.py": PROGRAM}),
        "archive-too-deep": deep,
        "archive-too-large": good[:at] + struct.pack("<L", 2**31) + good[at + 4 :],
        "archive-too-many": zipped({str(n): "" for n in range(20_001)}),
        "archive-empty": zipped({}),
        "no-program": zipped({link: "other.py"}),
    }
    write(tmp_path, {"d.zip": zipped({f"{code}.zip": raw for code, raw in bad.items()} | {"ok.zip": good})})
    found = read(tmp_path / "d.zip")
    assert found.pop("ok.zip")[1].entry.text == PROGRAM
    assert {h.name: s.refusal.code for h, s in found.values() if s.review} == {code: code for code in bad}


def test_an_unopened_archive_beside_a_program_goes_to_review(tmp_path):
    write(tmp_path, {"nim.py": HALF, "final.7z": "x"})
    submission = open_handin(single_handin(tmp_path, WANTED), WANTED)
    assert (submission.entry.text, codes(submission.review)) == (HALF, ["closed-archive"])


@pytest.mark.parametrize(
    ("raw", "word"),
    [(b"", "damaged"), (encrypted(zipped({"a.py": ""})), "password"), (zipped({"../a.py": ""}), "outside")],
    ids=range(3),
)
def test_a_bad_download_gets_one_sentence(tmp_path, raw, word):
    with pytest.raises(InputError, match=word):
        find_handins(write(tmp_path, {"d.zip": raw}) / "d.zip", WANTED)


def test_a_reported_path_can_be_checked_again(tmp_path):
    write(tmp_path, {"nim.py": PROGRAM, "d.zip": zipped({"ana/e.zip": zipped({"nim.py": PROGRAM})})})
    with tarfile.open(tmp_path / "e.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "nim.py", "./ep/nim.py")
    for name in ("d.zip", "e.tar.gz"):
        path = open_handin(single_handin(tmp_path / name, WANTED), WANTED).path
        assert open_handin(single_handin(tmp_path / path, WANTED), WANTED).entry.text == PROGRAM


@pytest.mark.parametrize("owner", ["Ana_{}_assignsubmission_file_", "ana_{}_900_"])
def test_a_path_in_a_flat_download_is_checked_again_with_its_owners_modules(download, owner):
    files = {f"{owner.format(number)}jogo_nim.py": "import regras" for number in (1, 2)}
    path = download({**files, f"{owner.format(1)}regras.py": PROGRAM})
    graded = [submission for _, submission in read(path).values()]
    again = [open_handin(single_handin(Path(submission.path), WANTED), WANTED) for submission in graded]
    assert [len(submission.modules) for submission in again] == [1, 0]
    assert again[0] == graded[0]


def test_a_name_that_only_looks_like_a_platforms_keeps_its_neighbours(tmp_path):
    write(tmp_path, {"ep_1_2_jogo.py": "import regras", "ep_1_3_velho.py": HALF, "regras.py": PROGRAM})
    submission = open_handin(single_handin(tmp_path / "ep_1_2_jogo.py", WANTED), WANTED)
    assert [module.name for module in submission.modules] == ["regras.py"]


def test_hidden_work_is_listed_and_litter_is_not(download):
    files = dict.fromkeys(
        ["ana.py", "bia.py", "caio.py", ".davi/jogo_nim.py", "eva.py~", "._ana.py"], PROGRAM
    )
    intake = find_handins(download({**files, ".DS_Store": "", "__MACOSX/._bia.py": ""}), WANTED)
    assert [handin.id for handin in intake.handins] == ["ana", "bia", "caio"]
    assert [(name, note.code) for name, note in intake.ignored] == [
        (".davi", "hidden"),
        ("eva.py~", "hidden"),
    ]


def entry_text(handin):
    return open_handin(handin, WANTED).entry.text


@pytest.mark.slow
def test_forked_workers_read_a_large_download(tmp_path):
    files = {f"A_{n:04}_assignsubmission_file/nim.py": f"print({n})" for n in range(5000)}
    handins = find_handins(write(tmp_path, {"d.zip": zipped(files)}) / "d.zip", WANTED).handins
    assert len(pickle.dumps(handins[0])) < 1000
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(entry_text, handins[:600]) == list(files.values())[:600]


def test_canvas_teammates_may_share_an_attachment(download):
    found = read(download({"ana_45_901_nim.py": PROGRAM, "bia_46_901_nim.py": PROGRAM}))
    assert [handin.origin.number for handin, _ in found.values()] == ["45", "46"]
