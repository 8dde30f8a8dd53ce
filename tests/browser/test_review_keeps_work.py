"""The desk loses nothing that was typed, says what each action did, and names the field that it refuses."""

import pytest

from tests.browser.desk import GRADING, audit, expect, press
from tests.programs import grader
from tests.web.running import FILES, PRINTS, Desk, write_course

pytestmark = pytest.mark.browser

SETTINGS = FILES["grader.toml"] + '\n[by_hand.names]\ntitle = "Names"\npoints = 2\n'
BANK = """
[[bank]]
id = "return"
text = "Use return."
deduction = 1

[[bank]]
id = "names"
text = "Choose better names."

[[override]]
student = ["bia", "caio"]
bank = "return"
"""
CLASS = FILES | {
    "grader.toml": SETTINGS,
    "class/eva/conta.py": PRINTS + "# eva\n",
    "roster.csv": "id,team\nana,T1\nzeca,T1\nbia,-\ncaio,-\nduda,-\n",  # so eva is to review
}
PHONE = {"width": 390, "height": 844}
CLARITY, NAMES = (f".by-hand:has([value={id}]) [name=score]" for id in ("style", "names"))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("course"), CLASS)
    assert grader("grade", "class", "--roster=roster.csv", cwd=folder).returncode == 0
    with Desk(folder, "--lang", "en") as desk:
        yield desk


@pytest.fixture
def desk(shared, page):
    write_course(shared.folder, {"overrides.toml": BANK})
    shared.get("/")
    page.goto(shared.address)
    return shared


def click(page, name, role="button"):
    """Waits for the page that it brings."""
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def saved(desk):
    return (desk.folder / "overrides.toml").read_text(encoding="utf-8").removeprefix(BANK)


