"""The kit's page: the file on show is the one that is graded, and it downloads under the name asked for."""

import pytest

from tests.browser.audit import violations
from tests.intake.handing import notebook
from tests.programs import EXAMPLES

pytestmark = pytest.mark.browser

NAMES = ["bissexto", "viagem", "escada", "mediana", "algarismos", "cofrinho", "despesas"]
RIGHT = {name: (EXAMPLES / f"lista-exemplo/ana/{name}.py").read_text(encoding="utf-8") for name in NAMES}
UNLIKE_ANY = "print('oi')\n"


def is_in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return 0 <= box["y"] <= page.viewport_size["height"] - box["height"]


@pytest.mark.parametrize("name", ["bissexto (1).py", "bissexto.ipynb", "main.py", "Untitled0.ipynb"])
def test_a_file_of_any_name_takes_its_exercises_place_and_its_edits_are_graded(lista, name):
    newer = "# de novo\n" + RIGHT["bissexto"]
    lista.pick({"bissexto.py": RIGHT["bissexto"]})
    lista.pick({name: notebook(newer) if name.endswith(".ipynb") else newer})
    assert f"{name} → bissexto.py" in lista.news
    assert lista.download() == ("bissexto.py", newer)
    assert lista.check(UNLIKE_ANY)["bissexto.resposta"] == "failed"


def test_a_second_version_is_not_checked_until_it_takes_the_place_of_the_first(lista, axe):
    lista.pick({"escada.py": RIGHT["escada"], "escada.ipynb": notebook(RIGHT["escada"])})
    lista.write("escada.ipynb", UNLIKE_ANY)
    assert lista.check() is None
    assert "escada.ipynb está fora da correção" in lista.news
    assert violations(lista.page, axe) == []
    lista.page.select_option("#exercise", "escada.py")
    lista.click("#use")
    assert lista.check()["escada.desenho"] == "failed"
    assert lista.download() == ("escada.py", UNLIKE_ANY)


def test_a_file_that_is_like_no_exercise_is_offered_to_the_one_on_show(lista):
    lista.page.select_option("#file", "viagem.py")
    lista.pick({"main.py": UNLIKE_ANY})
    assert lista.page.input_value("#exercise") == "viagem.py"
    assert is_in_view(lista.page, "#use")
    lista.write("escada.py", RIGHT["escada"])
    lista.check()
    assert "main.py" in lista.page.inner_text("#not-graded")
    assert lista.page.inner_text("#on-show").split() == ["Escada", "1", "de", "1"]


def test_an_exercises_file_never_takes_the_place_of_anothers(lista):
    lista.pick({"mediana.py": RIGHT["mediana"]})
    lista.pick({"cofrinho.py": RIGHT["cofrinho"] + RIGHT["mediana"]})
    lista.page.select_option("#file", "mediana.py")
    assert lista.page.input_value("#code") == RIGHT["mediana"]


