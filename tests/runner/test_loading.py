import pytest

from grader.core.limits import Limits

DOUBLE = "\ndef f(x):\n    return x * FACTOR\n"


@pytest.mark.parametrize(
    "start",
    [
        "FACTOR = 2\nop = int(input('menu'))\nif op == 1:\n    print('um')",
        "op = input()\nFACTOR = int('2')",
        "FACTOR = 2\nwhile True:\n    try:\n        input()\n        break\n    except:\n        print('?')",
        "FACTOR = 2\nwhile True:\n    try:\n        input()\n    finally:\n        continue",
        "FACTOR = 2\nquit()",
        "import threading\nFACTOR = 2\nthreading.Thread(target=lambda: print(input('menu'))).start()",
        "import os\nFACTOR = 2\nos._exit(0)",
        "import biblioteca_que_falta\nFACTOR = 2",
        "FACTOR = 2\nwhile True:\n    pass",
        "FACTOR = 2\nwhile True:\n    print('oi')",
        "if __name__ == '__main__':\n    FACTOR = 2\n    input()",
        "FACTOR = 2\ndef main():\n    global FACTOR\n    FACTOR += 1\n    input()\nmain()",
        "def main():\n    global FACTOR\n    FACTOR = 2\n    input()\nmain()",
        "import os, subprocess, time\nos.system('cls')\n"
        "subprocess.run('clear', shell=True)\ntime.sleep(999)\nFACTOR = 2",
    ],
)
def test_a_function_is_reached_whatever_the_file_does_first(program, start):
    run = program(start + DOUBLE).call("f", 21)
    assert (run.ending, run.value, run.output) == ("returned", 42, "")


def test_a_function_survives_its_name_being_reused(program):
    assert program("def f(x):\n    return x + 1\nf = f(1)").call("f", 2).value == 3


COUNTING = [
    "n = 0\ndef f():\n    global n\n    n += 1\n    return n",
    "seen = []\ndef f():\n    seen.append(1)\n    return len(seen)",
    "from collections import deque\nseen = deque()\ndef f():\n    seen.append(1)\n    return len(seen)",
    "def f():\n    f.n += 1\n    return f.n\nf.n = 0",
    "def f():\n    f.seen.append(1)\n    return len(f.seen)\nf.seen = []",
    "def f():\n    global n\n    try: n += 1\n    except NameError: n = 1\n    return n",
    "import math\nmath.seen = []\ndef f():\n    math.seen.append(1)\n    return len(math.seen)",
    "def f():\n    import math\n    math.n = getattr(math, 'n', 0) + 1\n    return math.n",
    "def f():\n    import sys\n    sys.argv.append('x')\n    return len(sys.argv) - 1",
    "def f():\n    globals()['n'] = globals().get('n', 0) + 1\n    return n",
    "def f():\n    seen = f.__globals__.setdefault('s', [])\n    seen.append(1)\n    return len(seen)",
    "numbers = iter(range(1, 9))\ndef f():\n    return next(numbers)",
    "add = [].append\nseen = add.__self__\ndef f():\n    add(1)\n    return len(seen)",
    "seen = {'a': []}\ndef g():\n    seen['a'] += [1]\ndef f():\n    g()\n    return len(seen['a'])",
    "def make(n):\n    def f():\n        nonlocal n\n        n += 1\n        return n\n    return f\nf = make(0)",
    "def f(*, seen=[]):\n    seen.append(1)\n    return len(seen)",
    "def f(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "from functools import partial\ndef g(seen):\n    seen.append(1)\n    return len(seen)\nf = partial(g, [])",
    "class C:\n    n = 0\ndef f():\n    C.n += 1\n    return C.n",
    "def f():\n    with open('log', 'a') as log:\n        log.write('x')\n    return len(open('log').read())",
]


@pytest.mark.parametrize("source", COUNTING)
def test_each_call_starts_afresh(program, source):
    assert [run.value for run in program(source).calls("f", [()] * 3)] == [1, 1, 1]


