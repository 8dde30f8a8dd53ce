import pytest

DOUBLE = "\ndef f(x):\n    return x * FACTOR\n"


@pytest.mark.parametrize(
    "start",
    [
        "FACTOR = 2\nop = int(input('menu'))\nif op == 1:\n    print('um')",
        "op = input()\nFACTOR = int('2')",
        "FACTOR = 2\nwhile True:\n    try:\n        input()\n        break\n    except:\n        print('?')",
        "FACTOR = 2\nwhile True:\n    try:\n        input()\n    finally:\n        continue",
        "FACTOR = 2\nquit()",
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


@pytest.mark.parametrize(
    "source",
    [
        "n = 0\ndef f():\n    global n\n    n += 1\n    return n",
        "seen = []\ndef f():\n    seen.append(1)\n    return len(seen)",
        "def f(seen=[]):\n    seen.append(1)\n    return len(seen)",
        "class C:\n    n = 0\ndef f():\n    C.n += 1\n    return C.n",
        "def f():\n    with open('log', 'a') as log:\n        log.write('x')\n    return len(open('log').read())",
    ],
)
def test_each_call_starts_afresh(program, source):
    assert [run.value for run in program(source).calls("f", [()] * 3)] == [1, 1, 1]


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


def test_a_sibling_module_that_starts_playing_is_loaded_too(program):
    loaded = program("from regras import f", regras="FACTOR = 3\ninput()" + DOUBLE)
    assert loaded.call("f", 2).value == 6


def test_a_script_runs_as_plain_python_would(program):
    run = program("print(__name__)\nif __name__ == '__main__':\n    x = input('? ')\n    print(x)").run(["a"])
    assert (run.ending, run.screens) == ("returned", ("__main__\n? ", "a\n"))
