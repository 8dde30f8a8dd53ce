"""The desk as a teacher uses it, on the sample class, with every screen audited."""

import csv
import shutil
import zipfile

import pytest

from tests.browser.desk import GRADING, audit, expect, press
from tests.programs import EXAMPLES, grader, results_in
from tests.web.running import Desk, write_course

pytestmark = pytest.mark.browser

SAMPLE = EXAMPLES / "sample-class"


def open_student(page, name):
    page.get_by_role("link", name="Turma", exact=True).click()
    page.locator("#students").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)
    page.wait_for_load_state()


def start(page, axe):
    audit(page, axe)
    page.set_input_files("[name=submissions]", SAMPLE / "envios.zip")
    page.set_input_files("[name=worksheet]", SAMPLE / "Notas.csv")
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'turma.csv')); return data; }",
        (SAMPLE / "turma.csv").read_text(encoding="utf-8"),
    )
    page.locator(".drop").nth(2).dispatch_event("drop", {"dataTransfer": dropped})
    page.get_by_label("Critério 1").fill("Clareza do código")
    page.fill("[name=points1]", "2")
    page.fill("[name=due]", "2026-03-02T23:59")
    page.fill("[name=time_zone]", "America/Sao_Paulo")
    page.fill("[name=penalty]", "10%")
    page.get_by_role("button", name="Corrigir").click()
    expect(page.locator("#students h2")).to_have_text("16 alunos", timeout=GRADING)
    audit(page, axe)


def settle_doubts(page, axe):
    open_student(page, "Joaquim Peçanha")
    expect(page.locator("#doubts")).to_contain_text("nim_final.py")
    audit(page, axe)
    page.click("#other-entry1 summary")
    page.select_option("#other-entry1 [name=entry]", "nim_final.py")
    page.fill("#other-entry1 [name=reason]", "É a versão final.")
    press(page, "Enter")
    expect(page.locator("#code .name")).to_have_text("nim_final.py", timeout=GRADING)
    expect(page.locator("#doubts")).to_have_count(0)

    open_student(page, "Elisa Nóbrega")
    page.click("#other-mark summary")
    page.fill("#other-mark [name=score]", "6,5")
    page.fill("#other-mark [name=reason]", "Corrigido à mão.")
    press(page, "Enter")
    expect(page.locator("#mark")).to_have_text("6,5 de 12")

    open_student(page, "Heitor Brandão")
    late = page.inner_text("#mark")
    page.click("#other-waive_lateness summary")
    page.fill("#other-waive_lateness [name=reason]", "Atestado.")
    press(page, "Enter")
    assert page.inner_text("#mark") != late
    press(page, "u")
    assert page.inner_text("#mark") == late


def comment_and_try(page, axe):
    open_student(page, "Ana Beatriz Lima")
    page.fill(".by-hand [name=reason]", "Ainda não salvo")
    page.click("#f0-L3")
    page.keyboard.type("Dê um nome <melhor>.")
    page.fill("#comment [name=deduction]", "0,5")
    press(page, "Control+Enter")
    expect(page.locator("#code")).to_contain_text("Dê um nome <melhor>.")
    expect(page.locator("#mark")).to_contain_text("9,5 de 12")
    expect(page.locator(".by-hand [name=reason]")).to_have_value("Ainda não salvo")
    page.get_by_role("link", name="Testar o programa").click()
    page.get_by_role("button", name="Rodar").click()
    for key in "131":
        page.fill("#key", key)
        press(page, "Enter")
    expect(page.locator("#terminal .screen")).to_contain_text("Computador começa!")
    audit(page, axe)

    page.get_by_role("link", name="Comentários", exact=True).click()
    page.locator("[name=text]").first.fill("Use um nome que diga o que a variável guarda.")
    page.get_by_role("button", name="Salvar").click()
    expect(page.locator("#notice")).to_contain_text("no banco")
    audit(page, axe)


def decide_for_many_and_dismiss(page, axe):
    page.get_by_role("link", name="Turma", exact=True).click()
    page.locator("#causes a[href*=wording-words]").click()
    audit(page, axe)
    page.fill("#many [name=reason]", "O texto era livre.")
    page.get_by_role("button", name="Salvar para os marcados").click()
    expect(page.locator("#students")).to_be_visible()
    expect(page.locator("#causes a[href*=wording-words]")).to_have_count(0)

    page.get_by_role("link", name="Semelhantes").click()
    page.get_by_role("link", name="Ver lado a lado").click()
    audit(page, axe)
    page.fill("#dismiss [name=reason]", "Dupla autorizada.")
    press(page, "Enter")
    expect(page.locator(".group")).to_contain_text("Descartado")
    audit(page, axe)


