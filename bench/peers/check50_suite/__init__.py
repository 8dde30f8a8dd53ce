"""Eleven checks for check50, at its default settings, each with the fewest processes that it needs."""

import re

import check50
import check50.py

COMPUTER_WON = r"(?i)computador\s+ganhou"


def invoke(*words):
    return check50.run(" ".join(["python3 invoke.py", *words]))


def typing(program, keys):
    for key in keys.split():
        program.stdin(key)
    return program


def computer_takes(moves):
    printed = invoke("computador_escolhe_jogada", *moves).stdout()
    if re.findall(r"result (\S+)", printed) != [str(move) for move in moves.values()]:
        raise check50.Failure("wrong moves")


def user_takes(state, refused, move):
    program = invoke("usuario_escolhe_jogada", state)
    for key in refused:
        program.stdin(key).reject()
    program.stdin(move, prompt=not refused).stdout(f"result {move}").exit(0)


@check50.check()
def compiles():
    """compiles"""
    check50.py.compile("jogo_nim.py")
    check50.include("invoke.py")


@check50.check(compiles)
def winning():
    """winning moves"""
    computer_takes({"3,1": 1, "5,3": 1, "7,3": 3, "11,4": 1, "13,4": 3, "14,4": 4, "25,6": 4})


@check50.check(compiles)
def endgame():
    """takes all"""
    computer_takes({"1,1": 1, "2,2": 2, "3,5": 3, "1,3": 1})


@check50.check(compiles)
def losing():
    """takes the most"""
    computer_takes({"4,1": 1, "6,2": 2, "8,3": 3, "15,4": 4})


@check50.check(compiles)
def valid():
    """valid moves"""
    for state, move in (("5,3", "2"), ("5,3", "3"), ("3,5", "3")):
        user_takes(state, [], move)


@check50.check(compiles)
def out_of_range():
    """bad moves"""
    user_takes("5,3", ["5", "0", "-1"], "2")


@check50.check(compiles)
def above_the_pile():
    """more than remain"""
    user_takes("3,5", ["4"], "3")


@check50.check(compiles)
def computer_starts():
    """a match that the computer starts"""
    typing(invoke("partida"), "5 3 1").stdout(COMPUTER_WON).exit(0)


@check50.check(compiles)
def user_starts():
    """a match that the user starts"""
    program = typing(invoke("partida"), "6 2").stdout(r"(?i)voc[eê] come[cç]a")
    typing(program.stdin("1", prompt=False), "2").stdout(COMPUTER_WON).exit(0)


@check50.check(compiles)
def championship():
    """a championship"""
    typing(invoke("campeonato"), "5 3 1 5 3 2 4 3 1").stdout(r"(?i)0\s*x\s*3").exit(0)


@check50.check(compiles)
def sample_run():
    """the sample run"""
    typing(check50.run("python3 jogo_nim.py"), "2 3 1 2 1 3 2 2 4 3 2").stdout("Placar: Você 0 X 3").exit(0)
