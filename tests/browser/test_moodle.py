"""Moodle at the desk, against the stand-in."""

import pytest

from tests.browser.desk import GRADING, audit, expect
from tests.moodle.front import HANG_UP, serving
from tests.moodle.school import School
from tests.moodle.stand_in import StandIn
from tests.web.running import Desk

pytestmark = pytest.mark.browser


@pytest.fixture
def course(tmp_path, monkeypatch):
    with serving() as front:
        front.moodle = StandIn(front.url)
        course = School(front, tmp_path)
        monkeypatch.setenv("GRADER_MOODLE_TOKEN", course.token)
        yield course


def test_from_a_pasted_address_to_the_students_marks(course, page, axe):
    for who, mark in (("ana", 10), ("bia", 6), ("caio", 6)):
        course.hand_in(who, mark)
    with Desk(course.folder, "--lang", "en") as desk:
        page.goto(desk.address)
        page.get_by_label("address on Moodle").fill(f"{course.front.url}/course/view.php?id=3")
        page.locator(".go button").click()
        expect(page.get_by_role("alert")).to_contain_text("not an assignment's address")
        audit(page, axe)
        page.get_by_label("address on Moodle").fill(course.address)
        page.locator(".go button").click()
        expect(page.locator("#students")).to_contain_text("Caio Conceição", timeout=GRADING)

        course.type("caio", 9)
        page.get_by_role("link", name="Finish").click()
        page.get_by_role("button", name="Send to Moodle").click(timeout=GRADING)
        expect(page.locator("#to-send li")).to_have_text(["Ana Lima 10", "Bia Souza 6"], timeout=GRADING)
        expect(page.get_by_text("somebody typed another mark")).to_be_visible()
        assert course.token not in page.content()
        audit(page, axe)

        course.front.once("mod_assign_save_grade", lambda: HANG_UP, skip=1)
        page.get_by_role("button", name="Send these (2)").click()
        expect(page.locator("#notice")).to_contain_text("did not answer", timeout=GRADING)
        expect(page.get_by_text("Sent (1)")).to_be_visible()
        page.get_by_role("button", name="Send to Moodle").click()
        page.get_by_role("button", name="Send these (1)").click(timeout=GRADING)
        expect(page.locator("#nothing")).to_be_visible(timeout=GRADING)
    assert course.gradebook("ana", "bia", "caio") == [10, 6, 9]
