"""The example of docs/referee.md, run as it is written, on right and wrong programs."""

import re

import pytest

from tests.kit.kits import built, kit_row, verdicts
from tests.programs import ROOT, changed, not_passed, submission

PAGE = (ROOT / "docs/referee.md").read_text(encoding="utf-8")
SOLUTION = re.search(r"```py\n(.*?)```", PAGE, re.S)[1]
DRAW = "random.randint(1, 100)"
ASK = 'palpite = int(input("Seu palpite: "))'
HINT = 'print("O segredo é maior." if segredo > palpite else "O segredo é menor.")'
WIN = 'print(f"Acertou em {tentativas} tentativas!")'
REFUSAL = 'print("Digite um número de 1 a 100.")'
HIT = "palpite == segredo"
START = "tentativas = 0"
NEXT = "\n    "

RIGHT = [
    (DRAW, "random.choice(range(1, 101))"),
    (DRAW, "random.randrange(100) + 1"),
    (DRAW, "int(random.random() * 100) + 1"),
    (f"segredo = {DRAW}", "todos = list(range(1, 101))\nrandom.shuffle(todos)\nsegredo = todos[0]"),
    (DRAW, "__import__('secrets').randbelow(100) + 1"),
    (DRAW, "random.SystemRandom().randint(1, 100)"),
    ("import random", "import random, time\nrandom.seed(time.time())"),
    (START, START + '\nprint("Direi se o segredo é maior ou se o segredo é menor.")'),
    (START, START + '\nnome = input("Qual é o seu nome? ")\ninput("Pressione Enter para começar")'),
    (HINT, HINT + NEXT + 'input("Aperte ENTER para continuar...")'),
    (ASK, 'print("Tentativa", tentativas + 1)' + NEXT + ASK),
    (ASK, 'print("Seu palpite:")' + NEXT + "palpite = int(input())"),
    (HINT, 'print("Você não acertou.")' + NEXT + HINT),
    ("break", 'input("Jogar de novo (s/n)? ")\n        exit()'),
]
REWORDED = [
    (HINT, 'print("MUITO BAIXO!!" if segredo > palpite else "\\033[31mmuito alto\\033[0m")'),
    ("é maior.", "e maior"),
    (WIN, 'print(f"Parabéns, você acertou em {tentativas} tentativa(s)")'),
    ("Seu palpite: ", "Digite um número e aperte Enter: "),
    ("Seu palpite: ", ""),
]
LYING = [
    ("segredo > palpite", "segredo < palpite"),
    ("segredo > palpite", "True"),
    ("segredo > palpite", "False"),
    ("segredo > palpite", "random.random() < 0.5"),
    ("segredo > palpite", "str(segredo)[::-1] > str(palpite)[::-1]"),
    ("segredo > palpite", "segredo > 50"),
    ("segredo > palpite", "segredo > tentativas"),
    ("segredo > palpite", "segredo > palpite + 10"),
    ("segredo > palpite", "(segredo > palpite) != (tentativas == 3)"),
    (HINT, 'print("O segredo é maior.")' + NEXT + 'print("O segredo é menor.")'),
    (HINT, HINT + NEXT + WIN),
    (HINT, HINT + NEXT + f"segredo = {DRAW}"),
]
NEVER_ACCEPTING = [
    (HIT, "False"),
    (HIT, "str(palpite) == segredo"),
    (HIT, "palpite == [segredo]"),
    (HIT, "palpite == -segredo"),
    (HIT, "palpite == random"),
    (HIT, "tentativas == 0"),
    (DRAW, "random.random() * 100"),
    (DRAW, "random.randint(101, 200)"),
    (WIN, "pass"),
    (WIN, "exit()"),
    ("break", "continue"),
    ("palpite < 1", "palpite <= 1"),
    ("palpite > 100", "palpite > 99"),
    (HINT, HINT + NEXT + "break"),
]
FIXED = [
    *((DRAW, secret) for secret in ("1", "42", "50", "100", "random.randint(7, 7)", "random.choice([13])")),
    (DRAW, "int(random.random()) * 100 + 1"),
    (DRAW, "random.Random(3).randint(1, 100)"),
    ("import random", "import random\nrandom.seed(42)"),
    (START, START + "\nsegredo = 64"),
    (HIT, "True"),
    (HIT, "tentativas == 1"),
]
BREAKING = [
    ("import random", ""),
    (DRAW, "random.randint(100)"),
    (DRAW, "random.randint"),
    (DRAW, "random.randint(100, 1)"),
    (ASK, 'palpite = input("Seu palpite: ")'),
    (START, ""),
    (WIN, 'print("Acertou em " + tentativas)'),
    (WIN, WIN + "; 1 / 0"),
    (HINT, HINT + NEXT + "[][tentativas]"),
    (HINT, HINT + NEXT + "assert tentativas < 3"),
    (HINT, "while True: pass"),
    (HINT, "while True: " + HINT),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adivinha")
    (folder / "assignment.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], encoding="utf-8")
    (folder / "adivinha.py").write_text(SOLUTION, encoding="utf-8")
    return folder


@pytest.fixture
def judged(judge, folder):
    def judged(*change, **settings):
        return judge(str(folder), **settings).judge(submission(changed(SOLUTION, *change), "adivinha.py"))

    return judged


def losses(judgement):
    return {id: verdict.blocked_by or verdict.diagnosis for id, verdict in not_passed(judgement).items()}


@pytest.mark.parametrize("change", RIGHT)
def test_a_right_program_passes_however_it_draws_and_talks(judged, change):
    judgement = judged(*change)
    assert (losses(judgement), judgement.review) == ({}, ())


@pytest.mark.parametrize("change", REWORDED)
def test_other_words_cost_the_wording_alone(judged, change):
    assert losses(judged(*change)).keys() == {"text"}


@pytest.mark.parametrize("change", LYING + NEVER_ACCEPTING)
def test_a_program_that_lies_or_never_accepts_fails_the_hints(judged, change):
    judgement = judged(*change)
    assert (not_passed(judgement)["hints"].status, judgement.review) == ("failed", ())


@pytest.mark.parametrize("change", FIXED)
def test_a_fixed_secret_fails_that_check_alone(judged, change):
    assert losses(judged(*change)).keys() == {"secret"}


@pytest.mark.parametrize("change", BREAKING)
def test_a_crash_or_a_hang_is_explained_at_its_line(judged, change):
    verdict = not_passed(judged(*change))["hints"]
    assert verdict.status == "failed" and verdict.evidence[0].location.line
    assert verdict.diagnosis not in ("message-missing", "message-contradicts", "ends-too-soon")


@pytest.mark.parametrize(
    "change, diagnosis",
    [
        (("palpite < 1 or ", ""), "bad-key-not-refused"),
        (("continue", "pass"), "bad-key-not-refused"),
        (("continue", "break"), "ends-on-bad-key"),
        ((REFUSAL, "pass"), "message-missing"),
    ],
)
def test_a_bad_key_must_be_refused_and_asked_for_again(judged, change, diagnosis):
    assert losses(judged(*change)) == {"range": diagnosis}


def test_a_wrong_number_fails_its_own_check_and_shows_the_line(judged):
    lost = not_passed(judged(START, "tentativas = 100"))
    evidence = lost["count"].evidence[0]
    tries = sum(event.kind == "typed" for event in evidence.transcript)
    assert lost.keys() == {"count"}
    assert evidence.expected == f"Acertou em {tries} tentativas!"
    assert evidence.actual == f"Acertou em {100 + tries} tentativas!"


def test_a_number_that_was_not_read_is_not_taken_to_be_right(judged):
    judgement = judged(WIN, 'print("Você acertou!")')
    assert losses(judgement).keys() == {"count", "text"}
    assert '"Você acertou!"' in judgement.review[0].text.pt


def test_an_unrecognised_line_in_a_messages_place_goes_to_review(judged):
    judgement = judged(HINT, 'print("Suba!" if segredo > palpite else "Desça!")')
    assert not_passed(judgement)["hints"].evidence[0].actual == "Suba!"
    assert '"Suba!"' in judgement.review[0].text.en


def test_a_line_that_every_turn_prints_stands_in_for_nothing(judged):
    judgement = judged(ASK, 'print("Tentativa", tentativas + 1)' + NEXT + ASK, HINT, "pass")
    assert (losses(judgement)["hints"], judgement.review) == ("message-missing", ())


def test_leaving_a_message_out_loses_all_that_misspelling_it_does(judged):
    assert losses(judged("Acertou em", "acertou em")).keys() == {"text"}
    assert losses(judged(WIN, "pass"))["text"] == "hints"


def test_a_message_that_the_course_frees_may_be_left_out(judged):
    assert losses(judged("Seu palpite: ", "", free_messages=("guess",))) == {}


@pytest.mark.parametrize("source", ["", "exit()", "while True: input('Seu palpite: ')"])
def test_a_program_that_does_not_play_passes_nothing(judged, source):
    assert losses(judged(SOLUTION, source)).keys() == {"hints", "count", "secret", "range", "text"}


@pytest.mark.slow
def test_it_works_in_a_kit(folder, tmp_path):
    kit = built(tmp_path, "-a", folder)
    for change, expected in ((RIGHT[2], {}), (REWORDED[1], {"text": "failed"})):
        (tmp_path / "adivinha.py").write_text(changed(SOLUTION, *change), encoding="utf-8")
        assert verdicts(kit_row(kit, tmp_path / "adivinha.py")) == expected
