"""Programs that were once judged or advised wrongly. Each is a right program, the control, with one change."""

from tests.programs import ROOT, changed

CONTROL = (ROOT / "tests/faults/nim/jogo_nim.py").read_text(encoding="utf-8")


def between(first, following):
    """The part of the control from `first` up to `following`."""
    return CONTROL[CONTROL.index(first) : CONTROL.index(following)]


def after(line, added):
    return line, line + added


ASKS_THE_LIMIT = '    teto = int(input("Limite de peças por jogada? "))\n'
COMPUTERS_BODY = "    return n % (m + 1) or m\n"
USERS_BODY = between("    while True:", "\n\ndef partida")
MATCH_LOOP = between("    humano = pilha %", "\n\ndef campeonato")
CHOOSES = between("        k = usuario_escolhe_jogada", '        anuncia("Você" if')

# The two move functions return nothing, and play the whole match by calling each other.
PLAYS_ON = (
    COMPUTERS_BODY,
    """\
    k = n % (m + 1)
    anuncia("O computador", k)
    mostra_pilha(n - k)
    if n == k:
        print("Fim do jogo! O computador ganhou!")
    else:
        usuario_escolhe_jogada(n - k, m)
""",
    USERS_BODY,
    """\
    k = int(input("Quantas peças você vai tirar? "))
    while not 1 <= k <= min(n, m):
        print("Oops! Jogada inválida! Tente de novo.")
        k = int(input("Quantas peças você vai tirar? "))
    anuncia("Você", k)
    mostra_pilha(n - k)
    computador_escolhe_jogada(n - k, m)
""",
    MATCH_LOOP,
    """\
    if pilha % (teto + 1) == 0:
        print("Você começa!")
        usuario_escolhe_jogada(pilha, teto)
    else:
        print("Computador começa!")
        computador_escolhe_jogada(pilha, teto)
""",
)

# Each old text, and after it the new one.
CHANGES = {
    "control": (),
    "first-to-fix-hides-crash": (
        "k <= min(n, m)",
        "k <= m",
        "        if partida():\n",
        "        partida()\n        if humano:\n",
    ),
    "friendly-consolation": (
        "    return not humano\n",
        '    if humano:\n        print("Não desanime, tente novamente!")\n    return not humano\n',
    ),
    "friendly-rules": after(ASKS_THE_LIMIT, '    print("Cada jogador tira de 1 a", teto, "peças.")\n'),
    "int-hint-on-returned-sentence": (
        "def usuario_escolhe_jogada(n, m):\n",
        "ultimo = 0\n\n\ndef usuario_escolhe_jogada(n, m):\n    global ultimo\n",
        "            return k\n",
        '            ultimo = k\n            return "anotado"\n',
        CHOOSES,
        """\
        if humano:
            usuario_escolhe_jogada(pilha, teto)
            k = ultimo
        else:
            k = computador_escolhe_jogada(pilha, teto)
""",
    ),
    "messages-left-out": (
        '        print(f"**** Rodada {etapa} ****")\n',
        "",
        '    print("**** Final do campeonato! ****")\n',
        "",
    ),
    "misspelt-heading-uncharged": ("Rodada", "Rodda"),
    "never-subtracts": ("        pilha -= k\n", ""),
    "pieces-left-not-named": (
        COMPUTERS_BODY,
        "    return n - min(n, m)\n",
        "else computador_escolhe_jogada",
        "else pilha - computador_escolhe_jogada",
    ),
    "plural-hint-on-fixed-prompt": ("Quantas peças? ", "Quantas peça? "),
    "refused-set-up-still-played": after(
        ASKS_THE_LIMIT,
        """\
    if teto > pilha:
        print("Esses números não servem.")
        partida()
""",
    ),
    "replay-loop-read-as-championship": (
        CONTROL[CONTROL.index("def campeonato") :],
        """\
while True:
    partida()
    if input("Aperte Enter para continuar, ou X para encerrar: ").upper() == "X":
        break
""",
        "partida()",
        "duelo()",
    ),
    "reversed-score-expected-line": (
        "Você {minhas} X {3 - minhas} Computador",
        "Computador {3 - minhas} X {minhas} Você",
    ),
    "second-test-forgets-n": (
        USERS_BODY,
        """\
    x = int(input("Quantas peças você vai tirar? "))
    if x > m or x <= 0 or x > n:
        ok = False
        while not ok:
            print("Oops! Jogada inválida! Tente de novo.")
            x = int(input("Quantas peças você vai tirar? "))
            if 0 < x <= m:
                ok = True
    return x
""",
    ),
    "short-game-charged-as-reports": after(
        ASKS_THE_LIMIT,
        """\
    if pilha <= teto:
        print("Computador começa!")
        print("Fim do jogo! O computador ganhou!")
        return False
""",
    ),
    "stub-breaks-championship": (
        *PLAYS_ON,
        '"O computador", k)\n    mostra',
        '"O computador", m if n == k else k)\n    mostra',
    ),
    "stub-breaks-prompt-wording": PLAYS_ON,
    "swapped-user-parameters": (
        "def usuario_escolhe_jogada(n, m)",
        "def usuario_escolhe_jogada(m, n)",
        "k <= min(n, m)",
        "k <= m",
        "usuario_escolhe_jogada(pilha, teto)",
        "usuario_escolhe_jogada(teto, pilha)",
    ),
    "wrong-near-name": (
        "partida()",
        "duelo()",
        "def duelo",
        "def qtd_partidas():\n    return 3\n\n\ndef duelo",
        "(1, 2, 3)",
        "range(1, qtd_partidas() + 1)",
    ),
}


def source(case):
    return changed(CONTROL, *CHANGES[case])
