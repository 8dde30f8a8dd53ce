"""The desk over HTTP. The browser's part is in tests/browser/test_review.py."""

import http.client
import re
import shutil
import socket

import pytest

from tests.desk.running import FILES, RIGHT, Desk, write_course
from tests.programs import grader, results_in

OWN = "# My notes.\nformat = 1\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("graded"), FILES | {"overrides.toml": OWN})
    assert grader("grade", "class", cwd=folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def shared(graded, tmp_path_factory):
    with Desk(shutil.copytree(graded, tmp_path_factory.mktemp("shared") / "course"), "--lang", "en") as desk:
        desk.get("/")
        yield desk


@pytest.fixture
def desk(shared):
    """Emptying the file by hand takes back every decision."""
    (shared.folder / "overrides.toml").write_text(OWN)
    return shared


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def overrides(desk):
    return (desk.folder / "overrides.toml").read_text(encoding="utf-8")


def test_nobody_else_gets_in(desk):
    port, token = int(desk.origin.rpartition(":")[2]), desk.address.partition("=")[2]

    def status(path, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request(method, path, headers=headers)
        code = connection.getresponse().status
        connection.close()
        return code

    cookie = f"grader-{port}={token}"
    assert status("/", Cookie=cookie) == 200
    assert status("/", Cookie=cookie, Host=f"localhost:{port}") == 200
    for path in (
        "/",
        "/student/ana",
        "/download/grades.csv",
        "/progress",
        "/nowhere",
        "/?token=",
        "/?token=x",
    ):
        assert status(path) == 403
    assert status("/", Cookie=f"grader-{port}=x") == 403
    assert status(f"/?token={token}", Host=f"example.test:{port}") == 403
    for origin in ("http://example.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert status("/language", "POST", Cookie=cookie, Origin=origin) == 403
    for path in ("/download/..%2Fgrader.toml", "/download/results.json", "/sample/..", "/student/..%2F.."):
        assert status(path, Cookie=cookie) == 404
    large = {"Content-Length": str(10**9), "Content-Type": "multipart/form-data; boundary=x"}
    assert status("/start", "POST", Cookie=cookie, **large) == 413
    with socket.socket() as other:  # it would be taken, were the desk listening on every address
        other.bind(("127.0.0.2", port))


def test_each_decision_changes_the_mark_at_once_and_is_undone(desk):
    marks = [desk.mark("bia")]
    for form in (
        {"kind": "check", "check": "style", "score": "1,5"},
        {"kind": "check", "check": "dobro", "status": "passed", "reason": "Printing was allowed."},
        {"kind": "check", "check": "style", "quick": "2"},
        {"kind": "comment", "text": "Name it.", "deduction": "0.5", "line": "2", "place": "/conta.py"},
        {"kind": "mark", "score": "7", "reason": "Oral exam."},
    ):
        assert desk.decide("bia", **form)[0] == 200
        marks.append(desk.mark("bia"))
    assert marks == ["3 of 10 Provisional", *(f"{score} of 10" for score in (4.5, 9.5, 10, 9.5, 7))]
    assert overrides(desk).count('check = "style"') == 1
    for before in reversed(marks[:-1]):
        desk.undo()
        assert desk.mark("bia") == before
    assert overrides(desk).strip() == OWN.strip()


@pytest.mark.parametrize(
    ("form", "says"),
    [
        ({"kind": "check", "check": "style", "score": "3"}, "is not a number from 0 to 2"),
        ({"kind": "check", "check": "style", "score": "nan"}, "is not a number"),
        ({"kind": "mark", "score": "5"}, "Write the reason."),
        ({"kind": "comment", "text": "Kept <i>.", "line": "99", "place": "/conta.py"}, "Kept &lt;i&gt;."),
        ({"kind": "comment", "bank": "none"}, "the bank has no comment"),
        ({"kind": "entry", "entry": "../ana/conta.py", "reason": "x"}, "incomplete"),
    ],
)
def test_a_wrong_form_is_explained_and_writes_nothing(desk, form, says):
    status, text = desk.decide("bia", **form)
    assert (status, says in text, overrides(desk)) == (400, True, OWN)


def test_a_second_tab_or_a_hand_edit_is_shown_and_never_overwritten(desk):
    stale = {"kind": "check", "check": "style", "score": "2", "seen": desk.seen("ana")}
    typed = (
        OWN
        + '\n# Two at once.\n[[override]]\nstudent = ["ana", "bia"]\ncheck = "style"\nscore = 1  # so-so\n'
    )
    (desk.folder / "overrides.toml").write_text(typed)
    status, text = desk.request("/student/ana/decide", stale)
    assert (status, "Clarity: 1" in text, overrides(desk)) == (409, True, typed)
    desk.decide("ana", kind="check", check="style", score="2")
    assert (desk.mark("ana"), desk.mark("bia")) == ("10 of 10", "4 of 10")
    assert overrides(desk).startswith(typed.replace('"ana", ', ""))

    (desk.folder / "overrides.toml").write_text(OWN + "[[override]\n")
    status, text = desk.request("/student/ana/decide", stale)
    assert (status, "line 3" in text, overrides(desk)) == (400, True, OWN + "[[override]\n")


def test_one_decision_for_many_and_one_edit_of_the_bank_reach_everyone(desk):
    link = re.search(r'href="(/many\?diagnosis=[^"]+)"', desk.get("/student/bia"))[1].replace("&amp;", "&")
    chosen = re.findall(r'name="chosen"[^>]* value="([^"]+)" checked', desk.get(link))
    desk.request("/many", {"action": "comment", "text": "Use return.", "deduction": "1", "chosen": chosen})
    assert [desk.mark(name)[0] for name in ("ana", "bia", "caio")] == ["8", "2", "2"]
    id, seen = re.search(r'name="id" value="(\w+)".*?value="(\w+)"', desk.get("/bank")).groups()
    edit = {"id": id, "seen": seen, "text": "Use return, not print.", "deduction": "2"}
    desk.request("/bank", edit)
    assert [desk.mark(name)[0] for name in ("ana", "bia", "caio")] == ["8", "1", "1"]
    assert desk.request("/bank", edit)[0] == 409


def test_trying_a_program_shows_its_dialogue_as_text_and_is_confined(desk):
    def tried(**form):
        return desk.request("/student/bia/try", {"call": "", **form})[1]

    assert "&lt;b&gt;Número&lt;/b&gt;: </samp>" in tried()
    assert "<kbd>21</kbd>\n42" in tried(keys=["21"])
    assert "stopped with ValueError" in tried(keys=["x"])
    assert "It returned None." in tried(call="dobro(2)")
    assert "PermissionError" in tried(call=f"open({str(desk.folder / 'grader.toml')!r}).read()")
    assert "<script>alert" not in desk.get("/student/caio")


@pytest.mark.slow
def test_after_a_kill_grade_gives_the_desks_marks_without_it(course):
    with Desk(course, "--lang", "en") as desk:
        desk.decide("ana", kind="check", check="style", score="1")
        desk.decide("duda", kind="entry", entry="outra.py", reason="The other file.")
        assert desk.mark("duda") == "3 of 10 Provisional"
        desk.decide("caio", kind="file", name="../../conta.py", program=RIGHT, reason="One word.")
        desk.decide("caio", kind="check", check="style", score="0.5")
        marks = {name: float(desk.mark(name).split()[0]) for name in ("ana", "bia", "caio", "duda")}
    assert marks == {"ana": 9, "bia": 3, "caio": 8.5, "duda": 3}
    assert [file.name for file in course.glob("repairs/*/*")] == ["conta.py"]
    assert grader("grade", "class", "-o", "fresh", cwd=course).returncode == 0
    assert {id: row["score"] for id, row in results_in(course / "fresh").items()} == marks


@pytest.mark.slow
def test_assistants_write_their_own_files_and_closing_writes_the_report(course):
    with Desk(course.parent, "course/report", "--lang", "en", "--author", "Rui Sá") as desk:
        desk.decide("ana", kind="check", check="style", score="1")
        assert desk.close() == 0
    assert (course / "overrides.toml").read_text() == OWN
    assert 'author = "Rui Sá"' in (course / "overrides.rui-sa.toml").read_text(encoding="utf-8")
    assert results_in(course / "report")["ana"]["score"] == 9
    with Desk(course, "--lang", "en") as desk:
        status, text = desk.decide("ana", kind="check", check="style", score="2")
        assert (status, "decided in overrides.rui-sa.toml" in text) == (400, True)
        assert re.findall(r"/student/(\w+)\?author[^>]*>\1", desk.get("/?author=Rui+S%C3%A1")) == ["ana"]


@pytest.mark.slow
def test_a_regrade_made_elsewhere_is_picked_up_and_an_old_page_cannot_mark_the_new_files(course):
    with Desk(course, "--lang", "en") as desk:
        seen = desk.seen("bia")
        (course / "class/bia/conta.py").write_text(RIGHT, encoding="utf-8")
        assert grader("grade", "class", cwd=course).returncode == 0
        assert desk.mark("bia") == "8 of 10 Provisional"
        form = {"kind": "check", "check": "style", "score": "0", "seen": seen}
        assert desk.request("/student/bia/decide", form)[0] == 409


def test_check_never_imports_the_desk(graded):
    done = grader("check", "class/ana", cwd=graded, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "grader.grading.single" in done.stderr
    assert not re.search(r"flask|tomlkit|grader\.desk", done.stderr)
