"""A course in Chromium: the term's own page, and the term at the desk."""

import shutil

import pytest

from tests.browser.desk import GRADING, audit, expect
from tests.course.graded import rows_in, term, write_graded
from tests.intake.handing import write
from tests.programs import grader
from tests.term.course import PROGRAMS, Course
from tests.web.running import Desk

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    """In lista3, a folder called `souza` may be Bia's."""
    folder = write_graded(tmp_path_factory.mktemp("course"))
    write(
        folder, {"lista3/late/souza/dobro.py": PROGRAMS[10], "lista3/late/<img src=x>/dobro.py": PROGRAMS[0]}
    )
    assert grader("grade", "late", cwd=folder / "lista3").returncode == 0
    return folder


@pytest.fixture
def course(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "curso de verão")


def cells(page, name):
    return page.locator("#map tbody tr", has_text=name).first.locator("td")


def shown_names(page):
    return page.locator("#map tbody tr:visible th a")


def test_the_page_finds_sorts_and_shows_a_students_history(course, tab, axe):
    term(course)
    tab.goto((course / "term/index.html").as_uri())
    expect(cells(tab, "Bia Souza")).to_have_text(["6*", "(5.4)", "6", "?", ""])
    expect(tab.locator("#who")).to_contain_text("<img src=x> (lista3)")
    audit(tab, axe)

    tab.get_by_label("Order").select_option("score")
    expect(shown_names(tab)).to_have_text(
        ["Caio Reis", "Davi Melo", "Bia Souza", "Ana Lima", "<img src=x>", "souza"]
    )
    tab.get_by_label("Search").fill("CREIS")
    expect(shown_names(tab)).to_have_text(["Caio Reis"])

    opener = tab.locator("#fell").get_by_text("Ana Lima")
    opener.click()
    history = tab.locator(".history:visible")
    expect(history.locator("tr")).to_have_text(["lista110", "lista210", "lista3(6)dropped"])
    audit(tab, axe)
    tab.keyboard.press("Escape")
    expect(history).to_have_count(0)
    expect(opener).to_be_focused()

    opener.click()
    history.get_by_text("lista2").click()
    expect(tab.locator(".score")).to_contain_text("100")


def test_a_doubt_is_settled_and_each_assignment_is_a_click_away(course, page, axe):
    with Desk(course, "--lang", "en") as desk:
        page.goto(desk.address)
        audit(page, axe)
        stray = page.locator("#who li", has_text="img src")
        stray.get_by_label("Whose it is").fill("Nobody Known")
        stray.get_by_text("Give it to them").click()
        expect(stray.get_by_role("alert")).to_contain_text("“Nobody Known” is not one person")
        page.get_by_text("It is by Bia Souza").click()
        expect(page.locator("#notice")).to_contain_text("lista3/souza counts for Bia Souza")
        expect(stray.get_by_label("Whose it is")).to_have_value("Nobody Known")
        stray.get_by_text("Leave it out").click()
        expect(page.locator("#who")).to_have_count(0)
        expect(cells(page, "Bia Souza")).to_have_text(["8", "(5.4)", "6", "10", ""])

        # Two assignments are open at once, each in its own folder.
        other = page.context.new_page()
        other.goto(f"{desk.origin}/assignment/lista1/")
        cells(page, "Bia Souza").nth(2).click()
        expect(page.locator("#mark")).to_contain_text("60 of 100", timeout=GRADING)
        other.get_by_role("link", name="Bia Souza").first.click()
        page.get_by_text("Change this result").click()
        page.locator(".appeal").get_by_label("Reason").fill("Appeal.")
        page.locator(".appeal button.main").click()
        expect(page.locator("#mark")).to_contain_text("100 of 100")
        page.locator("#to-term").click()
        expect(cells(page, "Bia Souza")).to_have_text(["10", "(5.4)", "10", "10", ""])
        with page.expect_download() as download:
            page.get_by_role("link", name="term.csv").click()
        assert desk.close() == 0
    assert not (course / "lista1/overrides.toml").exists()
    assert "# weekly" in (course / "course.toml").read_text(encoding="utf-8")
    assert term(course)[1]["Bia"]["score"] == "10"
    assert download.value.path().read_bytes() == (course / "term/term.csv").read_bytes()


