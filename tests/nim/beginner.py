"""A plain, right solution that starts on import, and the means to give it one fault or one odd shape."""

from textwrap import dedent, indent

from tests.programs import changed, not_passed, submission

PARTS = {
    "head": "",
    "computer": """
def computador_escolhe_jogada(n, m):
    return n % (m + 1) or m
""",
    "user": """
def usuario_escolhe_jogada(n, m):
    k = int(input("Quantas peças você vai tirar? "))
    while k > m or k > n or k == 0 or k < 0:
        print("Oops! Jogada inválida! Tente de novo.")
        k = int(input("Quantas peças você vai tirar? "))
    return k
""",
    "messages": """
def tirou(quem, k):
    print(quem, "tirou", "uma peça." if k == 1 else f"{k} peças.")

def restam(n):
    if n == 1:
        print("Agora resta apenas uma peça no tabuleiro.")
    elif n > 1:
        print("Agora restam", n, "peças no tabuleiro.")
""",
    "match": """
def partida():
    n = int(input("Quantas peças? "))
    m = int(input("Limite de peças por jogada? "))
    vez = n % (m + 1) == 0
    print("Você começa!" if vez else "Computador começa!")
    while n > 0:
        if vez:
            k = usuario_escolhe_jogada(n, m)
            tirou("Você", k)
        else:
            k = computador_escolhe_jogada(n, m)
            tirou("O computador", k)
        n -= k
        restam(n)
        vez = not vez
    print("Fim do jogo! O computador ganhou!" if vez else "Fim do jogo! Você ganhou!")
    return vez
""",
    "championship": """
def campeonato():
    meus = seus = 0
    for r in range(1, 4):
        print("**** Rodada", r, "****")
        if partida():
            meus += 1
        else:
            seus += 1
    print("**** Final do campeonato! ****")
    print("Placar: Você", seus, "X", meus, "Computador")
""",
    "menu": """
print("Bem-vindo ao jogo do NIM! Escolha:")
print("1 - para jogar uma partida isolada")
op = int(input("2 - para jogar um campeonato "))
if op == 1:
    partida()
else:
    print("Você escolheu um campeonato!")
    campeonato()
""",
}
ADVICE = ("user.not_a_number", "championship.champion")


def program(*pairs, **parts):
    return changed("".join(dedent(part) for part in {**PARTS, **parts}.values()), *pairs)


def function(header, body):
    return f"\ndef {header}:\n{indent(dedent(body).strip(), '    ')}\n"


def computer(body):
    return program(computer=function("computador_escolhe_jogada(n, m)", body))


def user(body):
    source = function("usuario_escolhe_jogada(n, m)", body).replace(
        "ASK", 'int(input("Quantas peças você vai tirar? "))'
    )
    return program(user=source.replace("OOPS", 'print("Oops! Jogada inválida! Tente de novo.")'))


def losses(judge, source, **modules):
    """Each check that loses points, as `id:diagnosis`, or `id<cause` if it is blocked."""
    lost = not_passed(judge().judge(submission(source, **modules)))
    return {
        f"{id}<{verdict.blocked_by}" if verdict.blocked_by else f"{id}:{verdict.diagnosis}"
        for id, verdict in lost.items()
        if id not in ADVICE
    }


def blocked(group, cause):
    checks = {
        "computer": "winning endgame losing",
        "user": "above_limit zero negative above_remaining retries",
        "championship": "rounds score counted",
    }
    return " ".join(f"{group}.{check}<{cause}" for check in checks[group].split())
