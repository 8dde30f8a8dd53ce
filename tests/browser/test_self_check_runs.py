"""The kit's page: the panel in which a student runs a program and types into it."""

import pytest

from tests.browser.audit import violations
from tests.programs import EXAMPLES

pytestmark = pytest.mark.browser

EXPENSES = (EXAMPLES / "lista-exemplo/ana/despesas.py").read_text(encoding="utf-8")
DICE = """import random
def joga(n):
    dado = random.randrange(10**9)
    return int(input(f"{dado}? ")) + n
"""


def run(check, name, text):
    check.write(name, text)
    check.click("#run")


def run_again(check, field, text):
    check.page.fill(field, text)
    check.click("#calling button")


def test_a_program_gets_its_exercises_arguments_and_files(lista, axe):
    page = lista.page
    run(lista, "despesas.py", EXPENSES)
    assert page.input_value("#arguments") == "abril.txt"
    assert page.inner_text("#written pre").strip() == "33.90"
    assert "caderno;21.00" in page.text_content("#given")
    assert violations(page, axe) == []
    run_again(lista, "#arguments", "maio.txt")
    assert page.inner_text("#written pre").strip() == "132.75"
    run_again(lista, "#arguments", "meu.txt")
    assert "de propósito" not in page.inner_text("#ending")
    lista.pick({"meu.txt": "bala;0.25\n"})
    run(lista, "despesas.py", EXPENSES)
    assert page.inner_text("#written pre").strip() == "0.25"


@pytest.mark.parametrize(
    ("call", "last_line", "ending"),
    [
        ("joga(3)", "? 4", "Devolveu 7."),
        ("print(joga(3))", "7", "O programa terminou."),
        ("x = joga(3)", "? 4", "O programa terminou."),
        ("joga(n=3) + 1", "? 4", "Devolveu 8."),
    ],
)
def test_any_call_can_be_typed_into(lista, call, last_line, ending):
    page = lista.page
    run(lista, "mediana.py", DICE)
    run_again(lista, "#call", call)
    prompt = page.inner_text("#screen")
    lista.type("4")
    assert page.inner_text("#screen").startswith(prompt)
    assert page.inner_text("#screen").strip().endswith(last_line)
    assert page.inner_text("#ending") == ending


@pytest.mark.parametrize(("call", "says"), [("joga(3", "não entende a chamada"), ("len([1])", "Devolveu 1.")])
def test_the_program_is_not_blamed_for_the_call(lista, call, says):
    run(lista, "mediana.py", DICE)
    run_again(lista, "#call", call)
    assert says in lista.page.inner_text("#ending")


def test_a_run_that_cannot_finish_shows_nothing_of_the_one_before(lista):
    run(lista, "escada.py", "print('antigo')")
    run(lista, "viagem.py", "import curses")
    assert lista.page.inner_text("#terminal-title") == "Execução de viagem.py"
    assert "antigo" not in lista.page.inner_text("#terminal")
    assert "curses" in lista.page.inner_text("#ending")


def test_no_key_goes_to_a_program_that_was_edited_or_is_not_on_show(lista):
    page = lista.page
    run(lista, "escada.py", "input('velho')")
    page.fill("#code", "input('novo')")
    assert not page.is_visible("#key")
    assert page.is_visible("#old-run")
    lista.click("#run")
    assert page.inner_text("#screen") == "novo"
    page.select_option("#file", "viagem.py")
    assert not page.is_visible("#terminal")


def test_keys_that_are_typed_ahead_all_arrive(lista):
    run(lista, "escada.py", "print([input() for _ in range(4)], input())")
    lista.page.keyboard.type("1\n22\n333\n4444\n55")
    lista.wait()
    assert lista.page.input_value("#key") == "55"
    lista.click("#typing button")
    assert lista.page.inner_text("#screen").strip().endswith("['1', '22', '333', '4444'] 55")


def test_colour_codes_are_colours_and_markup_stays_text(lista, axe):
    page = lista.page
    run(lista, "escada.py", r"print('\033[2J\033[1;31merro\033[m <b>\033[38;5;31mfim\033[0;30;42mbem')")
    assert page.inner_text("#screen").strip() == "erro <b>fimbem"
    colour = "span => getComputedStyle(span).color"
    red, plain, unknown, _ = (span.evaluate(colour) for span in page.locator("#screen span").all())
    assert red == "rgb(174, 38, 28)"
    assert unknown == plain
    assert violations(page, axe) == []