def test_unsaved_text_is_there_when_the_desk_is_opened_again(course, page):
    with Desk(course, "--lang", "en") as desk:
        page.goto(desk.address)
        page.get_by_label("Whose it is").first.fill("Caio Re")
    with Desk(course, "--lang", "en") as desk:
        page.goto(desk.address)
        expect(page.get_by_label("Whose it is").first).to_have_value("Caio Re")


def test_a_newcomer_starts_a_course_and_its_assignments(tmp_path, page, axe):
    assert grader("new", "curso", "--course", cwd=tmp_path).returncode == 0
    course, moodle = tmp_path / "curso", Course(tmp_path / "downloads")
    moodle.hand_in("1", 6)
    write(tmp_path, {"turma.csv": "Nome\nAna Lima\nBia Souza\n", "wrong.csv": "%PDF-1.4"})
    with Desk(tmp_path, "curso") as desk:
        page.goto(desk.address)
        audit(page, axe)
        page.get_by_text("Informe a lista de alunos").click()
        page.get_by_label("Nome da disciplina").fill("Introdução")
        page.get_by_label("Grupo 1").fill("listas")
        page.locator("[name=roster]").set_input_files(tmp_path / "wrong.csv")
        page.get_by_role("button", name="Salvar").click()
        expect(page.locator("[name=weight1]")).to_have_attribute("aria-invalid", "true")
        page.locator("[name=weight1]").fill("2,5")
        page.get_by_role("button", name="Salvar").click()
        expect(page.get_by_role("alert")).to_contain_text("wrong.csv")
        page.locator("[name=roster]").set_input_files(tmp_path / "turma.csv")
        page.get_by_role("button", name="Salvar").click()
        expect(page.locator("h1")).to_have_text("Introdução")

        page.get_by_label("O nome, como").fill("../fora")
        page.get_by_role("button", name="Começar").click()
        expect(page.get_by_role("alert")).to_contain_text("nome de uma pasta")
        page.get_by_label("O nome, como").fill("Lição 1")
        page.get_by_role("button", name="Começar").click()
        expect(page.locator("#start")).to_be_visible(timeout=GRADING)
        shutil.copytree(moodle.root / "dobro", course / "Lição 1/dobro")
        page.reload()
        page.locator("[name=assignment]").select_option("dobro")
        page.locator("[name=attempts]").select_option("best")
        page.locator("[name=submissions]").set_input_files(moodle.root / moodle.download("all.zip"))
        page.locator(".go button").click()
        expect(page.locator("#students")).to_contain_text("Ana Lima", timeout=GRADING)
        page.locator("#to-term").click()
        expect(cells(page, "Ana Lima")).to_have_text(["6", "6"])
        expect(cells(page, "Bia Souza")).to_have_text(["0", "∅"])

        page.get_by_text("Próxima tarefa").click()
        page.get_by_label("O nome, como").fill("prova")
        page.get_by_role("button", name="Começar").click()
        expect(page.locator("[name=attempts]")).to_have_value("best")
        page.locator("#to-term").click()
        page.get_by_role("link", name="Turma e pesos").click()
        audit(page, axe)
        page.get_by_label("Nome completo").fill("bia souza")
        page.get_by_role("button", name="Dispensar").click()
        expect(page.locator("#notice")).to_contain_text("Lição 1 não conta para bia souza")
        page.locator("[name=group2]").fill("provas")
        page.locator("[name=weight2]").fill("5")
        page.locator("[name='in prova']").select_option("2")
        page.get_by_role("button", name="Salvar").click()
        expect(page.locator(".rule")).to_contain_text(
            "“listas” tem peso 2,5: Lição 1. “provas” tem peso 5: prova."
        )
    term(course)
    assert rows_in(course)["Ana"]["Lição 1"] == "6"
    assert rows_in(course)["Bia"]["score"] == ""
