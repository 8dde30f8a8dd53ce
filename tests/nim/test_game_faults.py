"""Faults seen in real matches, championships and menus."""

import pytest

from tests.nim.beginner import PARTS, blocked, losses, program
from tests.programs import REFERENCE, changed, submission

RULE = "vez = n % (m + 1) == 0"
START = '    print("Você começa!" if vez else "Computador começa!")\n'
WINNER = 'print("Fim do jogo! O computador ganhou!" if vez else "Fim do jogo! Você ganhou!")'
SCORE = 'print("Placar: Você", seus, "X", meus, "Computador")'
ECHO, ANNOUNCE = 'tirou("Você", k)', 'tirou("O computador", k)'
UNCOUNTED = " championship.counted<championship.score"
MATCH = {
    "starter inverted": (program(RULE, "vez = n % (m + 1) != 0"), "match.starter:wrong-starter"),
    "user always starts": (program(RULE, "vez = True"), "match.starter:wrong-starter"),
    "computer always starts": (program(RULE, "vez = False"), "match.starter:wrong-starter"),
    "multiple of m": (program(RULE, "vez = n % m == 0"), "match.starter:wrong-starter"),
    "clause for n < m": (program(RULE, RULE + " or (m + 1) % n == 0"), "match.starter:wrong-starter"),
    "wrong starter, and 0 when losing": (
        program(RULE, "vez = False", " or m\n", "\n"),
        "match.starter:wrong-starter computer.losing:takes-zero-when-losing",
    ),
    "no start message": (program(START, ""), "match.starter:start-not-announced text.start:message-missing"),
    "start message every turn": (
        program(START + "    while n > 0:\n", "    while n > 0:\n    " + START),
        "match.starter:start-message-repeated",
    ),
    "both start messages": (
        program(START, '    if vez:\n        print("Você começa!")\n    print("Computador começa!")\n'),
        "match.starter:both-start-messages",
    ),
    "no counts": (
        program("        restam(n)\n", ""),
        "match.reports:count-not-reported text.remaining:message-missing",
    ),
    "counts for one player": (
        program("        restam(n)", "        vez and restam(n)"),
        "match.reports:count-not-reported",
    ),
    "count one too high": (
        program("        restam(n)", "        n and restam(n + 1)"),
        "match.reports:wrong-count-reported",
    ),
    "count before the move": (
        program("        restam(n)", "        restam(n + k)"),
        "match.reports:wrong-count-reported",
    ),
    "no moves": (
        program(ECHO, "pass", ANNOUNCE, "pass"),
        "match.reports:computer-move-not-reported text.moves:message-missing",
    ),
    "last move omitted": (
        program(ANNOUNCE, "k < n and " + ANNOUNCE),
        "match.reports:computer-move-not-reported",
    ),
    "user's move not echoed": (program(ECHO, "pass"), "match.reports:user-move-not-reported"),
    "move skipped in one branch": (
        program(ECHO, "k > 1 and " + ECHO),
        "match.reports:user-move-not-reported",
    ),
    "credited to the computer": (program(ECHO, ANNOUNCE), "match.reports:move-credited-to-the-other"),
    "one, then the real number": (
        program(ANNOUNCE, 'k > 1 and tirou("O computador", 1); ' + ANNOUNCE),
        "match.reports:wrong-move-reported",
    ),
    "warns after valid moves": (
        program("    return k", '    print("Oops! Jogada inválida! Tente de novo.")\n    return k'),
        "match.reports:valid-move-called-invalid",
    ),
    "its own warning after valid moves": (
        program(
            *("    return k", '    print("Oops! Jogada inválida! Tente de novo.")\n    return k'),
            *("Jogada inválida! ", ""),
        ),
        "match.reports:valid-move-called-invalid text.invalid:wording-words",
    ),
    "warns before asking": (
        program('    k = int(input("Quantas peças você vai tirar? "))\n    while', "    k = 0\n    while"),
        "match.reports:valid-move-called-invalid",
    ),
    "announces the pieces left": (
        program(ANNOUNCE, 'tirou("O computador", n - k)'),
        "match.reports:wrong-move-reported",
    ),
    "moves again on an empty table": (
        program(
            WINNER, 'one_move and tirou("O computador", computador_escolhe_jogada(n, m)); ' + WINNER
        ).replace(RULE, RULE + "; one_move = n <= m"),
        "match.short:plays-past-the-end",
    ),
    "passes the first pile": (
        program(
            RULE,
            "total = n\n    " + RULE,
            "k = usuario_escolhe_jogada(n, m)",
            "k = usuario_escolhe_jogada(total, m)",
        ),
        "match.play:stale-pile",
    ),
    "passes the computer the first pile": (
        program(
            RULE,
            "total = n\n    " + RULE,
            "k = computador_escolhe_jogada(n, m)",
            "k = computador_escolhe_jogada(total, m)",
        ),
        "match.play:stale-pile",
    ),
    "throws the user's first move away": (
        program(START, START + "    vez and usuario_escolhe_jogada(n, m)\n"),
        "match.play:valid-move-refused-in-match",
    ),
    "passes n as the limit": (
        program("k = usuario_escolhe_jogada(n, m)", "k = usuario_escolhe_jogada(n, n)"),
        "match.play:limit-not-passed",
    ),
    "the computer always wins": (
        program(WINNER, WINNER.replace("if vez", "if True")),
        "match.user_can_win:wrong-winner",
    ),
    "the computer always wins, and plays badly": (
        program(WINNER, WINNER.replace("if vez", "if True"), "n % (m + 1) or m", "min(n, m)"),
        "match.user_can_win:wrong-winner computer.winning:always-takes-the-most",
    ),
    "the user's win is silent": (
        program(WINNER, "vez and " + WINNER),
        "match.user_can_win:winner-not-announced",
    ),
    "a win by one piece is silent": (
        program(WINNER, "(vez or k > 1) and " + WINNER),
        "match.user_can_win:winner-not-announced",
    ),
    "the user's win ends everything in silence": (
        program(WINNER, "vez or exit()\n    " + WINNER),
        "match.user_can_win:exits-early championship.counted:score-not-printed",
    ),
    "refuses n <= m and gives up": (
        program(RULE, "if n <= m:\n        return\n    " + RULE),
        "match.short:short-game-not-played",
    ),
    "refuses a limit of 1": (
        program(RULE, "if m == 1:\n        return partida()\n    " + RULE),
        "match.play:set-up-refused",
    ),
    "other words for the computer's start": (
        program("Computador começa!", "Minha vez!"),
        "text.start:wording-words",
    ),
    "plays on past zero": (
        program("while n > 0:", "while n > 0 or not vez:"),
        "match.user_can_win:plays-past-the-end championship.counted:user-wins-not-counted",
    ),
    "turn decided by the pile": (
        program("vez = not vez", RULE),
        "match.user_can_win:turns-do-not-alternate championship.counted<match.user_can_win",
    ),
    "winners swapped": (
        program(WINNER, WINNER.replace("if vez", "if not vez")),
        "match.play:wrong-winner match.user_can_win:wrong-winner",
    ),
}
CHAMPIONSHIP = {
    "literal score": (
        program(SCORE, 'print("Placar: Você 0 X 3 Computador")'),
        "championship.counted:user-wins-not-counted",
    ),
    "counters never raised": (program(" += 1", " + 1"), "championship.score:score-never-raised" + UNCOUNTED),
    "None on one branch": (
        program(RULE, "comecou = " + RULE, "    return vez", "    if not comecou:\n        return vez"),
        "championship.score:score-miscounted" + UNCOUNTED,
    ),
    "compared with the wrong text": (
        program("if partida():", "if partida() == 'pc':"),
        "championship.score:score-swapped" + UNCOUNTED,
    ),
    "another function's local": (
        program(SCORE, SCORE.replace("meus", "vez")),
        "championship.score:name-not-defined program.menu:name-not-defined" + UNCOUNTED,
    ),
    "score never printed": (program(SCORE, "pass"), "championship.score:score-not-printed" + UNCOUNTED),
    "score as a tuple": (
        program(SCORE, SCORE.replace("(", "((") + ")"),
        "championship.score:score-printed-as-tuple" + UNCOUNTED,
    ),
    "five rounds": (program("range(1, 4)", "range(1, 6)"), "championship.rounds:too-many-matches"),
    "two rounds": (program("range(1, 4)", "range(1, 3)"), "championship.rounds:too-few-matches"),
    "first to three wins": (
        program("for r in range(1, 4):", "while max(meus, seus) < 3:\n        r = meus + seus + 1"),
        "championship.rounds:too-many-matches",
    ),
    "user's counter set to 1": (program("seus += 1", "seus = 1"), "championship.counted:score-miscounted"),
    "round 3 headed as 2": (
        program('Rodada", r,', 'Rodada", min(r, 2),'),
        "championship.rounds:wrong-round-number",
    ),
}
FILE = {
    "no call at all": (program(menu=""), "program.menu:script-starts-nothing text.menu<program.menu"),
    "menu calls nothing": (
        program("    partida()\n", "    partida\n", "    campeonato()\n", ""),
        "program.menu:option-starts-nothing",
    ),
    "option 2 plays one match": (
        program("    campeonato()\n", "    partida()\n"),
        "program.menu:options-mixed-up",
    ),
    "option 1 plays a championship that has no score": (
        program("    partida()\n", "    campeonato()\n", SCORE, "pass"),
        "program.menu:options-mixed-up championship.score:score-not-printed" + UNCOUNTED,
    ),
    "a heading after the questions is read too": (
        program(
            *('print("**** Rodada", r, "****")', "rodada.append(r)"),
            *("    " + RULE, '    rodada and print("**** RODADA", rodada[-1], "****")\n    ' + RULE),
            head="rodada = []",
        ),
        "text.championship:wording-capital",
    ),
    "no menu": (program(menu="campeonato()"), "program.menu:no-menu text.menu<program.menu"),
    "menu above the definitions": (
        program(head=PARTS["menu"], menu=""),
        "program.menu:called-before-defined",
    ),
    "no championship anywhere": (
        program("    campeonato()\n", "", championship=""),
        "file.functions:missing-function program.menu:option-starts-nothing text.championship<file.functions "
        + blocked("championship", "file.functions"),
    ),
}
ROWS = {**MATCH, **CHAMPIONSHIP, **FILE}


