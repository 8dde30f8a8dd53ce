"""The desk over HTTP. The browser's part is in tests/browser/test_review.py."""

import http.client
import json
import re
import shutil
import socket

import pytest

from tests.programs import ROOT, grader, results_in
from tests.web.running import ASSIGNMENT, FILES, RIGHT, Desk, write_course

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
    for before in reversed(marks[:-1]):
        desk.undo()
        assert desk.mark("bia") == before
    assert 'id="undo"' not in desk.get("/")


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
    assert overrides(desk).startswith(typed)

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
    assert "Marks that will change: 2." in desk.request("/bank", edit)[1]
    desk.request("/bank", edit | {"confirmed": "2"})
    assert [desk.mark(name)[0] for name in ("ana", "bia", "caio")] == ["8", "1", "1"]
    assert desk.request("/bank", edit)[0] == 409


def test_trying_a_program_shows_its_dialogue_as_text_and_is_confined(desk):
    def tried(**form):
        return desk.request("/student/bia/try", {"call": "", **form})[1]

    assert "&lt;b&gt;Número&lt;/b&gt;: </samp>" in tried()
    assert "<kbd>21</kbd>\n42" in tried(keys=["21"])
    assert "ValueError: invalid literal" in tried(keys=["x"])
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
        assert "decided in overrides.rui-sa.toml" in desk.revise("ana", 0, "remove")[1]
        assert re.findall(r"/student/(\w+)\?author[^>]*>\1", desk.get("/?author=Rui+S%C3%A1")) == ["ana"]
        assert "disagree" in desk.decide("ana", kind="check", check="style", score="2")[1]
        assert desk.mark("ana") == "8 of 10 Provisional"
        assert "disagree" not in desk.decide("ana", kind="check", check="style", score="2")[1]
        assert desk.mark("ana") == "10 of 10"
        desk.decide("ana", kind="check", check="style", score="0")
        assert desk.mark("ana") == "8 of 10"


@pytest.mark.slow
def test_a_regrade_made_elsewhere_is_picked_up_and_an_old_page_cannot_mark_the_new_files(course):
    with Desk(course, "--lang", "en") as desk:
        seen = desk.seen("bia")
        (course / "class/bia/conta.py").write_text(RIGHT, encoding="utf-8")
        assert grader("grade", "class", cwd=course).returncode == 0
        assert desk.mark("bia") == "8 of 10 Provisional"
        form = {"kind": "check", "check": "style", "score": "0", "seen": seen}
        assert desk.request("/student/bia/decide", form)[0] == 409


def test_keeping_the_mark_keeps_the_one_that_the_teacher_set(desk):
    desk.decide("bia", kind="mark", score="7", reason="Oral exam.")
    desk.decide("bia", kind="check", check="style", score="1")
    assert 'id="doubts"' in desk.get("/student/bia")
    desk.decide("bia", kind="reviewed", reason="It stands.")
    assert (desk.mark("bia"), 'id="doubts"' in desk.get("/student/bia")) == ("7 of 10", False)


def test_what_a_person_typed_is_never_changed(desk):
    typed = '[[override]]\nstudent = "bia"\ncheck = "dobro"\nstatus = "failed"  # protocolo 81\nreason = "x"'
    (desk.folder / "overrides.toml").write_text(typed)
    desk.decide("bia", kind="check", check="dobro", status="passed", reason="Accepted.")
    assert desk.mark("bia") == "8 of 10 Provisional"
    desk.undo()
    desk.revise("bia", 0, "remove")
    assert 'id="decisions"' not in desk.get("/student/bia")
    assert overrides(desk).startswith(typed)


def test_a_read_only_file_is_left_alone_and_the_undo_waits(desk):
    desk.decide("ana", kind="check", check="style", score="2")
    file, before = desk.folder / "overrides.toml", overrides(desk)
    file.chmod(0o444)
    status, text = desk.undo()
    file.chmod(0o644)
    assert (status, "cannot be written" in text, overrides(desk)) == (400, True, before)
    desk.undo()
    assert desk.mark("ana") == "8 of 10 Provisional"


def test_an_old_page_cannot_undo_a_decision_that_it_never_showed(desk):
    desk.decide("ana", kind="check", check="style", score="2")
    action = desk.last_action()
    desk.undo()
    desk.decide("bia", kind="check", check="style", score="2")
    assert (desk.request("/undo", {"action": action})[0], desk.mark("bia")) == (400, "5 of 10")


def test_a_repair_that_cannot_be_kept_is_explained(desk):
    (desk.folder / "repairs").write_text("")
    status, text = desk.decide("bia", kind="file", name="conta.py", program=RIGHT, reason="One word.")
    (desk.folder / "repairs").unlink()
    assert (status, "Not a directory" in text, overrides(desk)) == (400, True, OWN)


@pytest.mark.parametrize("change", [{"title1": ""}, {"points1": "1"}, {"scale": "5"}])
def test_settings_with_no_room_for_a_decision_are_refused(desk, change):
    desk.decide("ana", kind="check", check="style", score="2")
    desk.decide("ana", kind="mark", score="9", reason="Oral exam.")
    status, text = desk.regrade(**change)
    assert (status, "A decision about ana" in text) == (400, True)
    assert (desk.folder / "grader.toml").read_text() == FILES["grader.toml"]


