import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from grader.core.results import Person
from grader.reports.html.overview import class_page
from tests.sample_results import large_class, sample_class, write_pages

pytestmark = pytest.mark.browser

REFERENCE = Path(__file__).parents[2] / "reference" / "nim" / "jogo_nim.py"


def names(tab):
    return tab.locator("#rows th a").all_inner_texts()


@pytest.fixture
def index(tab, tmp_path):
    tab.goto(write_pages(sample_class("en"), tmp_path).as_uri())
    return tab


def test_from_grader_grade_to_a_students_page(tab, tmp_path):
    solution = REFERENCE.read_text(encoding="utf-8")
    programs = {"Ana": solution, "João": solution.replace("inválida", "invalida"), "Rui": "def partida(:\n"}
    for name, program in programs.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "jogo_nim.py").write_text(program, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "grader", "grade", "class", "-o", "out"], cwd=tmp_path, check=True)

    tab.goto((tmp_path / "out" / "index.html").as_uri())
    tab.click("[data-sort=score]")
    assert names(tab) == ["Rui", "João", "Ana"]
    tab.locator("#search").press_sequentially("joao")
    assert names(tab) == ["João"]
    tab.click("#rows th a")
    tab.wait_for_url("**/students/*")
    assert tab.inner_text("h1") == "João"
    assert tab.locator("#first .expected mark").first.inner_text() == "á"
    assert "Rui" not in tab.content()


def test_doubts_come_first_and_missing_marks_sort_last(index):
    assert names(index) == ["Davi Luz", "João Conceição", "Ana Lima", "Bruno Reis", "Érica Sá"]
    index.focus("[data-sort=score]")
    index.keyboard.press("Enter")
    assert names(index) == ["João Conceição", "Érica Sá", "Ana Lima", "Bruno Reis", "Davi Luz"]
    index.keyboard.press("Enter")
    assert names(index) == ["Ana Lima", "Érica Sá", "João Conceição", "Bruno Reis", "Davi Luz"]
    assert index.inner_text("[aria-sort=descending]") == "Mark"
    assert index.locator("#rows .unmarked").all_inner_texts() == ["Nothing handed in", "Grader error"]


def test_the_overview_filters_the_grid(index):
    index.click("#most-failed a >> text=An empty list")
    assert names(index) == ["João Conceição"]
    index.locator("#causes .jump").first.click()
    assert names(index) == ["João Conceição", "Érica Sá"]
    index.select_option("#show", "review")
    assert "Two files could be the entry." in index.inner_text("#rows")
    index.fill("#search", "nobody")
    assert index.inner_text("#range") == "No student matches."


def test_a_cell_leads_to_its_check_and_back_to_the_same_view(index):
    index.fill("#search", "CONCEICAO joão")
    index.click("#rows .blocked")
    index.wait_for_url("**/students/*")
    assert "The program runs to its end" in index.inner_text(":target")
    index.go_back()
    assert names(index) == ["João Conceição"]
    assert index.input_value("#search") == "CONCEICAO joão"


@pytest.fixture
def enrolled(tab, tmp_path):
    results, grades = large_class(240), []
    for n, grade in enumerate(results.marks):
        columns = (("Turma", f"T{n % 2}"), ("Monitor", ("Lia", "Rui", "Téo")[n % 3]))
        grades.append(replace(grade, person=Person(grade.name, (f"m{n}@x.br",), columns=columns)))
    (tmp_path / "index.html").write_text(class_page(replace(results, marks=tuple(grades))), encoding="utf-8")
    (tmp_path / "students").mkdir()
    for grade in grades:
        (tmp_path / "students" / grade.page).write_text("<title>A student</title>")
    tab.goto((tmp_path / "index.html").as_uri())
    return tab


def place(tab):
    return tab.evaluate(
        "[scrollY, scroller.scrollTop, range.textContent, document.querySelector('details').open]"
    )


def test_the_rosters_columns_and_keys_narrow_the_grid(enrolled):
    enrolled.select_option("[data-group=Turma]", label="T1 (120)")
    enrolled.select_option("[data-group=Monitor]", label="Téo (80)")
    assert names(enrolled)[:2] == ["S00029 Araújo", "S00059 Araújo"]
    assert enrolled.inner_text("#range") == "1–40 of 40"
    enrolled.fill("#search", "M11@x.br")
    assert names(enrolled) == ["S00011 Araújo"]
    enrolled.emulate_media(media="print")
    assert enrolled.is_visible("[data-group=Turma]") and not enrolled.is_visible("#show")


def test_back_and_reload_keep_the_place_and_the_filter(enrolled):
    enrolled.click("#causes summary")
    enrolled.select_option("[data-group=Turma]", "=T0")
    enrolled.click("#next")
    link = enrolled.locator("#rows th a").nth(40)
    link.scroll_into_view_if_needed()
    before = place(enrolled)
    assert before[0] > 0 and before[1] > 0 and before[2:] == ["51–100 of 120", True]
    enrolled.reload()
    assert place(enrolled) == before
    link.click()
    enrolled.wait_for_url("**/students/*")
    enrolled.go_back()
    assert place(enrolled) == before
    assert enrolled.input_value("[data-group=Turma]") == "=T0"


def test_back_undoes_a_jump_to_the_grid(enrolled):
    link = enrolled.locator("#causes .jump").first
    link.scroll_into_view_if_needed()
    before = place(enrolled)
    link.click()
    assert place(enrolled)[0] > before[0] and place(enrolled)[2] != before[2]
    enrolled.go_back()
    assert place(enrolled) == before


def test_a_large_class_is_drawn_a_page_at_a_time(tab, tmp_path):
    (tmp_path / "index.html").write_text(class_page(large_class(5000)), encoding="utf-8")
    tab.goto((tmp_path / "index.html").as_uri())
    assert tab.evaluate("document.querySelectorAll('*').length") < 10_000
    tab.click("[data-sort=name]")
    tab.click("#next")
    assert (tab.inner_text("#range"), names(tab)[0]) == ("51–100 of 5000", "S00050 Araújo")
    tab.fill("#search", "araujo s04999")
    assert names(tab) == ["S04999 Araújo"]


CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = (element) => {
    const colour = channels(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *")].map((element) => {
    const ratio = light(channels(getComputedStyle(element).color)) / light(behind(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_fit_a_phone_with_enough_contrast(tab, tmp_path, scheme):
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.emulate_media(color_scheme=scheme)
    for page in write_pages(sample_class(), tmp_path), tmp_path / "students" / "joão.html":
        tab.goto(page.as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") == 320
        assert tab.evaluate(CONTRAST) >= 4.5