def test_refusing_every_set_up_earns_no_match_check(judge):
    lost = losses(judge, program(RULE, "return partida()"))
    assert {"match.play:set-up-refused", "match.short<match.play", "match.starter<match.play"} <= lost


def test_stopping_before_any_report_does_not_pass_for_reporting_well(judge):
    source = "input('1 ou 2? ')\ninput('Quantas peças? ')\ninput('Limite? ')\nprint('Computador começa!')"
    assert "match.reports<match.play" in losses(judge, source)


@pytest.mark.parametrize(
    ("closing", "review"), [("Deu Zezinho de novo!", ["ending-unread"]), ("Fim do jogo!", [])]
)
def test_a_closing_line_in_unknown_words_goes_to_review(judge, closing, review):
    source = program(WINNER, f"print({closing!r})")
    assert "match.play:winner-not-announced" in losses(judge, source)
    assert [note.code for note in judge().judge(submission(source)).review] == review


def test_a_question_between_rounds_goes_to_review_and_is_not_a_missing_score(judge):
    source = program(
        "            seus += 1\n", '            seus += 1\n        input("1 - seguir, 2 - sair. Opção: ")\n'
    )
    assert {
        "championship.rounds:question-between-rounds",
        "championship.score<championship.rounds",
    } <= losses(judge, source)
    assert [note.code for note in judge().judge(submission(source)).review] == ["question-unanswered"]


@pytest.mark.parametrize("row", ROWS)
def test_a_fault_costs_what_names_it(judge, row):
    source, lost = ROWS[row]
    assert losses(judge, source) == set(lost.split())


def test_a_win_announced_too_soon_is_not_put_down_to_a_move_that_nobody_saw(judge):
    source = changed(REFERENCE, "        if n == 0:", "        if n == 0 or (n == 1 and vez_do_usuario):")
    assert "match.play:ends-too-soon" in losses(judge, source)
