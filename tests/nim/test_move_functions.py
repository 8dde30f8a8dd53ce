"""Faults seen in real move functions: each costs the checks that name it, with its diagnosis."""

import pytest

from tests.nim.beginner import blocked, computer, function, losses, program, user

WINNING = "if n % (m + 1):\n    return n % (m + 1)\n"
SEARCH = "if n <= m:\n    return n\n"
BAD = "k > m or k > n or k < 1"
CONDITION = "k > m or k > n or k == 0 or k < 0"
PLAYS_ON = {
    "computer": function(
        "computador_escolhe_jogada(n, m)",
        """
        global vencedor
        k = n % (m + 1) or m
        tirou("O computador", k)
        restam(n - k)
        if n == k:
            vencedor = True
            print("Fim do jogo! O computador ganhou!")
        else:
            usuario_escolhe_jogada(n - k, m)
        """,
    ),
    "user": function(
        "usuario_escolhe_jogada(n, m)",
        f"""
        global vencedor
        k = int(input("Quantas peças você vai tirar? "))
        while {BAD}:
            print("Oops! Jogada inválida! Tente de novo.")
            k = int(input("Quantas peças você vai tirar? "))
        tirou("Você", k)
        restam(n - k)
        if n == k:
            vencedor = False
            print("Fim do jogo! Você ganhou!")
        else:
            computador_escolhe_jogada(n - k, m)
        """,
    ),
    "match": function(
        "partida()",
        """
        n = int(input("Quantas peças? "))
        m = int(input("Limite de peças por jogada? "))
        print("Computador começa!" if n % (m + 1) else "Você começa!")
        (computador_escolhe_jogada if n % (m + 1) else usuario_escolhe_jogada)(n, m)
        return vencedor
        """,
    ),
}


def everywhere(diagnosis):
    return " ".join(f"computer.{check}:{diagnosis}" for check in ("winning", "endgame", "losing"))


def refusals(diagnosis, *kinds):
    return " ".join(
        f"user.{kind}:{diagnosis}" for kind in kinds or ("above_limit", "zero", "negative", "above_remaining")
    )


