"""Odd but fair shapes of real programs, and inputs that other graders got wrong."""

from textwrap import indent

import pytest

from tests.nim.beginner import PARTS, blocked, function, losses, program
from tests.programs import not_passed, submission

pytestmark = pytest.mark.slow

LIMIT = '    m = int(input("Limite de peças por jogada? "))\n'
MOVE = 'int(input("Quantas peças você vai tirar? "))'
WINNER = '    print("Fim do jogo! O computador ganhou!" if vez else "Fim do jogo! Você ganhou!")\n'
SCORE = '    print("Placar: Você", seus, "X", meus, "Computador")\n'
ECHO, ANNOUNCE = '            tirou("Você", k)\n', '            tirou("O computador", k)\n'
ASK_USER = "def usuario_escolhe_jogada(n, m):\n"
MENU = PARTS["menu"]
ROUNDS = PARTS["championship"].split(":\n", 1)[1]
FUNCTIONS = "".join(PARTS[name] for name in ("computer", "user", "messages", "match", "championship"))
NO_MOVE_FUNCTIONS = (
    f" user.valid<file.functions {blocked('computer', 'file.functions')} {blocked('user', 'file.functions')}"
)

FREE = {
    "as it is": program(),
    "under a guard": program(menu="if __name__ == '__main__':" + indent(MENU, "    ")),
    "asks for both numbers again": program(LIMIT, LIMIT + "    if m > n:\n        return partida()\n"),
    "asks for the limit again": program(
        LIMIT, LIMIT + '    while m >= n:\n        print("O limite deve ser menor.")\n    ' + LIMIT
    ),
    "asks for it in other words": program(
        LIMIT, LIMIT + '    while m >= n:\n        m = int(input("Outro valor: "))\n'
    ),
    "refuses m > n after saying who starts": program(
        "    while n > 0:\n",
        '    if m > n:\n        print("Valores inválidos.")\n        return partida()\n    while n > 0:\n',
    ),
    "refuses one piece": program(
        LIMIT, '    while n < 2:\n        n = int(input("Quantas peças? "))\n' + LIMIT
    ),
    "refuses a large pile": program(
        LIMIT, '    while n > 50:\n        n = int(input("Quantas peças? "))\n' + LIMIT
    ),
    "refuses it in other words": program(
        LIMIT, '    while n > 50:\n        n = int(input("No máximo 50. Outro valor: "))\n' + LIMIT
    ),
    "asks for the limit first": program(LIMIT, "", "def partida():\n", "def partida():\n" + LIMIT),
    "the computer is a lambda": program(
        computer="computador_escolhe_jogada = lambda n, m: n % (m + 1) or m\n"
    ),
    "the move functions are assigned": program(
        *("def computador_escolhe_jogada(n, m)", "def f(extra, n, m)", "def usuario_escolhe_jogada", "def g"),
        menu="computador_escolhe_jogada = partial(f, 0)\nusuario_escolhe_jogada = g" + MENU,
        head="from functools import partial",
    ),
    "a move function is wrapped by assignment": program(
        menu="usuario_escolhe_jogada = wraps(usuario_escolhe_jogada)(partial(usuario_escolhe_jogada))" + MENU,
        head="from functools import partial, wraps",
    ),
    "the menu heads the first round": program(
        *('print("**** Rodada"', 'r > 1 and print("**** Rodada"'),
        *("    campeonato()", '    print("**** Rodada 1 ****")\n    campeonato()'),
    ),
    "rounds with a default": program("def campeonato():", "def campeonato(total=3):"),
    "the functions print their moves": program(
        *(ECHO, "", ANNOUNCE, "", "    return k", '    tirou("Você", k)\n    return k'),
        *(
            "    return n % (m + 1) or m",
            '    k = n % (m + 1) or m\n    tirou("O computador", k)\n    return k',
        ),
    ),
    "partida returns a tuple": program("return vez", "return vez, n", "if partida():", "if partida()[0]:"),
    "partida returns nothing": program(
        *("    return vez\n", "    vitorias.append(vez)\n", "if partida():", "if partida() or vitorias[-1]:"),
        head="vitorias = []",
    ),
    "a count of zero": program("elif n > 1:", "else:"),
    "none left": program(
        "    elif n > 1:", '    elif n == 0:\n        print("Não restam peças.")\n    else:'
    ),
    "score after every round": program("            seus += 1\n", "            seus += 1\n    " + SCORE),
    "returns to the menu": program(menu="while True:" + indent(MENU, "    ")),
    "asks to play again": program(menu=MENU + 'input("Jogar de novo? (s/n) ")'),
    "one more input at the end": program(SCORE, SCORE + "    input()\n"),
    "waits for Enter after a match": program(
        WINNER, WINNER + '    input("Pressione ENTER para continuar")\n'
    ),
    "asks for a name": program(menu='nome = input("Qual é o seu nome? ")' + MENU),
    "needs top-level variables": program(
        "    meus = seus = 0", "    global meus, seus", head="meus = 0\nseus = int('0')"
    ),
    "reads the menu's answer": program(WINNER, "    op + 1\n" + WINNER),
    "quits at the end": program(SCORE, SCORE + "    exit()\n", menu=MENU + "quit()"),
    "pauses and clears the screen": program(
        LIMIT, LIMIT + "    time.sleep(4)\n    os.system('cls')\n", head="import os, time\ntime.sleep(4)"
    ),
    "a bare except": program(
        MOVE,
        'leia("Quantas peças você vai tirar? ")',
        head=function(
            "leia(texto)",
            "while True:\n    try:\n        return int(input(texto))\n    except:\n        pass",
        ),
    ),
    "debug numbers": program("        n -= k\n", "        print(n, k, m)\n        n -= k\n"),
    "a move echoed twice": program(ANNOUNCE, ANNOUNCE * 2, ECHO, ECHO * 2),
    "asks the computer twice": program(
        ANNOUNCE, '            tirou("O computador", computador_escolhe_jogada(n, m))\n'
    ),
    "a bare input after its prompt": program(
        head="_input = input\ndef input(text):\n    print(text)\n    return _input()\n"
    ),
    "input above a def": program(head="if __name__ != '__main__':\n    input()"),
    "a stray byte": program(LIMIT, LIMIT + "    sys.stdout.buffer.write(b'\\xe0\\n')\n", head="import sys"),
    "spaces and blank lines": program('tabuleiro."', 'tabuleiro.  \\n"'),
    "lists the moves after the winner": program(
        *(
            "        n -= k\n",
            '        n -= k\n        lances.append(("Você" if vez else "O computador", k))\n',
        ),
        *(WINNER, WINNER + "    for lance in lances:\n        tirou(*lance)\n"),
        *(LIMIT, LIMIT + "    lances = []\n"),
    ),
    "consoles the loser": program(WINNER, WINNER + '    vez and print("Talvez na próxima você vence.")\n'),
    "states a rule with a number": program(
        LIMIT, LIMIT + '    print("O jogador que tira 1 peça por último vence.")\n'
    ),
    "explains the rules": program(
        LIMIT, LIMIT + '    print("Você tira de 1 até", m, "peças. Quem tirar a última ganha!")\n'
    ),
}
COSTS = {
    "refuses n <= m itself": (
        program(ASK_USER, ASK_USER + "    if n <= m:\n        return None\n"),
        "user.valid:never-asks",
    ),
    "asks again in silence": (
        program('print("Oops! Jogada inválida! Tente de novo.")', "pass"),
        "text.invalid:message-missing",
    ),
    "refuses zero in silence": (
        program('print("Oops!', 'k and print("Oops!'),
        "text.invalid:message-missing",
    ),
    "the warning takes the question's place": (
        program(f'de novo.")\n        k = {MOVE}', 'de novo.")\n        k = int(input())'),
        "text.prompts:message-missing",
    ),
    "no question for the limit": (
        program('"Limite de peças por jogada? "', ""),
        "text.prompts:message-missing",
    ),
    "no welcome": (program('print("Bem-vindo ao jogo do NIM! Escolha:")', ""), "text.menu:message-missing"),
    "the choice is not confirmed": (program("Você escolheu um campeonato!", ""), "text.menu:message-missing"),
    "the computer starts in silence": (program("Computador começa!", ""), "text.start:message-missing"),
    "the user's winning move is not shown": (
        program('tirou("Você", k)', 'k < n and tirou("Você", k)'),
        "text.moves:message-missing",
    ),
    "a digit in the prompt": (
        program('"Quantas peças você vai tirar? "', 'f"Quantas peças você vai tirar (1 a {m})? "'),
        "text.prompts:wording-words",
    ),
    "reuses the prompt for n": (
        program("Quantas peças você vai tirar? ", "Quantas peças? "),
        "text.prompts:wording-words",
    ),
    "other words to start": (
        program("Você começa", "Jogador inicia", "Computador começa", "A máquina inicia"),
        "text.start:wording-words",
    ),
    "someone opens the match": (
        program("Você começa!", "O jogador abre a partida.", "Computador começa!", "O PC abre a partida."),
        "text.start:wording-words",
    ),
    "other words for the user's win": (
        program("Você ganhou", "O usuário venceu"),
        "text.winner:wording-words",
    ),
    "other words for the score": (
        program(SCORE, '    print(f"Placar final: PC {meus} vs {seus} jogador")\n'),
        "text.championship:wording-words",
    ),
    "a score on two lines": (
        program(SCORE, '    print(f"Você: {seus}\\nComputador: {meus}")\n'),
        "text.championship:wording-words",
    ),
    "the count in the move's sentence": (
        program(
            'print(quem, "tirou", "uma peça." if k == 1 else f"{k} peças.")',
            'print(quem, "tirou", k, end=" ")',
            "def restam(n):\n",
            'def restam(n):\n    return print("e deixou", n)\n',
        ),
        "text.moves:wording-words text.remaining:wording-words",
    ),
    "counts spelled out": (
        program('"Agora restam", n,', '"Agora restam", {7: "sete", 8: "oito"}.get(n, n),'),
        "text.remaining:wording-words",
    ),
    "a win with no subject": (program("Fim do jogo! Você ganhou!", "Ganhou!"), "text.winner:wording-words"),
    "other words for moves": (program('quem, "tirou"', 'quem, "removeu"'), "text.moves:wording-words"),
    "unknown words for moves": (program('quem, "tirou"', 'quem, "levou"'), "text.moves:wording-words"),
    "other words for counts": (
        program('"Agora restam", n, "peças no tabuleiro."', '"Peças restantes:", n'),
        "text.remaining:wording-words",
    ),
    "rounds inside the menu": (
        program("    campeonato()\n", ROUNDS, championship=""),
        "file.functions:missing-function",
    ),
    "menu inside campeonato": (
        program(
            championship="def campeonato():" + indent(MENU.replace("    campeonato()\n", ROUNDS), "    "),
            menu="campeonato()",
        ),
        "file.functions:menu-inside",
    ),
    "a one-line menu that the script never reaches": (
        program(
            championship='def campeonato():\n    input("1 - partida /n 2 - campeonato ")\n' + ROUNDS,
            menu="partida()",
        ),
        "file.functions:menu-inside program.menu:no-menu text.menu:wording-words",
    ),
    "menu inside partida": (
        program(
            match=PARTS["match"].replace("partida", "jogo")
            + "def partida():"
            + indent(MENU.replace("partida()", "jogo()"), "    "),
            championship=PARTS["championship"].replace("partida", "jogo"),
            menu="partida()",
        ),
        "file.functions:menu-inside",
    ),
    "the caller prints the winner": (
        program(
            *(
                WINNER,
                "",
                "if partida():",
                "if anuncia(partida()):",
                "    partida()\n",
                "    anuncia(partida())\n",
            ),
            head="def anuncia(vez):\n" + WINNER.replace('" if', '"  if') + "    return  vez\n",
        ),
        "file.functions:needs-its-caller",
    ),
    "the caller prints the score": (
        program(
            SCORE, "    return seus, meus\n", "    campeonato()\n", "    seus, meus = campeonato()\n" + SCORE
        ),
        "file.functions:needs-its-caller",
    ),
    "campeonato takes an argument": (
        program("def campeonato()", "def campeonato(x)", "    campeonato()", "    campeonato(3)"),
        "file.functions:other-parameters",
    ),
    "partida takes n and m": (
        program(
            *('def partida():\n    n = int(input("Quantas peças? "))\n' + LIMIT, "def partida(n, m):\n"),
            *(
                "partida()",
                'partida(int(input("Quantas peças? ")), int(input("Limite de peças por jogada? ")))',
            ),
        ),
        "file.functions:other-parameters",
    ),
    "capitalised": (program("partida()", "Partida()"), "file.functions:misnamed-function"),
    "an extra parameter": (
        program("computador_escolhe_jogada(n, m)", "computador_escolhe_jogada(vez, n, m)"),
        "file.functions:other-parameters " + blocked("computer", "file.functions"),
    ),
    "camel case": (
        program(
            "computador_escolhe_jogada",
            "computadorEscolheJogada",
            "usuario_escolhe_jogada",
            "usuarioEscolheJogada",
        ),
        "file.functions:misnamed-function" + NO_MOVE_FUNCTIONS,
    ),
    "renamed": (
        program("computador_escolhe_jogada", "f", "usuario_escolhe_jogada", "g"),
        "file.functions:missing-function" + NO_MOVE_FUNCTIONS,
    ),
    "nested in main": (
        "def main():" + indent(program(), "    ") + "main()",
        "file.functions:nested-function" + NO_MOVE_FUNCTIONS,
    ),
    "methods": (
        "class Jogo:"
        + indent(FUNCTIONS, "    ")
        .replace("    def ", "    @staticmethod\n    def ")
        .replace(" = usuario", " = Jogo.usuario")
        .replace(" = computador", " = Jogo.computador")
        .replace("  tirou(", "  Jogo.tirou(")
        .replace("  restam(", "  Jogo.restam(")
        .replace("if partida", "if Jogo.partida")
        + MENU.replace("    partida()", "    Jogo.partida()").replace(
            "    campeonato()", "    Jogo.campeonato()"
        ),
        "file.functions:nested-function" + NO_MOVE_FUNCTIONS,
    ),
}