@pytest.mark.slow
def test_a_decision_about_one_member_leaves_the_teams_to_the_others(course):
    typed = '[[override]]\nstudent = "T1"\nmark = 7\nreason = "Oral exam."\n'
    write_course(course, {"roster.csv": "id,team\nana,T1\nzeca,T1\n", "overrides.toml": typed})
    assert grader("grade", "class", "--roster", "roster.csv", cwd=course).returncode == 0
    with Desk(course, "--lang", "en") as desk:
        desk.decide("ana", kind="mark", score="8", reason="She led it.")
        assert (desk.mark("ana"), desk.mark("zeca")) == ("8 of 10", "7 of 10")
        desk.undo()
        assert desk.mark("ana") == "7 of 10"
        desk.revise("zeca", 0, "remove")
        assert (desk.mark("ana"), desk.mark("zeca")) == ("7 of 10", "8 of 10 Provisional")


@pytest.mark.slow
def test_confirming_settles_an_entry_or_a_modules_line_and_a_repair_takes_comments(course):
    write_course(course, {"class/ana/conta.py": "import extra\n" + RIGHT, "class/ana/extra.py": "x = 1\n"})
    assert grader("grade", "class", cwd=course).returncode == 0
    with Desk(course, "--lang", "en") as desk:
        desk.decide("ana", kind="comment", text="Why x?", line="1", place="/extra.py")
        desk.decide("duda", kind="entry", entry="outra.py", reason="The other file.")
        desk.decide("bia", kind="file", name="conta.py", program="\n" + RIGHT, reason="One word.")
        desk.decide("bia", kind="comment", text="Like this.", line="3", place="/conta.py")
        write_course(course, {"class/ana/extra.py": "x = 2\n", "class/duda/outra.py": RIGHT})
        desk.regrade()
        for name in ("ana", "duda"):
            assert 'id="doubts"' in desk.get(f"/student/{name}")
            desk.revise(name, 0, "confirm")
            assert 'id="doubts"' not in desk.get(f"/student/{name}")
        assert re.search(r'(?s)id="f0-L3".*Like this\..*id="f0-L4"', desk.get("/student/bia"))


@pytest.mark.slow
def test_a_wrong_assignment_roster_or_seed_is_put_right_on_the_page(tmp_path):
    settings = 'assignment = "nim"\r\n[by_hand.style]\r\ntitle = { pt = "Clareza", en = "Clarity" }\r\npoints = 2\r\n'
    course = write_course(tmp_path, FILES | {"grader.toml": settings, "roster.csv": "id\nzeca\n"})
    assert grader("grade", "class", cwd=course).returncode == 0
    with Desk(course, "--lang", "en") as desk:
        desk.regrade(assignment="conta")
        assert desk.mark("ana") == "8 of 10 Provisional"
        assert (course / "grader.toml").read_bytes() == settings.replace("nim", "conta").encode()
        assert grader("grade", "class", "--roster=roster.csv", "--seed=5", cwd=course).returncode == 0
        assert "zeca" in desk.get("/")
        desk.regrade(**{"without-roster": "on"})
        assert "zeca" not in desk.get("/")
        assert "seed" not in (course / "grader.toml").read_text()
        desk.regrade(seed="6")
        desk.decide("ana", kind="check", check="style", score="1")
        assert json.loads((course / "report/results.json").read_text())["seed"] == 6
        desk.regrade(assignment="nim")
        assert "Decisions left aside" in desk.get("/")


@pytest.mark.slow
def test_a_canvas_column_with_a_slash_survives_grading_again(course):
    sheet = (
        "Student,ID,SIS Login ID,Section,EP 1/2 (12),EP 2/2 (13)\nPoints Possible,,,,10,10\nana,5,ana,A,,\n"
    )
    write_course(course, {"canvas.csv": sheet})
    assert grader("grade", "class", "--worksheet=canvas.csv", "--column=EP 1/2", cwd=course).returncode == 0
    with Desk(course, "--lang", "en") as desk:
        desk.regrade()
        desk.decide("ana", kind="check", check="style", score="1")
        desk.get("/finish")
        assert "ana,5,ana,A,9" in desk.get("/download/worksheet.csv")


@pytest.mark.slow
def test_files_changed_behind_the_desk_reach_its_marks_and_downloads(course):
    def downloaded():
        desk.get("/finish")
        return desk.get("/download/grades.csv")

    with Desk(course, "--lang", "en") as desk:
        before = downloaded()
        write_course(course, {"overrides.toml": '[[override]]\nstudent = "ana"\nmark = 1\nreason = "x"\n'})
        assert grader("grade", "class", cwd=course).returncode == 0
        write_course(course, {"overrides.toml": OWN})
        assert downloaded() == before
        (course / "report/grades.csv").unlink()
        assert downloaded() == before
        write_course(course, {"conta/assignment.py": ASSIGNMENT.replace("points=5", "points=15")})
        assert desk.mark("ana") == "18 of 20 Provisional"
        desk.decide("ana", kind="check", check="style", score="2")
        desk.process.terminate()
        assert desk.process.wait() == 0
    assert results_in(course / "report")["ana"]["score"] == 20


@pytest.mark.slow
def test_a_folder_that_kept_no_files_opens_with_its_marks(tmp_path):
    with Desk(shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "course"), "--lang", "en") as desk:
        assert desk.mark("bia") == "5 of 10"


def test_check_never_imports_the_desk(graded):
    done = grader("check", "class/ana", cwd=graded, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "grader.grading.single" in done.stderr
    assert not re.search(r"flask|tomlkit|grader\.web", done.stderr)