STRATEGY = {
    "always the most": (computer("return min(n, m)"), "computer.winning:always-takes-the-most"),
    "aims at m + 1": (
        computer(SEARCH + "return n - (m + 1) if 0 < n - (m + 1) <= m else m"),
        "computer.winning:right-only-on-small-piles",
    ),
    "tries m, m - 1 and 1": (
        computer(
            SEARCH
            + "for k in (m, m - 1, 1):\n    if k and (n - k) % (m + 1) == 0:\n        return k\nreturn m"
        ),
        "computer.winning:leaves-no-multiple",
    ),
    "search without a break": (
        computer(SEARCH + "for k in range(1, m + 1):\n    r = k if (n - k) % (m + 1) == 0 else m\nreturn r"),
        "computer.winning:always-takes-the-most",
    ),
    "fifteen multiples": (
        computer(
            SEARCH
            + "ks = [n - (m + 1) * i for i in range(1, 16)]\nreturn max([k for k in ks if 0 < k <= m] or [m])"
        ),
        "computer.winning:right-only-on-small-piles",
    ),
    "wrong only at (3, 1)": (
        computer("return 3 if (n, m) == (3, 1) else n % (m + 1) or m"),
        "computer.winning:illegal-move",
    ),
    "hangs on large piles": (
        computer("while n > 200 and n % (m + 1):\n    pass\nreturn n % (m + 1) or m"),
        "computer.winning:endless-loop",
    ),
    "knows only the fixed cases": (
        computer("known = n <= 45 or n > 950 or n == 120\nreturn n % (m + 1) or m if known else m"),
        "computer.winning:right-only-on-small-piles",
    ),
    "losing: 0": (computer("return n % (m + 1)"), "computer.losing:takes-zero-when-losing"),
    "losing: 1": (computer(WINNING + "return 1"), "computer.losing:takes-one-when-losing"),
    "losing: m + 1": (computer(WINNING + "return m + 1"), "computer.losing:exceeds-limit-when-losing"),
    "losing: None": (computer(WINNING), "computer.losing:nothing-when-losing"),
    "losing: unset": (
        computer("if n % (m + 1):\n    k = n % (m + 1)\nreturn k"),
        "computer.losing:variable-without-value",
    ),
    "losing: text": (computer(WINNING + "return 'perdi'"), "computer.losing:returns-text"),
    "losing: other": (
        computer(WINNING + "return max(m - 1, 1)"),
        "computer.losing:takes-too-few-when-losing",
    ),
    "losing: exits": (computer(WINNING + "exit(0)"), "computer.losing:exits-early"),
    "announces all, returns 1": (
        program(
            '            tirou("O computador", k)\n',
            "",
            "    return n % (m + 1) or m",
            '    tirou("O computador", n % (m + 1) or m)\n    return 1 if n <= m else n % (m + 1) or m',
        ),
        "computer.endgame:leaves-pieces-behind",
    ),
    "takes m of fewer": (
        computer("return m if n <= m else n % (m + 1) or m"),
        "computer.endgame:takes-more-than-remain",
    ),
    "loops": (computer("while True:\n    pass"), everywhere("endless-loop") + " program.menu:endless-loop"),
    "returns nothing": (
        computer("k = n % (m + 1) or m"),
        "computer.winning:returns-nothing computer.endgame:returns-nothing computer.losing:nothing-when-losing "
        "program.menu:none-used-as-value",
    ),
}
CONTRACT = {
    "plays the whole game": (
        program(**PLAYS_ON),
        "computer.winning:unexpected-input computer.endgame:returns-nothing computer.losing:unexpected-input "
        "user.valid:plays-on-inside",
    ),
    "returns the pieces left": (
        program(
            *("return n % (m + 1) or m", "return n - (n % (m + 1) or m)", "    return k", "    return n - k"),
            *("k = usuario", "k = n - usuario", "k = computador", "k = n - computador"),
        ),
        everywhere("returns-pieces-left") + " user.valid:user-returns-pieces-left",
    ),
    "updates a global": (
        program(
            *("    return n % (m + 1) or m", "    global k\n    k = n % (m + 1) or m", "    return k\n", ""),
            *("def usuario_escolhe_jogada(n, m):", "def usuario_escolhe_jogada(n, m):\n    global k"),
            *("k = usuario", "usuario", "k = computador", "computador"),
        ),
        "computer.winning:returns-nothing computer.endgame:returns-nothing computer.losing:nothing-when-losing "
        "user.valid:user-returns-nothing",
    ),
    "computer takes (m, n)": (
        program("computador_escolhe_jogada(n, m)", "computador_escolhe_jogada(m, n)"),
        "computer.winning:parameters-swapped computer.endgame:parameters-swapped",
    ),
}
USER = {
    "above the pile": (program(" or k > n", ""), "user.above_remaining:accepts-more-than-remain"),
    "negative": (program(" or k < 0", ""), "user.negative:accepts-negative"),
    "zero": (program(" or k == 0", ""), "user.zero:accepts-zero"),
    "above the limit": (program("k > m or ", ""), "user.above_limit:accepts-above-limit"),
    "warns yet returns it": (
        program(
            "    while k > m or ",
            '    if m < k <= n:\n        print("Oops! Jogada inválida! Tente de novo.")\n    while ',
        ),
        "user.above_limit:warns-but-does-not-ask",
    ),
    "warns and returns None": (
        user(f"k = ASK\nif {BAD}:\n    OOPS\nelse:\n    return k"),
        refusals("gives-up-after-warning") + " user.retries<user.above_limit",
    ),
    "recursion drops its result": (
        user(f"k = ASK\nif {BAD}:\n    OOPS\n    usuario_escolhe_jogada(n, m)\nreturn k"),
        refusals("retry-result-lost") + " user.retries<user.above_limit",
    ),
    "discards the second answer": (
        user(
            f"while True:\n    k = ASK\n    if not ({BAD}):\n        return k\n    OOPS\n    if k > m:\n        k = ASK"
        ),
        "user.above_limit:answer-discarded",
    ),
    "limit fixed at 3": (
        program("k > m", "k > 3"),
        "user.above_limit:accepts-above-limit user.valid:valid-move-refused",
    ),
    "retries once": (program("while k > m", "if k > m"), "user.retries:stops-retrying"),
    "weaker retry": (
        user(
            f"k = ASK\nif {BAD}:\n    OOPS\n    k = ASK\n"
            "    while k > m or k > n:\n        OOPS\n        k = ASK\nreturn k"
        ),
        "user.retries:retry-check-weaker",
    ),
    "loops on a bad move": (
        user("k = ASK\nwhile k > m:\n    pass\nwhile k > n or k < 1:\n    OOPS\n    k = ASK\nreturn k"),
        "user.above_limit:endless-loop",
    ),
    "returns text": (
        program("    return k", "    return str(k)"),
        "user.valid:user-returns-text program.menu:text-mixed-with-number",
    ),
    "compares text": (
        program('int(input("Quantas peças você vai tirar? "))', 'input("Quantas peças você vai tirar? ")'),
        "user.valid:text-compared-with-number program.menu:text-compared-with-number text.invalid<user.valid "
        + blocked("user", "user.valid"),
    ),
    "never accepts": (
        program(CONDITION, "True"),
        "user.valid:valid-move-refused program.menu:valid-move-refused-in-match text.invalid<user.valid "
        + blocked("user", "user.valid"),
    ),
}
ROWS = {**STRATEGY, **CONTRACT, **USER}


@pytest.mark.parametrize("row", ROWS)
def test_a_fault_costs_what_names_it(judge, row):
    source, lost = ROWS[row]
    assert losses(judge, source) == set(lost.split())


def test_the_game_is_blocked_when_both_functions_would_wreck_it(judge):
    lost = losses(judge, program("return n % (m + 1) or m", "pass", "    return k\n", ""))
    assert {
        "match.play<computer.winning",
        "match.reports<computer.winning",
        "championship.rounds<computer.winning",
    } <= lost


def test_a_function_that_plays_on_and_refuses_good_moves_is_not_said_to_accept_bad_ones(judge):
    lost = losses(judge, program(BAD, "k != min(n, m)", **PLAYS_ON))
    assert {loss for loss in lost if loss.startswith("user.")} == {"user.valid:valid-move-refused"}
