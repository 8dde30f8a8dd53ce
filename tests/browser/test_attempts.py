"""Attempts at the desk and on the student's page, in Chromium."""

import pytest

from tests.browser.desk import GRADING, audit, expect
from tests.term.course import DEADLINE, LATE, ON_TIME, Course
from tests.term.test_attempts import EARLY, ana, handed_in, stricter
from tests.web.running import Desk

pytestmark = pytest.mark.browser


def test_the_teacher_sees_what_changed_and_chooses_the_attempt(tmp_path, page, tab, axe):
    course = handed_in(tmp_path, DEADLINE, (6, EARLY), (10, ON_TIME), (0, LATE))
    with Desk(tmp_path, "--lang", "en") as desk:
        page.goto(desk.address)
        page.locator("p", has_text="does not count has a higher mark").get_by_text("Ana Lima").click()
        expect(page.locator("#attempts .points")).to_have_text(["6 of 10", "10 of 10", "0 of 10"])
        audit(page, axe)
        page.get_by_text("Compare and choose").click()
        expect(page.locator("#changes h2")).to_have_text("From attempt 2 to attempt 3")
        expect(page.locator("del").first).to_contain_text("return 2 * n")
        expect(page.locator("ins").first).to_contain_text("return -1")
        audit(page, axe)
        page.locator("[name=one]").select_option("1")
        page.locator("[name=other]").select_option("2")
        page.get_by_role("button", name="Compare").click()
        expect(page.locator("#changes .rows .points")).to_have_text(["✗ 0 → ✓ 4"])

        page.get_by_label("Attempt 2").first.check()
        page.get_by_label("Reason").fill("The wrong file.")
        page.get_by_text("Make this attempt count").click()
        expect(page.locator("#notice")).to_contain_text("Attempt 2 counts")
        expect(page.locator("#mark")).to_contain_text("10 of 10")
        expect(page.locator("#code")).to_contain_text("return 2 * n")

        course.hand_in("1", 6, "2026-03-22 10:00")
        course.grade(course.download("fourth.zip"), course.sheet())
        page.reload()
        expect(page.locator("#doubts")).to_contain_text("Another attempt has come in", timeout=GRADING)
        page.locator("#doubts").get_by_role("button", name="Confirm").click()
        expect(page.locator("#doubts")).to_have_count(0)
        assert desk.close() == 0
    assert ana(course)["score"] == 10

    tab.goto((tmp_path / "report" / ana(course)["page"]).as_uri())
    expect(tab.locator("#attempts li").nth(1)).to_contain_text(
        "handed in on 2026-03-20 20:00 counts 10 of 10"
    )
    expect(tab.locator("#attempts li").nth(3)).to_contain_text("late 4.8 of 10")
    audit(tab, axe)


def test_the_teacher_keeps_the_higher_marks_of_some(tmp_path, page, axe):
    course = Course(tmp_path)
    for number, mark in (("1", 6), ("2", 6), ("3", 6), ("4", 10)):
        course.hand_in(number, mark)
    course.grade(course.download("all.zip"))
    stricter(course)
    with Desk(tmp_path) as desk:
        page.goto(desk.address)
        page.get_by_text("Notas que caíram quando as verificações mudaram: 3").click(timeout=GRADING)
        expect(page.locator("#falls .points")).to_have_text(["tinha 6, agora 4"] * 3)
        audit(page, axe)
        page.get_by_label("Caio Reis").uncheck()
        page.get_by_text("Manter as notas mais altas").click()
        expect(page.locator("#notice")).to_contain_text("Ana Lima: 4 → 6")
        expect(page.get_by_text("verificações mudaram: 1")).to_be_visible()
        assert desk.close() == 0
    assert course.marks() == {"Ana": 6, "Bia": 6, "Caio": 4, "Davi": 10}