@pytest.mark.parametrize("source", COUNTING)
def test_each_dialogue_with_a_function_starts_afresh(program, source):
    loaded = program(source + "\ndef play():\n    input()\n    print(f())")
    for watch in ([], [], ["f"], ["f"]):
        with loaded.talk("play", watch=watch) as dialogue:
            assert dialogue.type("a") == "1\n"


def test_a_dialogue_that_left_no_trace_hands_on_its_child_and_one_that_was_cut_short_does_not(
    program, runners, monkeypatch
):
    loaded = program(
        "import random\ndef g(): pass\ndef f():\n    for _ in range(300): g()\n    print(input(), random.random())"
    )
    (runner,), jobs = [one for one in runners.values() if one.limits == loaded._limits], []
    start = runner.start
    monkeypatch.setattr(runner, "start", lambda *job: jobs.append(job) or start(*job))
    screens = []
    for keys in (["a"], ["a"], [], ["a"]):
        with loaded.talk("f", watch=["g"]) as dialogue:
            assert len(dialogue.calls) == 300
            screens += [dialogue.type(key) for key in keys]
    assert len(set(screens)) == 1
    assert len(jobs) == 2


@pytest.mark.parametrize(
    "count",
    [
        "n = 1",
        "import builtins\nn = builtins.n = getattr(builtins, 'n', 0) + 1",
        "import string\nn = string.n = getattr(string, 'n', 0) + 1",
        "n = __builtins__['n'] = __builtins__.get('n', 0) + 1",
        "print(file=open('log', 'a'), flush=True)\nn = len(open('log').read())",
    ],
)
@pytest.mark.parametrize("keys", [[], ["a"]])
def test_each_dialogue_starts_afresh_whether_or_not_the_last_one_finished(program, count, keys):
    loaded = program(count + "\ntry:\n    input(n)\nfinally:\n    print('bye')")
    for _ in range(3):
        with loaded.talk() as dialogue:
            assert dialogue.screen == "1"
            assert [dialogue.type(key) for key in keys] == ["bye\n"] * len(keys)


def test_calls_that_leave_no_trace_share_a_child_and_no_other_does(program, runners, monkeypatch):
    loaded = program(
        "import math\nT = [1]\ndef f(x):\n    if x == 9: T.append(x)\n    return math.floor(x) + T[0]"
    )
    (runner,), jobs = [one for one in runners.values() if one.limits == loaded._limits], []
    start = runner.start
    monkeypatch.setattr(runner, "start", lambda *job: jobs.append(job) or start(*job))
    assert [run.value for run in loaded.calls("f", range(20))] == list(range(1, 21))
    assert len(jobs) == 2


def test_a_number_drawn_while_loading_is_drawn_again_for_each_call(program):
    runs = program("import random\nN = random.random()\ndef f():\n    return N").calls("f", [()] * 3)
    assert len({run.value for run in runs}) == 3


def test_a_function_still_reads_after_a_menu_that_quit(program):
    assert program("def f():\n    return input()\nquit()").call("f", keys=["a"]).value == "a"


@pytest.mark.slow
def test_thousands_of_statements_load(program):
    source = "".join(f"x{n} = int('{n}')\n" for n in range(8000)) + "def f():\n    return x7999"
    assert program(source, Limits()).call("f").value == 7999


def test_a_statement_that_is_too_slow_is_blamed_for_what_it_left_undefined(program):
    run = program("TABLE = [n for n in range(10**9) if n < 0]\ndef f():\n    return TABLE").call("f")
    assert (run.ending, run.crash.line) == ("cpu", 1)


def test_a_sibling_module_that_starts_playing_is_loaded_too(program):
    loaded = program("from regras import f", regras="FACTOR = 3\ninput()" + DOUBLE)
    assert loaded.call("f", 2).value == 6


def test_a_script_runs_as_plain_python_would(program):
    run = program("print(__name__)\nif __name__ == '__main__':\n    x = input('? ')\n    print(x)").run(["a"])
    assert (run.ending, run.screens) == ("returned", ("__main__\n? ", "a\n"))
