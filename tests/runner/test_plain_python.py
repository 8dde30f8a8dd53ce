"""A run here gives the output and the ending of the same program under plain `python`."""

import os
import subprocess
import sys
from textwrap import indent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grader.core.limits import Limits

KEYS = ["7", "ação", " 2 "] * 40
HEAD = """'''The docstring.'''
import atexit, os, sys, threading
x, row = 1, []
def deep(k): return k and deep(k - 1) + 1
def in_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
"""
NUMBERS = st.integers(-3, 9).map(str) | st.sampled_from(["x", "len(row)", "deep(980)"])
VALUES = st.recursive(
    NUMBERS
    | st.sampled_from(["row", "__name__", "__doc__", "'é\\t'", "input('? ')", "sys.stdin.readline()"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["+", "//", "==", "or"]), inner),
    max_leaves=3,
)
STEPS = st.builds(
    str.format,
    st.sampled_from(
        [
            "print({})",
            "print({}, end='')",
            "print({}, file=sys.stderr)",
            "os.write(1, ascii({}).encode())",
            "x = len(str({}))",
            "row.append(str({})[:9])",
            "atexit.register(print, {})",
            "in_thread(lambda value={}: print(value))",
            "sys.exit({})",
            "raise ValueError({})",
            "open('note', 'a').write(ascii({})); print(open('note').read())",
            "'a lone text'",
        ]
    ),
    VALUES,
)
BLOCKS = ["for _ in range(2):\n{}", "if x % 2:\n{}", "try:\n{}except:\n    print('caught')\n"]
BLOCKS += ["try:\n{}finally:\n    print('finally')\n", "if __name__ == '__main__':\n{}"]
PROGRAMS = st.recursive(
    st.lists(STEPS, min_size=1, max_size=4).map(lambda steps: "".join(step + "\n" for step in steps)),
    lambda inner: st.builds(
        lambda before, block, body: before + block.format(indent(body, "    ")),
        inner,
        st.sampled_from(BLOCKS),
        inner,
    ),
    max_leaves=4,
)
ORDINARY = {
    "a thread that outlives the script": "import threading, time\n"
    "threading.Thread(target=lambda: (time.sleep(0.2), print(input()))).start()\nprint('main')",
    "a pool": "from concurrent.futures import ThreadPoolExecutor as P\nprint(list(P(3).map(abs, [-1, -2])))",
    "a destructor": "class A:\n    def __del__(self): print('gone')\na = A()",
    "a database": "import sqlite3\nwith sqlite3.connect('a.db') as db:\n    db.execute('create table t(a)')\n"
    "    db.execute('insert into t values (1)')\nprint(sqlite3.connect('a.db').execute('select * from t').fetchall())",
    "its own folder": "import os\nos.chdir(os.path.dirname(__file__))\nprint(os.path.exists('p.py'))",
    "a copy": "import shutil\nshutil.copy('p.py', 'a')\nshutil.copy2('a', 'b')\nprint(open('b').readline())",
    "a module that it writes": "with open('made.py', 'w') as file: file.write('n = 3')\nimport made\nprint(made.n)",
    "a deeper stack": "import sys\nprint(sys.getrecursionlimit())\nsys.setrecursionlimit(3000)\n"
    "def f(n): return f(n - 1) if n else print('end')\nf(2990)",
    "a helper called random": "import random, string\nprint(random.own, string.own)",
    "a data class": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\nprint(P(1))",
    "appending and reading": "import pathlib\nfor n in 'ab':\n    with pathlib.Path('note').open('a+') as f:\n"
    "        f.seek(0); f.write(n + 'é\\n'); f.seek(0); print(f.readlines(), f.mode, f.name)\n"
    "with open('note', 'a+b') as f: f.seek(1); print(f.read(2)); f.seek(0); f.truncate()\nprint([open('note').read()])",
    "a file that grows": "out, back = open('note', 'w'), open('note', newline='')\nprint([back.read()])\n"
    "print('a\\r', file=out, flush=True)\nprint([back.readline()], back.tell())",
    "reading and writing": "open('note', 'w').write('abc')\nwith open('note', 'r+', 1, 'latin-1') as f:\n"
    "    print(f.read()); f.write('é'); f.seek(0); f.write('X'); f.seek(0); print(f.read())",
    "files that are not there": "import os\nfor name in ('', '../none/a.txt', 'a.txt'):\n    try: open(name)\n"
    "    except FileNotFoundError as e: print(e)\ntry: open('p.py', 'x')\nexcept OSError as e: print(e, e.errno == 17)",
    "the system's name": "import platform, sys\n"
    "print(platform.system() in ('Linux', 'Darwin'), sys.platform in ('linux', 'darwin'))",
    "unusual dates": "from datetime import datetime\nprint(datetime(2020, 1, 5, 3).strftime('%d %k %l %-d %%k'))",
    "asyncio": "import asyncio\nasync def main(): print(await asyncio.sleep(0.01, 5))\nasyncio.run(main())",
}


