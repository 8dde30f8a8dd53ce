import re
import subprocess
import sys

import pytest

from tests.programs import EXAMPLES, REFERENCE, changed, grader, not_passed, submission

AS_IN_THE_SAMPLE = (EXAMPLES / "nim/ana/jogo_nim.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("wording", ["exact", "strict", "loose"])
def test_the_reference_passes_every_check(judge, wording):
    assert not_passed(judge(wording=wording).judge(submission(REFERENCE))) == {}


def test_the_reference_prints_what_a_copy_of_the_sample_run_prints():
    keys = "2\n3\n1\n2\n1\n3\n2\n2\n4\n3\n2\n"
    sample = subprocess.run(
        [sys.executable, "-c", AS_IN_THE_SAMPLE], input=keys, capture_output=True, encoding="utf-8"
    )
    played = grader("play", input=keys)
    assert (
        played.stdout.split()
        == (re.sub(r"\bVoce\b", "Você", sample.stdout) + "O computador é o campeão!").split()
    )


def test_the_reference_survives_typing_mistakes_at_every_prompt():
    played = grader("play", input="".join(f"x\n\n-1\n0\n{key}\n" for key in (1, 4, 3, 2)))
    assert (played.returncode, played.stderr) == (0, "")
    assert played.stdout.endswith("Fim do jogo! O computador ganhou!\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "check", "fails_in", "kind"),
    [
        ("Computador começa!", "Computador comeca!", "start", "exact strict", "accent"),
        ("Oops! Jogada", "Oops! jogada", "invalid", "exact strict", "capital"),
        ("Quantas peças? ", "Quantas peças ? ", "prompts", "exact strict", "space"),
        ("peças no tabuleiro.", "peças no tabuleiro!", "remaining", "exact strict", "punctuation"),
        ("tirou uma peça.", "tirou uma peças.", "moves", "exact strict loose", "plural"),
        ("tirou uma peça.", "tirou 1 peça.", "moves", "exact strict loose", "numeral"),
        ('"ganhou!"', '"venceu!"', "winner", "exact strict loose", "words"),
        ("NIM! Escolha:", "NIM!\\nEscolha:", "menu", "exact strict", None),
        ("Computador começa!", "Computador começa! ", "start", "strict", "space"),
        ("Computador começa!", "\\nComputador começa!", "start", "strict", "space"),
        ("Computador começa!", "Boa sorte!\\nComputador começa!", "start", "strict", "words"),
        ("Você começa!", "Voce começa", "start", "strict", "accent"),
        ('"Fim do jogo!", ', "", "winner", "strict", "words"),
        ('    print("**** Final do campeonato! ****")\n', "", "championship", "exact strict loose", None),
        ("Computador começa!", "\\033[1mComputador comec\\u0327a!\\033[0m", "start", "", None),
    ],
)
@pytest.mark.parametrize("wording", ["exact", "strict", "loose"])
def test_a_change_of_wording_costs_its_check_in_the_modes_that_mind_it(
    judge, wording, old, new, check, fails_in, kind
):
    lost = not_passed(judge(wording=wording).judge(submission(changed(REFERENCE, old, new))))
    assert set(lost) == ({f"text.{check}"} if wording in fails_in else set())
    if lost and kind:
        assert lost[f"text.{check}"].diagnosis == f"wording-{kind}"


def test_a_wrong_message_is_shown_once_however_often_it_is_printed(judge):
    lost = not_passed(judge().judge(submission(changed(REFERENCE, "Agora restam", "Agora Restam"))))
    (evidence,) = lost["text.remaining"].evidence
    assert evidence.actual == evidence.expected.replace("restam", "Restam")
    assert evidence.remark.en == "Difference: a capital."