def mark_by_keyboard(page, section):
    page.get_by_role("link", name="Turma", exact=True).click()
    page.select_option("[name=show]", "unmarked")
    page.select_option("[name=group]", f"Turma: {section}")
    with page.expect_navigation():
        page.get_by_role("button", name="Filtrar").click()
    press(page, "n")
    while page.locator("#mark").count():
        page.keyboard.press("m")
        page.keyboard.type("1,5")
        press(page, "Enter")
        press(page, "n")
    expect(page.locator("#students h2")).to_have_text("0 alunos")


def test_from_the_download_to_the_upload_files_with_a_kill_in_the_middle(page, axe, tmp_path):
    with Desk(tmp_path) as desk:
        page.goto(desk.address)
        assert "token" not in page.url
        start(page, axe)
        settle_doubts(page, axe)
        comment_and_try(page, axe)
        decide_for_many_and_dismiss(page, axe)
        mark_by_keyboard(page, "A")
    with Desk(tmp_path) as desk:
        desk.get("/")
        page.goto(desk.address)
        page.get_by_role("link", name="Concluir").click()
        expect(page.locator("#pending")).to_contain_text("Bruno Carvalho", timeout=GRADING)
        audit(page, axe)
        mark_by_keyboard(page, "B")
        page.get_by_role("link", name="Concluir").click()
        for name in ("worksheet.csv", "feedback.zip"):
            with page.expect_download(timeout=GRADING) as download:
                page.get_by_role("link", name=name).click(timeout=GRADING)
            shutil.copy(download.value.path(), tmp_path / name)
    rows = csv.DictReader((tmp_path / "worksheet.csv").read_text(encoding="utf-8-sig").splitlines())
    marks = {row["Nome completo"]: row["Nota"] for row in rows}
    assert marks["Ana Beatriz Lima"] == "9,17"
    assert marks["Elisa Nóbrega"] == "5,42"
    assert "Larissa Teixeira" not in marks
    with zipfile.ZipFile(tmp_path / "feedback.zip") as feedback:
        pages = {name: feedback.read(name).decode() for name in feedback.namelist()}
    assert [name[:3] for name, text in pages.items() if "diga o que a variável guarda" in text] == ["Ana"]
    assert not any("Dupla autorizada" in text for text in pages.values())
    again = ["grade", SAMPLE / "envios.zip", "--worksheet", SAMPLE / "Notas.csv", "-o", "fresh"]
    assert grader(*again, cwd=tmp_path).returncode == 0
    scores = [[row["score"] for row in results_in(tmp_path / name).values()] for name in ("report", "fresh")]
    assert scores[0] == scores[1]


def test_a_second_tab_shows_the_conflict_and_lets_the_teacher_choose_in_english(page, axe, tmp_path):
    assert grader("grade", "class", cwd=write_course(tmp_path)).returncode == 0
    with Desk(tmp_path) as desk:
        desk.get("/")
        page.goto(desk.address)
        page.get_by_role("button", name="English").click()
        page.get_by_role("link", name="caio").click()
        other = page.context.new_page()
        other.goto(page.url)
        other.get_by_role("button", name="2", exact=True).click()
        expect(other.locator("#mark")).to_have_text("5 of 10")
        page.fill(".by-hand [name=reason]", "Hard to follow.")
        page.get_by_role("button", name="0.5", exact=True).click()
        expect(page.locator("main")).to_contain_text("Clarity: full points")
        expect(page.locator(".by-hand [name=reason]")).to_have_value("Hard to follow.")
        audit(page, axe)
        page.get_by_role("button", name="Save my decision anyway").click()
        expect(page.locator("#mark")).to_have_text("3.5 of 10")
        page.click(".appeal summary")
        page.fill(".appeal [name=reason]", "Printing was allowed.")
        page.get_by_role("button", name="Accept").click()
        expect(page.locator("#mark")).to_have_text("8.5 of 10")
        page.get_by_role("button", name="Remove").last.click()
        expect(page.locator("#mark")).to_have_text("3.5 of 10")
