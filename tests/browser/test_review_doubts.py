"""Each doubt has a button that closes it, or says what does."""

import pytest

from tests.browser.desk import audit, expect
from tests.term.course import Course, override
from tests.web.running import Desk

pytestmark = pytest.mark.browser

OLD_FILES = 'submission = "000000000000"'


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """On Moodle, Ana has a typed 9, Bia a newer submission, and Davi one that was never downloaded."""
    course = Course(tmp_path_factory.mktemp("course"), "scale = 12\n")
    for number, mark in (("1", 10), ("2", 6), ("3", 6)):
        course.hand_in(number, mark)
    course.grade(course.download("all.zip"), course.sheet())
    course.hand_in("2", 10, "2099-03-21 20:00")  # the platform's clock may be ahead of ours
    course.hand_in("4", 10)
    course.records["1"] = (9, "")
    course.grade(course.sheet())
    with Desk(course.root, "--lang", "en") as desk:
        yield desk


@pytest.fixture
def review(shared, page):
    """Opens a student's page, with the teacher's overrides and Rui's as given."""

    def open_page(name, own="", ruis=""):
        (shared.folder / "overrides.toml").write_text(own)
        (shared.folder / "overrides.rui.toml").write_text(ruis)
        page.goto(shared.address)
        page.locator("#students").get_by_role("link", name=name).click()
        expect(page.locator("#doubts")).to_be_visible()
        page.wait_for_load_state()

    return open_page


def close(page, button):
    with page.expect_navigation():
        page.locator("#doubts").get_by_role("button", name=button).last.click()
    expect(page.locator("#mark")).to_be_visible(timeout=60_000)
    expect(page.locator("#doubts")).to_have_count(0)


def test_a_mark_typed_on_the_platform_can_be_kept(review, page, axe):
    review("Ana")
    audit(page, axe)
    close(page, "Keep the platform's mark")
    expect(page.locator("#mark")).to_have_text("10.8 of 12")


def test_keeping_the_mark_closes_the_doubt_about_a_newer_submission(review, page):
    review("Bia")
    page.fill("#keep [name=reason]", "The second came too late.")
    close(page, "Keep the mark")


def test_keeping_a_final_mark_needs_no_reason(review, page):
    review("Bia", override("Bia Souza", "mark = 5\nat = 2026-03-20T21:00:00Z"))
    close(page, "Keep the mark")
    expect(page.locator("#mark")).to_have_text("5 of 12")


def test_a_reason_for_keeping_a_final_mark_is_kept_too(review, page):
    review("Bia", override("Bia Souza", "mark = 5\nat = 2026-03-20T21:00:00Z"))
    page.fill("#keep [name=reason]", "It stands.")
    close(page, "Keep the mark")
    expect(page.locator("#decisions")).to_contain_text("Appeal. It stands.")


@pytest.mark.parametrize(
    ("own", "ruis", "button", "mark"),
    [
        ("mark = 5\nreplaces = 1", "", "Confirm", "5"),
        ("mark = 5\nreplaces = 1", "", "Remove", "7.2"),
        ("", f"mark = 5\n{OLD_FILES}", "Confirm", "5"),
        ("mark = 5", "mark = 4", "Use this one", "4"),
    ],
    ids=["hidden change", "hidden change removed", "an assistant's, on older files", "disagreement"],
)
def test_a_doubt_about_a_decision_has_its_buttons(review, page, own, ruis, button, mark):
    review("Caio", own and override("Caio Reis", own), ruis and override("Caio Reis", ruis))
    close(page, button)
    expect(page.locator("#mark")).to_have_text(f"{mark} of 12")


@pytest.mark.parametrize(
    ("here", "button", "mark"),
    [
        ("", "Apply it here too", "5"),
        ("", "It does not apply here", "7.2"),
        ("mark = 3", "It does not apply here", "3"),
    ],
)
def test_another_assignments_decision_is_applied_or_left_aside(shared, review, page, here, button, mark):
    review("Caio", override("Caio Reis", "mark = 5\nreplaces = 1"))
    close(page, "Confirm")
    last_weeks = (shared.folder / "overrides.toml").read_text().rpartition("[[override]]")[2]
    last_weeks = "[[override]]" + last_weeks.replace('"dobro"', '"last-week"')
    review("Caio", last_weeks + (here and override("Caio Reis", here)))
    close(page, button)
    expect(page.locator("#mark")).to_have_text(f"{mark} of 12")


def test_a_doubt_that_no_decision_closes_says_what_does(review, page):
    review("Davi")
    expect(page.locator("#doubts")).to_contain_text("download it and the worksheet again")
    expect(page.locator("#doubts button")).to_have_count(0)


def test_a_mark_typed_on_the_platform_can_be_replaced(review, page):
    """The store remembers it, so this comes last."""
    review("Ana")
    close(page, "Replace the platform's marks with ours (students: 1)")
    expect(page.locator("#notice")).to_contain_text("will replace the platform's marks of Ana Lima")
