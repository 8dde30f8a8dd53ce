"""Stepping through a trace table, and reading it without a script."""

import pytest

from tests.browser.audit import violations
from tests.browser.test_accessibility import tab_to
from tests.programs import grader

pytestmark = pytest.mark.browser

ASSIGNMENT = """from grader import *
a = Assignment("a", file="s.py", language="en")
a.compare_function("sum", "total", [[1, 2]])
a.forbid("no-for", ["for"], points=0)
"""
PROGRAM = """def total(items):
    kept = "</template><b>"
    for item in items:
        kept = item
    return kept
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trace_table")
    (folder / "class").mkdir()
    (folder / "a").mkdir()
    (folder / "a" / "assignment.py").write_text(ASSIGNMENT)
    (folder / "a" / "s.py").write_text("def total(items):\n    return sum(items)\n")
    (folder / "class" / "ana.py").write_text(PROGRAM)
    assert grader("grade", "class", "-a", "a", "-o", "out", cwd=folder).returncode == 0
    return (folder / "out" / "students" / "ana.html").as_uri()


def test_the_keyboard_steps_through_the_code_and_its_variables(tab, page):
    tab.goto(page)
    assert tab.inner_text(".stepper .now").strip() == "def total(items):"
    tab_to(tab, ".stepper button:last-child")
    tab.keyboard.press("Enter")
    assert tab.inner_text(".state .new") == "kept = '</template><b>'"
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press("ArrowRight")
    assert tab.inner_text(".stepper .now").strip() == "kept = item"
    assert tab.locator(".state li").all_inner_texts() == ["items = [1, 2]", "kept = 1", "item = 1"]
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("End")
    assert "returns 2" in tab.inner_text(".state")
    assert tab.inner_text("[aria-current=step] th") == "5"
    assert tab.get_attribute(".stepper button:last-child", "aria-disabled") == "true"


def test_the_table_reads_in_print_and_without_a_script(chromium, tab, page):
    plain = chromium.new_page(java_script_enabled=False)
    tab.emulate_media(media="print")
    for reader in plain, tab:
        reader.goto(page)
        assert not reader.is_visible(".stepper")
        assert reader.locator(".trace-table tbody th").all_inner_texts() == list("12343435")
        assert "kept = 2" in reader.inner_text(".trace-table table")
    plain.close()


def test_a_fault_looks_unlike_a_tip_and_each_leads_to_its_card(tab, page):
    tab.goto(page)
    looks = set()
    for status, check in ("failed", "sum"), ("advice", "no-for"):
        line = tab.locator(f"#source .cited.{status}")
        looks.add(line.evaluate("line => getComputedStyle(line).backgroundColor"))
        line.locator("a").click()
        assert tab.get_attribute(".check:target", "id") == f"check-{check}"
    assert len(looks) == 2


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_violation(tab, axe, page, scheme, width):
    tab.set_viewport_size({"width": width, "height": 800})
    tab.emulate_media(color_scheme=scheme)
    tab.goto(page)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert violations(tab, axe) == []