def test_an_undo_on_another_students_page_says_what_it_took_back_and_offers_it_back(desk, page, axe):
    page.goto(f"{desk.origin}/student/bia")
    page.fill(CLARITY, "1.5")
    press(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("Saved. Clarity: 1.5, for bia.")
    press(page, "n")
    press(page, "u")
    expect(page.locator("h1")).to_have_text("caio")
    expect(page.locator("#notice")).to_contain_text("Undone. Clarity: 1.5, for bia.")
    expect(page.locator("#notice")).to_contain_text("bia: 3.5 → 2")
    audit(page, axe)
    click(page, "Redo")
    assert desk.mark("bia") == "3.5 of 12 Provisional"


@pytest.mark.parametrize("way", ["next", "arrow", "back", "reload", "language"])
def test_typed_text_is_there_on_coming_back(desk, page, way):
    click(page, "bia", "link")
    page.fill(CLARITY, "1")
    page.fill("#comment [name=text]", "Half a thought")
    page.keyboard.press("Escape")
    if way == "next":
        click(page, "Next", "link")
        page.go_back()
    elif way == "arrow":
        press(page, "ArrowRight")
        press(page, "ArrowLeft")
    elif way == "back":
        page.go_back()
        page.go_forward()
    elif way == "reload":
        page.reload()
    else:
        click(page, "Português")
    expect(page.locator(CLARITY)).to_have_value("1")
    expect(page.locator("#comment [name=text]")).to_have_value("Half a thought")


def test_other_pages_say_what_is_unsaved_until_it_is_discarded(desk, page, axe):
    page.goto(f"{desk.origin}/student/bia")
    page.fill(CLARITY, "1")
    click(page, "Next", "link")
    expect(page.locator(CLARITY)).to_have_value("")
    expect(page.locator("#unsaved summary")).to_have_text("Typed but not saved: bia")
    audit(page, axe)
    click(page, "Previous", "link")
    page.get_by_role("button", name="Discard the text").click()
    expect(page.locator(CLARITY)).to_have_value("")
    click(page, "Next", "link")
    expect(page.locator("#unsaved")).to_be_hidden()


def test_saving_one_criterion_keeps_the_other_and_says_that_it_is_not_saved(desk, page):
    page.goto(f"{desk.origin}/student/bia")
    page.fill(CLARITY, "1")
    page.fill(NAMES, "2")
    press(page, "Enter")
    expect(page.locator(CLARITY)).to_have_value("1")
    expect(page.locator(".by-hand:has(.unsaved) h2")).to_contain_text("Clarity")


def test_saving_one_comment_of_the_bank_keeps_the_edit_of_another(desk, page):
    page.goto(f"{desk.origin}/bank")
    page.locator("[name=text]").nth(0).fill("Return it.")
    page.locator("[name=text]").nth(1).fill("Name it well.")
    click(page, "Save")
    expect(page.locator("#notice")).to_contain_text("Comment “Return it.” in the bank")
    expect(page.locator("[name=text]").nth(1)).to_have_value("Name it well.")


def test_a_new_comment_stays_when_one_from_the_bank_is_added_instead(desk, page):
    page.goto(f"{desk.origin}/student/ana")
    page.fill("#comment [name=text]", "Half a thought")
    page.select_option("#comment [name=bank]", "names")
    click(page, "Add")
    expect(page.locator("#notice")).to_contain_text("Choose better names.")
    expect(page.locator("#comment [name=text]")).to_have_value("Half a thought")


def test_text_whose_form_has_gone_is_still_shown(desk, page):
    page.goto(f"{desk.origin}/student/bia")
    page.click(".appeal summary")
    page.fill(".appeal [name=reason]", "A long argument")
    desk.decide("bia", kind="check", check="dobro", status="passed", reason="Accepted.")
    page.reload()
    expect(page.locator("#unsaved .typed")).to_have_text("A long argument")


def test_a_refusal_names_the_field_and_keeps_the_page(desk, page, axe):
    page.goto(f"{desk.origin}/student/bia")
    page.fill("#comment [name=text]", "Worth keeping")
    page.fill("#comment [name=deduction]", "much")
    page.keyboard.press("Enter")
    expect(page.locator("#comment #refusal")).to_contain_text("Deduction: “much” is not a number")
    expect(page.locator("#comment [name=deduction]")).to_be_focused()
    expect(page.locator("#comment [name=text]")).to_have_value("Worth keeping")
    audit(page, axe)


def test_text_stays_when_the_desk_does_not_answer(desk, page):
    page.goto(f"{desk.origin}/student/bia")
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    page.fill(CLARITY, "1")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("The desk did not answer")
    page.reload()
    expect(page.locator(CLARITY)).to_have_value("1")


def test_a_double_click_saves_once_and_leaves_nothing_unsaved(desk, page):
    page.goto(f"{desk.origin}/student/bia")
    page.fill("#comment [name=text]", "Once")
    with page.expect_navigation():
        page.get_by_role("button", name="Add").dblclick()
    expect(page.locator("#notice")).to_contain_text("Saved. Comment “Once”, for bia.")
    expect(page.locator("#comment [name=text]")).to_have_value("")
    assert saved(desk).count("Once") == 1


def test_deciding_for_all_with_a_fault_ignores_the_filter_and_says_how_many(desk, page):
    page.goto(f"{desk.origin}/?show=doubt")
    with page.expect_navigation():
        page.locator("#causes li", has_text="3 students").get_by_role("link").click()
    page.fill("#many [name=reason]", "Printing was allowed.")
    click(page, "Save for those ticked (students: 3)")
    expect(page.locator("#notice")).to_contain_text("for bia, caio, eva")
    page.keyboard.press("u")
    expect(page.locator("#notice")).to_contain_text("Marks that will change: 3.")
    assert "undo" not in saved(desk)


@pytest.mark.parametrize(
    ("reach", "whom"), [("ana alone", "ana"), ("The whole team (2 students)", "ana, zeca")]
)
def test_a_teams_final_mark_says_whom_it_reaches(desk, page, reach, whom):
    page.goto(f"{desk.origin}/student/ana")
    expect(page.locator("#team")).to_contain_text("reach the whole team: ana, zeca.")
    page.click("#other-mark summary")
    page.select_option("#other-mark [name=reach]", label=reach)
    page.fill("#other-mark [name=score]", "7")
    page.fill("#other-mark [name=reason]", "Oral exam.")
    press(page, "Enter")
    expect(page.locator("#notice")).to_contain_text(f"Final mark: 7, for {whom}.")
    assert (desk.mark("zeca") == "7 of 12") == ("zeca" in whom)


def test_deleting_a_comment_first_says_how_many_marks_change(desk, page, axe):
    page.goto(f"{desk.origin}/bank")
    page.get_by_role("button", name="Delete for everyone").first.click()
    expect(page.locator("#notice")).to_contain_text("Marks that will change: 2.")
    assert saved(desk) == ""
    audit(page, axe)
    click(page, "Yes, go ahead")
    expect(page.locator("#notice")).to_contain_text("2 marks changed. bia: 2 → 3; caio: 2 → 3")


def test_the_start_page_names_each_wrong_field_and_keeps_the_rest(desk, page):
    page.goto(f"{desk.origin}/start")
    page.set_input_files("[name=roster]", desk.folder / "roster.csv")
    for typed, field, says in (
        ({"title3": "Tests"}, "points3", "Points of “Tests”: write a number"),
        ({"points3": "1", "points4": "1"}, "title4", "Criterion 4: write its title"),
        ({"points4": "", "penalty": "10%"}, "due", "Deadline: a late penalty needs one"),
        ({"due": "2026-03-02T23:59", "time_zone": "Recife"}, "time_zone", "Time zone: “Recife”"),
        ({"time_zone": "UTC", "penalty": "200%"}, "penalty", "Late penalty: “200%”"),
    ):
        for name, value in typed.items():
            page.fill(f"[name={name}]", value)
        page.get_by_role("button", name="Grade again").click()
        expect(page.locator("#refusal")).to_contain_text(says)
        expect(page.locator(f"[name={field}]")).to_be_focused()
    page.fill("[name=penalty]", "10%")
    page.set_input_files(
        "[name=submissions]", {"name": "a.zip", "mimeType": "text/plain", "buffer": b"no zip"}
    )
    page.get_by_role("button", name="Grade again").click()
    expect(page.locator("#refusal")).to_contain_text("Submissions: a.zip is damaged")
    expect(page.get_by_role("link", name="Finish")).to_be_visible()
    expect(page.locator("[name=title3]")).to_have_value("Tests")
    assert page.input_value("[name=roster]").endswith("roster.csv")
    assert (desk.folder / "grader.toml").read_text() == SETTINGS


def test_on_a_phone_the_doubt_and_its_button_come_first_and_saving_shows(desk, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{desk.origin}/student/duda")
    expect(page.get_by_role("button", name="Keep the mark")).to_be_in_viewport(ratio=1)
    page.fill("#keep [name=reason]", "Nothing runs.")
    click(page, "Keep the mark")
    expect(page.locator("#doubts")).to_have_count(0)
    page.fill("#comment [name=text]", "Come and see me.")
    click(page, "Add")
    expect(page.locator("#notice")).to_be_in_viewport(ratio=1)
    expect(page.locator("#comment")).to_be_in_viewport()


def test_a_played_game_goes_on_after_back_and_a_change_of_language(desk, page):
    page.goto(f"{desk.origin}/student/bia/try")
    click(page, "Run")
    page.fill("#key", "2")
    click(page, "Português")
    expect(page.locator("#key")).to_have_value("2")
    page.locator("#key").focus()
    page.keyboard.press("End")
    page.keyboard.type("1")
    press(page, "Enter")
    click(page, "Voltar", "link")
    page.go_back()
    expect(page.locator("#terminal .screen")).to_contain_text("42")


def test_an_assistant_opens_on_their_share_and_the_teacher_sees_how_far_it_is(desk, page, axe):
    click(page, "Assistants", "link")
    page.fill("[name=assistants]", "Rui\nLia")
    click(page, "Share the class out")
    expect(page.locator("#shares li")).to_have_text(["Rui 0 of 3 done", "Lia 0 of 3 done"])
    audit(page, axe)
    with Desk(desk.folder, "--lang", "en", "--author", "rui") as theirs:
        page.goto(theirs.address)
        expect(page.locator("#students li a")).to_have_text(["ana", "duda", "zeca"], timeout=GRADING)
        theirs.decide("duda", kind="mark", score="1", reason="For the effort.")
        page.reload()
        expect(page.locator(".bar .done")).to_have_text("Rui: 1 of 3 done")
        page.select_option("[name=share]", "")
        click(page, "Filter")
        expect(page.locator("#students h2")).to_have_text("6 students")
    page.goto(desk.origin)
    (desk.folder / "overrides.rui.toml").unlink()
    expect(page.locator("#shares li").first).to_have_text("Rui 1 of 3 done")
