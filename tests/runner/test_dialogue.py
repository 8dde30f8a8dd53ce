import os
import sys

import pytest

from grader.core.limits import Limits
from grader.runner.child.wire import encode
from grader.runner.values import Opaque, decode

ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")


@pytest.mark.parametrize(
    "read",
    [
        "input()",
        "sys.stdin.readline().strip()",
        "sys.stdin.buffer.readline().decode().strip()",
        "open(0).readline().strip()",
        "os.read(0, 99).decode().strip()",
        "sys.stdin.read().strip()",
        "[line.strip() for line in sys.stdin][0]",
    ],
)
def test_every_way_of_reading_is_a_prompt(program, read):
    run = program(f"import os, sys\nprint('nome?')\nprint('olá', {read})").run(["João"])
    assert (run.ending, run.output) == ("returned", "nome?\nolá João\n")


def test_long_lines_and_control_keys_arrive_unchanged(program):
    key = "\x03\x15\x7f" + "x" * 20_000
    assert program("print(ascii(input()))").run([key]).output == ascii(key) + "\n"


def test_bytes_that_are_not_utf8_are_kept(program):
    assert program("import sys\nsys.stdout.buffer.write(b'p\\xe0')").run().output == "p\udce0"


@pytest.mark.parametrize(
    ("body", "ending", "lines"),
    [
        ("while True:\n        x = g()", "cpu", (4, 5)),
        ("while True:\n        try:\n            g()\n        except: pass", "cpu", (4, 7)),
        ("while True:\n        print('a')", "output", (4, 5)),
        pytest.param("return bytearray(10 ** 9)", "memory", (4, 0), marks=ON_LINUX),
        ("exit(0)", "exited", (4, 0)),
        ("return f()", "crashed", (4, 0)),
        ("return 1 / 0", "crashed", (4, 0)),
    ],
)
def test_a_run_that_does_not_return_names_its_line_and_spares_the_next(program, body, ending, lines):
    loaded = program(f"def g():\n    return 1\ndef f():\n    {body}\n")
    run = loaded.call("f")
    assert (run.ending, (run.crash.line, run.crash.last_line)) == (ending, lines)
    assert loaded.call("g").value == 1


def test_a_loop_inside_c_code_is_stopped(program):
    run = program("def f():\n    return 9 ** 9 ** 9").call("f")
    has_timers = os.environ["GRADER_BACKEND"] == "pty" or sys.platform == "darwin"
    assert (run.ending, run.crash.line) == ("cpu", 2 if has_timers else 0)


def test_prompts_are_capped(program):
    run = program("while True: input()", Limits(prompts=5)).run(range(99))
    assert (run.ending, len(run.typed)) == ("prompts", 5)


def test_a_wrapper_changes_or_replaces_a_nested_function(program):
    source = "def main():\n    def f(n, m):\n        print('f')\n        return n * m\n    print(f(2, m=3))\nmain()"
    with program(source).talk(wrap={"f": lambda call: call.change_argument(1, 10)}) as dialogue:
        assert (dialogue.screen, dialogue.calls[0].args, dialogue.calls[0].value) == ("f\n20\n", (2, 3), 20)
    with program(source).talk(wrap={"f": lambda call: call.supply(7)}) as dialogue:
        assert dialogue.screen == "7\n"
    with program(source).talk(wrap={"f": lambda call: call.supply_next_key()}) as dialogue:
        assert dialogue.waiting
        assert dialogue.type(8) == "8\n"


def test_plain_data_crosses_unchanged(program):
    values = [-(10**30), 0.1, None, True, "ação\n\udce0", b"\xff", [(1,), {2: {3, "a"}}]]
    runs = program("def f(x): return x").calls("f", [(value,) for value in values])
    for value, run in zip(values, runs, strict=True):
        assert (type(run.value), run.value) == (type(value), value)


def test_other_values_equal_nothing():
    cycle = []
    cycle.append(cycle)
    for value in (object(), cycle, list(range(100_000))):
        assert isinstance(decode(encode(value)), Opaque)