@pytest.mark.parametrize("row", FREE)
def test_a_fair_shape_loses_nothing(judge, row):
    assert losses(judge, FREE[row]) == set()


@pytest.mark.parametrize("row", COSTS)
def test_an_arguable_shape_loses_only_its_own_check(judge, row):
    source, lost = COSTS[row]
    assert losses(judge, source) == set(lost.split())


def test_functions_imported_from_a_sibling_file_count(judge):
    assert losses(judge, "from regras import *" + MENU, regras=FUNCTIONS) == set()


def test_functions_left_in_a_sibling_file_are_judged_through_the_menu(judge):
    entry = "import regras" + MENU.replace("    partida()", "    regras.partida()").replace(
        "    campeonato()", "    regras.campeonato()"
    )
    assert losses(judge, entry, regras=FUNCTIONS) == set(
        ("file.functions:function-out-of-reach" + NO_MOVE_FUNCTIONS).split()
    )


@pytest.mark.parametrize(("who", "named"), [("O computador", True), ("Você", False)])
def test_the_champion_may_be_named_in_other_words(judge, who, named):
    source = program(
        SCORE, f'{SCORE}    print("{who} levou o campeonato!" if meus == 3 else "Você levou o campeonato!")\n'
    )
    assert ("championship.champion" not in not_passed(judge().judge(submission(source)))) == named
