"""A student's page on a phone: the first fix comes first, and code can be read."""

import pytest

from tests.browser.audit import violations
from tests.intake.handing import write
from tests.lists.weekly import RIGHT, write_list
from tests.programs import grader

pytestmark = pytest.mark.browser

WRONG = """def escolhe_o_maior_dos_dois_numeros(primeiro_numero,segundo_numero):
    if primeiro_numero>segundo_numero:
        if True:
            return min(primeiro_numero,segundo_numero,primeiro_numero+segundo_numero)
    return segundo_numero
def maior(a, b):
    return escolhe_o_maior_dos_dois_numeros(a,b)
"""
OVERRIDES = """[[override]]
student = "ana"
exercise = "maior"
line = 4
comment = "Esta linha devolve o menor dos dois números, e o enunciado pede o maior deles."
"""
BROKEN_WORDS = """() => {
  const broken = [];
  for (const code of document.querySelectorAll("code:not(footer *)")) {
    const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
      }
    }
  }
  return broken;
}"""
WIDTH, HEIGHT = 360, 640


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone")
    write_list(folder, 'order = ["paridade", "fatorial", "vogal", "maior"]')
    write(folder / "class" / "ana", {**RIGHT, "maior.py": WRONG})
    for name, file in ("bia", "paridade.py"), ("eva", "fatorial.py"):
        write(folder / "class" / name, {**RIGHT, file: "print(1 / 0)\n"})
    write(folder, {"overrides.toml": OVERRIDES})
    assert grader("grade", "class", "-a", "lista", "-o", "out", "-j", 1, cwd=folder).returncode == 0
    return folder / "out"


@pytest.fixture
def phone(tab, report):
    tab.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    tab.goto((report / "students" / "ana.html").as_uri())
    return tab


def test_the_first_fix_is_on_the_first_screen_even_if_it_is_in_the_last_exercise(phone):
    finding = phone.locator("main .finding").first.bounding_box()
    assert finding["y"] + finding["height"] < HEIGHT
    assert phone.inner_text("#start-here h3").startswith("Maior: ")
    phone.click("#start-here a")
    assert phone.get_attribute(".check:target", "id") == "check-maior.pares"


def test_no_word_of_code_is_broken_and_the_page_does_not_scroll_sideways(phone):
    assert phone.locator(".trace-table tbody tr").count() > 3
    assert phone.evaluate(BROKEN_WORDS) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == WIDTH


def test_a_comment_on_a_long_line_stays_on_the_screen(phone):
    comment = phone.locator(".file .comment").bounding_box()
    assert comment["x"] + comment["width"] <= WIDTH


def test_axe_finds_no_violation(phone, axe):
    assert violations(phone, axe) == []


def test_a_card_of_the_class_page_leads_to_the_students_of_its_exercise_alone(phone, report):
    phone.goto((report / "index.html").as_uri())
    phone.locator(".cause", has_text="Fatorial").locator(".jump").click()
    assert phone.locator("#rows th a").all_inner_texts() == ["eva"]