def lacks_threads():
    return os.environ["GRADER_BACKEND"] == "wasm"


def assert_agrees(program, folder, source, **modules):
    folder.joinpath("note").unlink(missing_ok=True)
    for name, text in {"p": source, **modules}.items():
        (folder / f"{name}.py").write_text(text, encoding="utf-8")
    # In place of the traceback, which the grader explains instead of showing.
    hook = "import sys; sys.excepthook = lambda kind, *_: open('kind', 'w').write(kind.__name__)"
    (folder / "sitecustomize.py").write_text(hook)
    (folder / "kind").write_text("")
    bare = ["-S"] if modules else []  # an installed package may import `random` as Python starts
    plain = subprocess.run(
        [sys._base_executable, *bare, "-u", "-B", "-X", "utf8", "-W", "ignore", folder / "p.py"],
        input="".join(key + "\n" for key in KEYS),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        cwd=folder,
        env={"PYTHONPATH": str(folder)} if not modules else {},
    )
    run = program(source, Limits(), **modules).run(KEYS)
    code = run.value if isinstance(run.value, int) else int(run.value is not None or run.ending == "crashed")
    kind = run.crash.kind if run.ending == "crashed" else ""
    assert run.ending in ("returned", "exited", "crashed")
    assert (run.output, code % 256, kind) == (plain.stdout, plain.returncode, (folder / "kind").read_text())


@pytest.mark.skipif(sys.platform == "win32", reason="compares with a POSIX exit code")
class TestAgainstPlainPython:
    @pytest.mark.slow
    @settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors])
    @given(body=PROGRAMS)
    def test_generated_programs(self, program, tmp_path, body):
        head = HEAD + "in_thread = lambda work: work()\n" * lacks_threads()
        assert_agrees(program, tmp_path, head + body)

    @pytest.mark.parametrize("name", ORDINARY)
    def test_ordinary_programs(self, program, tmp_path, name):
        if lacks_threads() and "Thread" in ORDINARY[name]:
            pytest.skip("the sandbox has no threads")
        modules = {"random": "own = 1", "string": "own = 2"} if "helper" in name else {}
        assert_agrees(program, tmp_path, ORDINARY[name], **modules)


def test_numbers_are_written_as_in_brazil_whatever_the_machine_has(program):
    source = "from locale import *\nsetlocale(LC_ALL, 'pt_BR.UTF-8')\nprint(currency(1234.5, grouping=True))"
    assert program(source, Limits()).run().output == "R$ 1.234,50\n"


def test_both_streams_keep_their_order_and_can_be_told_apart(program):
    run = program("import sys\nprint('a')\nprint('b', file=sys.stderr)\nprint('c')").run()
    assert (run.output, run.screens, run.errors) == ("a\nb\nc\n", ("a\nb\nc\n",), "b\n")
