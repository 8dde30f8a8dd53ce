"""Every kind of page under axe-core's rules, and without a mouse."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.audit import violations
from tests.sample_results import sample_class, write_pages

pytestmark = pytest.mark.browser

ROOT = Path(__file__).parents[2]

OVERRIDES = """format = 1
[[override]]
student = "Rui"
mark = 2
reason = "Recurso aceito."
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    solution = (ROOT / "reference" / "nim" / "jogo_nim.py").read_text(encoding="utf-8")
    programs = {"Lia": solution.replace("inválida", "invalida"), "Rui": "def partida(:\n", "Teo": solution}
    for name, program in programs.items():
        (folder / "class" / name).mkdir(parents=True)
        (folder / "class" / name / "jogo_nim.py").write_text(program, encoding="utf-8")
    (folder / "overrides.toml").write_text(OVERRIDES, encoding="utf-8")
    (folder / "turma.csv").write_text("nome,RA,Turma\nLia,1,A\nRui,2,A\nEva,3,B\nEva,4,B\n", encoding="utf-8")
    for command in "grade class -o out --roster turma.csv", "statement -o handout":
        subprocess.run([sys.executable, "-m", "grader", *command.split()], cwd=folder, check=True)
    write_pages(sample_class("en"), folder / "sample")
    return folder


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
@pytest.mark.parametrize(
    ("page", "shows"),
    [
        ("out/index.html", "#rows .tag.advice"),
        ("out/index.html", "[data-group=Turma]"),
        ("out/index.html", "#similar .pairs"),
        ("out/similar/*.html", ".match a"),
        ("out/students/*ia*.html", "#first mark"),
        ("out/students/*ui*.html", "#adjustments"),
        ("sample/index.html", "#rows .unmarked"),
        ("sample/students/joão.html", ".blocks"),
        ("sample/students/bruno.html", ".score.none"),
        ("handout/*.html", "pre kbd"),
    ],
)
def test_axe_finds_no_violation(tab, axe, pages, page, shows, scheme, width):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    tab.goto(next(pages.glob(page)).as_uri())
    assert tab.locator(shows).count()
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert violations(tab, axe) == []


def tab_to(tab, selector):
    """Press Tab until `selector` has the focus, which must show at every stop."""
    for _ in range(60):
        tab.keyboard.press("Tab")
        assert tab.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
        if tab.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_from_the_class_to_a_dialogue_by_keyboard(tab, pages):
    tab.goto((pages / "sample" / "index.html").as_uri())
    tab_to(tab, "header .jump")
    tab.keyboard.press("Enter")
    tab_to(tab, "#search")
    tab.keyboard.type("erica")
    tab_to(tab, "#rows th a")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/students/*")
    assert tab.inner_text("h1") == "Érica Sá"
    tab_to(tab, "#first summary")
    assert tab.is_visible("#first .screen")
    tab.keyboard.press("Space")
    assert not tab.is_visible("#first .screen")
