"""At the desk a teacher reads one language, and is never told to type a setting or a flag."""

import ast
import html
import json
import pickle
import re
import shutil
import zipfile

import pytest

from grader.core.errors import InputError, explain
from tests.programs import ROOT, grader
from tests.web.running import ASSIGNMENT, FILES, RIGHT, Desk, write_course

TEXTS = ROOT / "grader/core/texts"
NEVER_AT_THE_DESK = ("cli", "kit", "verify", "ci", "checks/assignment/scaffold")
OWN = "format = 1\n"
CRASHES = RIGHT.replace("int(input('Número: '))", "int('Número: ')")
OWN_DIAGNOSES = """from grader import Diagnosis, Text
def gives(value):
    return lambda call: call.value == value
zero = Diagnosis("gives-zero", "It gives 0.", gives(0), title=Text("Sempre zero", "Always zero"))
one = Diagnosis("gives-one", "It always gives 1. Multiply n by 2.", gives(1))
task.compare_function("outro", "dobro", [4, 5], diagnoses=[zero, one])
"""


def catalogue(name):
    return json.loads((TEXTS / f"{name}.json").read_text(encoding="utf-8"))


def words_of(page):
    """What a person reads: no tag, style or script."""
    return " ".join(html.unescape(re.sub(r"(?s)<(style|script).*?</\1>|<.*?>", " ", page)).split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    files = {
        "conta/assignment.py": ASSIGNMENT + OWN_DIAGNOSES,
        "class/eva/conta.py": CRASHES,
        "class/fabio/conta.py": RIGHT.replace("2 * n", "0"),
        "class/gil/conta.py": RIGHT.replace("2 * n", "1"),
        "overrides.toml": OWN,
    }
    folder = write_course(tmp_path_factory.mktemp("graded"), FILES | files)
    assert grader("grade", "class", cwd=folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def shared(graded, tmp_path_factory):
    with Desk(shutil.copytree(graded, tmp_path_factory.mktemp("shared") / "course"), "--lang", "pt") as desk:
        yield desk


@pytest.fixture
def desk(shared):
    (shared.folder / "overrides.toml").write_text(OWN)
    shared.get("/")
    return shared


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def plain_errors(source):
    """Returns the lines on which an error's message is not a call, a catalogue's Text or another error's."""
    tree, lines = ast.parse(source), []
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        values = {
            ast.unparse(node.targets[0]): node.value
            for node in ast.walk(function)
            if isinstance(node, ast.Assign)
        }
        for call in [node for node in ast.walk(function) if isinstance(node, ast.Call)]:
            if ast.unparse(call.func) not in ("InputError", "CannotConfine", "MissingPackage"):
                continue
            message = values.get(ast.unparse(call.args[0]), call.args[0])
            is_text = isinstance(message, ast.Call) and isinstance(message.func, ast.Name)
            if not (is_text and message.func.id != "str") and not ast.unparse(message).endswith(".text"):
                lines.append(call.lineno)
    return lines


@pytest.mark.parametrize(
    "message", ['"no"', 'f"no {x}"', "plain", "str(x)", 'say("no").en', 'say("no").get(x)']
)
def test_a_plain_message_is_noticed(message):
    assert plain_errors(f"def f(x):\n    plain = 'no'\n    raise InputError({message})") == [3]


def test_every_error_that_can_reach_the_desk_comes_from_a_catalogue():
    found = []
    for file in (ROOT / "grader").rglob("*.py"):
        name, source = file.relative_to(ROOT / "grader").as_posix(), file.read_text(encoding="utf-8")
        if not name.startswith(NEVER_AT_THE_DESK) and "core.errors" in source:
            found += [f"{name}:{line}" for line in plain_errors(source)]
    assert found == []


def test_every_sentence_that_an_error_asks_for_exists_and_is_given_its_slots():
    """Many are raised so seldom that no other test would meet a slip."""
    calls = []
    for file in (ROOT / "grader").rglob("*.py"):
        if 'explain("' in (source := file.read_text(encoding="utf-8")):
            calls += [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in calls:
        if ast.unparse(call.func) == "explain" and isinstance(call.args[0], ast.Constant):
            assert explain(call.args[0].value, **{keyword.arg: 1 for keyword in call.keywords}).pt


def test_an_error_keeps_both_wordings_on_its_way_from_a_worker():
    sent = InputError(explain("desk.stopped"), in_terminal="Add --flag.").at("a.toml")
    received = pickle.loads(pickle.dumps(sent))
    assert received.text.pt == "a.toml: A correção foi interrompida."
    assert str(received) == "a.toml: Add --flag."


@pytest.mark.parametrize("language", ["pt", "en"])
def test_a_doubt_names_no_setting_and_no_flag(language):
    sentences = catalogue(f"doubts.{language}").values()
    assert [text for text in sentences if re.search(r" = |sha256| --?[a-z]|toml|{position}", text)] == []


@pytest.mark.parametrize("language", ["pt", "en"])
def test_an_error_names_a_flag_only_in_the_command_that_opens_the_desk(language):
    sentences = catalogue(f"errors.{language}").values()
    assert [text for text in sentences if re.search(r"(?<!grader review) --?[a-z]", text)] == []


@pytest.mark.parametrize("language", ["pt", "en"])
def test_every_button_that_a_doubt_or_an_error_names_is_at_the_desk(language):
    sentences = [*catalogue(f"doubts.{language}").values(), *catalogue(f"errors.{language}").values()]
    sentences.append(catalogue(f"sandbox.{language}")["review.desk"])
    named = set(re.findall("“([^{}]*?)”", " ".join(sentences)))
    assert named - set(catalogue(f"desk.{language}").values()) == set()


def test_every_cause_that_the_grader_explains_has_a_title():
    names = {key.removeprefix("slip.").partition(".")[0] for key in catalogue("crashes.en")}
    assert names - set(catalogue("causes.en")) == set()


@pytest.mark.parametrize("folder", ["nim_common", "nim-amigavel", "nim-palitos"])
def test_every_cause_of_a_bundled_game_has_a_title(folder):
    keys = json.loads((ROOT / "reference" / folder / "messages.en.json").read_text(encoding="utf-8"))
    names = {key.split(".")[1] for key in keys if key.startswith("why.")}
    assert {name for name in names if f"cause.{name}" not in keys} <= set(catalogue("causes.en"))


@pytest.mark.parametrize("title", ["Texto que não é número", "Sempre zero", "It always gives 1"])
def test_the_filter_offers_a_cause_by_its_title(desk, title):
    assert f">{title} (1)</option>" in desk.get("/")


@pytest.mark.parametrize("path", ["/", "/many?diagnosis=text-is-not-a-number", "/student/eva"])
def test_no_page_shows_the_stable_name_of_a_cause(desk, path):
    assert "text-is-not-a-number" not in words_of(desk.get(path))


def test_the_class_page_has_the_title_and_the_results_the_stable_name(graded):
    page = words_of((graded / "report/index.html").read_text(encoding="utf-8"))
    assert "Text that is not a number" in page
    assert "text-is-not-a-number" not in page
    assert '"text-is-not-a-number"' in (graded / "report/results.json").read_text(encoding="utf-8")


STALE = OWN + '[[override]]\nstudent = "bia"\nmark = 7\nreplaces = 1\nsha256 = "abcdef"\nreason = "Oral."\n'


@pytest.mark.parametrize("path", ["/", "/student/bia"])
def test_a_doubt_names_the_decision_and_not_its_place_in_a_file(desk, path):
    (desk.folder / "overrides.toml").write_text(STALE)
    page = words_of(desk.get(path))
    assert "continua valendo: a nota final 7." in page
    assert not re.search(r"sha256|replaces|\(overrides.toml\)", page)


@pytest.mark.slow
def test_the_class_page_still_says_what_to_type(course):
    (course / "overrides.toml").write_text(STALE)
    grader("grade", "class", cwd=course)
    assert "confirm it with replaces = " in (course / "report/index.html").read_text(encoding="utf-8")


def test_a_mistake_in_the_overrides_file_is_told_in_portuguese(desk):
    (desk.folder / "overrides.toml").write_text(
        OWN + '[[override]]\nstudent = "anna"\nmark = 7\nreason = "r"\n'
    )
    assert "ninguém nesta turma é 'anna': você quis dizer ana?" in words_of(desk.get("/"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "content", "told"),
    [
        ("submissions", b"PK\x03\x04 cut short", "bad.zip está danificado"),
        ("worksheet", b"a,b\n1,2\n", "bad.csv não tem o cabeçalho"),
        ("roster", b"%PDF-1.4", "bad.csv não é uma tabela de texto"),
    ],
)
def test_a_bad_file_is_named_in_portuguese_by_the_name_that_it_was_given(course, field, content, told):
    name = "bad.zip" if field == "submissions" else "bad.csv"
    (course / name).write_bytes(content)
    with Desk(course, "--lang", "pt") as desk:
        page = words_of(desk.drop(**{field: name}))
    assert f" {told}" in page


@pytest.mark.slow
def test_a_damaged_program_in_a_download_is_told_in_portuguese(course):
    with zipfile.ZipFile(course / "late.zip", "w") as archive:
        archive.writestr("hugo/conta.py", RIGHT)
        archive.writestr("iris/conta.py", "# intact\n" + RIGHT)
    (course / "late.zip").write_bytes((course / "late.zip").read_bytes().replace(b"intact", b"broken"))
    with Desk(course, "--lang", "pt") as desk:
        page = words_of(desk.drop(submissions="late.zip"))
    assert "o zip está danificado neste ponto" in page
    assert "Errno" not in page


@pytest.mark.slow
def test_an_authors_mistake_is_said_to_be_one(course):
    (course / "conta/assignment.py").write_text(ASSIGNMENT + "1 / 0\n")
    with Desk(course, "--lang", "pt") as desk:
        assert re.search("O exercício tem um erro.*ZeroDivisionError", words_of(desk.get("/")))


def test_the_first_page_shows_the_students_language_in_use(desk):
    assert '<option value="">O do exercício (Inglês)</option>' in desk.get("/start")


@pytest.mark.slow
def test_the_first_page_says_that_an_assignment_has_one_language(course):
    (course / "conta/assignment.py").write_text(ASSIGNMENT.replace('"conta", ', '"conta", title="Twice", '))
    with Desk(course, "--lang", "en") as desk:
        assert "written in one language" in desk.get("/start")


def test_it_does_not_say_so_of_one_with_no_titles_of_its_own(desk):
    assert "um só idioma" not in desk.get("/start")


@pytest.mark.slow
def test_the_chosen_language_reaches_the_students_even_after_a_flag_chose_another(course):
    grader("grade", "class", "--lang", "en", cwd=course)
    with Desk(course, "--lang", "en") as desk:
        assert '<option value="en" selected>' in desk.get("/start")
        desk.regrade(language="pt")
        assert '<option value="pt" selected>' in desk.get("/start")
    assert 'language = "pt"' in (course / "grader.toml").read_text()
    assert '<html lang="pt' in (course / "report/students/ana.html").read_text(encoding="utf-8")