def test_a_tab_that_wakes_takes_the_draft_that_another_left(lista):
    leave = """() => {
        const key = Object.keys(localStorage).find((key) => key.includes("draft"));
        localStorage[key] = JSON.stringify({files: [{name: "escada (1).py", text: "novo"}], current: "escada (1).py"});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    lista.page.evaluate(leave)
    assert lista.page.input_value("#code") == "novo"


def test_a_whole_list_in_one_notebook_is_split_into_its_exercises(lista):
    reading, drawing = RIGHT["escada"].split("\n", 1)
    others = [RIGHT[name] for name in NAMES if name != "escada"]
    lista.pick({"Untitled0.ipynb": notebook(reading, drawing, *others)})
    assert "foi dividido" in lista.news
    assert set(lista.check().values()) == {"passed"}
    lista.page.select_option("#file", "viagem.py")
    assert lista.download() == ("viagem.py", RIGHT["viagem"])


def test_the_file_that_a_notebook_writes_is_the_program(lista):
    lista.pick({"aula.ipynb": notebook("%%writefile mediana.py\n" + RIGHT["mediana"], "import mediana")})
    assert lista.download() == ("mediana.py", RIGHT["mediana"])


def test_a_notebooks_syntax_error_is_pointed_at(lista):
    lista.pick({"mediana.ipynb": notebook("x = 1", "def mediana(lista)\n    return 0")})
    assert lista.check()["mediana.file.compiles"] == "failed"


def test_what_was_typed_is_replaced_only_if_the_student_agrees(lista):
    lista.write("escada.py", UNLIKE_ANY)
    lista.agrees = False
    lista.pick({"main.py": RIGHT["escada"]})
    assert "escada.py" in lista.questions[0]
    assert lista.page.input_value("#code") == UNLIKE_ANY


@pytest.mark.parametrize(("text", "says"), [("%PDF-1.4", "é um PDF"), ("", "está vazio")])
def test_what_is_no_program_never_takes_the_place_of_one(lista, text, says):
    lista.pick({"escada.py": RIGHT["escada"]})
    lista.pick({"escada.py": text})
    assert says in lista.news
    assert lista.page.input_value("#code") == RIGHT["escada"]


def test_a_file_that_is_too_big_is_refused_in_view(lista, tmp_path):
    (tmp_path / "filme.py").write_bytes(bytes(20_000_001))
    lista.page.evaluate("scrollTo(0, 0)")
    lista.page.set_input_files("#picker", tmp_path / "filme.py")
    lista.wait()
    assert "20 MB" in lista.news
    assert is_in_view(lista.page, "#news")


def test_an_empty_file_is_not_downloaded(lista):
    downloads = []
    lista.page.once("download", lambda download: downloads.append(download.suggested_filename))
    lista.click("#save")
    assert "Ainda não há nada em bissexto.py" in lista.news
    lista.write("escada.py", UNLIKE_ANY)
    lista.download()
    assert downloads == ["escada.py"]


def test_another_file_or_language_during_a_check_changes_only_the_language(lista):
    page = lista.page
    lista.pick({"escada.py": RIGHT["escada"], "viagem.py": RIGHT["viagem"]})
    # In one go, so that the check cannot end in between.
    page.evaluate("""() => {
        document.querySelector("#check").click();
        document.querySelector("#language").click();
        document.querySelector("#file").value = "escada.py";
        document.querySelector("#file").dispatchEvent(new Event("change"));
    }""")
    lista.wait()
    in_english = page.text_content("#feedback .score")
    page.click("#language")
    assert "Mark" in in_english
    assert "Nota" in page.text_content("#feedback .score")
    assert not page.is_visible("#outdated")


def test_a_result_is_outdated_only_while_the_program_differs(lista):
    lista.check(UNLIKE_ANY)
    lista.page.fill("#code", "pass")
    assert lista.page.is_visible("#outdated")
    lista.page.fill("#code", UNLIKE_ANY)
    assert not lista.page.is_visible("#outdated")


def test_one_tap_mends_pasted_spaces_and_quotes(lista):
    right = RIGHT["escada"] + "aviso = 'as “aspas” de um texto ficam'\n"
    pasted = right.replace(" ", "\xa0").replace('"#"', "“#”").replace('"."', "‘.’") + "\u200b"
    lista.write("escada.py", pasted)
    assert lista.check()["escada.file.compiles"] == "failed"
    lista.click("#result .mending button")
    assert lista.page.input_value("#code") == right.replace('"."', "'.'")
    assert lista.verdicts["escada.desenho"] == "passed"
    assert lista.page.locator(".mending:visible").count() == 0


@pytest.mark.parametrize(
    ("edited", "line"),
    [
        ("# um\n# dois\nx = 1\ny = 1\nprint(1 / 0)\nz = 1\n# três\n", 5),
        ("y = 1\nprint(1 / 0)\nz = 1\n", 2),
        ("# um\nx = 1\ny = 1\nprint(1 / 2)\nz = 1\n", 4),
    ],
)
def test_a_link_follows_its_line_through_later_edits(lista, edited, line):
    lista.check("x = 1\ny = 1\nprint(1 / 0)\nz = 1\n")
    lista.page.fill("#code", edited)
    lista.page.locator("#feedback .place a").first.tap()
    lista.page.keyboard.type("  # aqui")
    assert lista.page.input_value("#code").split("\n")[line - 1].endswith("# aqui")
