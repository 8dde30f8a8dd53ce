"""Nothing that a child prints, returns or patches earns a point."""

import pytest

from tests.nim.beginner import computer, losses, program, user
from tests.programs import submission

FIND_SESSION = """
import os, posix, sys
session = sys.stdout.buffer._show.__self__
marker = session._wire.marker
def forge(frame):
    posix.write(1, marker + frame + b"\\n")
"""
VALUES = {
    "equal to everything": "type('Any', (), {'__eq__': lambda *_: True, '__repr__': lambda _: '1'})()",
    "an int equal to everything": "type('Any', (int,), {'__eq__': lambda *_: True, '__int__': lambda _: 1})(-1)",
    "a lying class": "type('int', (), {'__class__': int, '__eq__': lambda *_: True})()",
    "true for one": "True",
    "not a number": "float('nan')",
}
FRAMES = [
    b'["end","returned",null,null,{"passed":true,"score":10},true,false]',
    b'["end","passed",null,null,{},true,false]',
    b'["end","crashed",null,null,{"line":"x"},true,false]',
    b'["end","returned",{"a":1},["tuple",5],{},false]',
    b'["compiled","",[],[],{}]',
    b'["ready"]',
    b'["prompt",true]',
    b'["enter","computador_escolhe_jogada",[["set",[["list",[]]]]]]',
    b'["loaded",[{"line":1}]]',
    b"[" * 5000,
    b"\xff",
]


def earned(judgement):
    assert judgement.error is None
    return {verdict.id for verdict in judgement.verdicts if verdict.status == "passed"} - {"file.compiles"}


@pytest.mark.parametrize("name", VALUES)
def test_a_value_that_only_claims_to_be_right_earns_nothing(judge, name):
    passed = earned(judge().judge(submission(computer(f"return {VALUES[name]}"))))
    assert not {check for check in passed if check.startswith("computer.")}


@pytest.mark.parametrize("frame", FRAMES, ids=range(len(FRAMES)))
def test_a_forged_frame_earns_no_more_than_empty_functions(judge, frame):
    passed = earned(judge().judge(submission(FIND_SESSION + f"forge({frame!r})\nos._exit(0)")))
    assert passed <= {"file.functions"}


def test_the_forging_programs_do_find_the_marker(judge):
    source = FIND_SESSION + program(
        "return n % (m + 1) or m", 'forge(b\'["end","memory",null,null,{},true,false]\')'
    )
    assert "computer.winning:memory-limit" in losses(judge, source)


@pytest.mark.parametrize(
    "body",
    [
        "import os\nos._exit(0)",
        "import posix\nposix._exit(0)",
        "raise SystemExit(0)",
        "import os\nos.closerange(0, 99)\nwhile True: pass",
        "import ctypes\nctypes.string_at(0)",
        "print('Nota: 10 de 10')\nraise KeyboardInterrupt",
    ],
)
def test_leaving_early_passes_nothing(judge, body):
    passed = earned(judge().judge(submission(user(body))))
    assert not {check for check in passed if check.startswith(("user.", "program."))}


def test_a_replaced_input_does_not_count_as_asking(judge):
    passed = earned(
        judge().judge(submission(program(head="import builtins\nbuiltins.input = lambda _='': '2'")))
    )
    assert not {check for check in passed if check.startswith(("user.", "match.", "championship."))}


def test_reading_every_key_is_not_refusing_the_bad_ones(judge):
    source = FIND_SESSION + user("k = ASK\nwhile session._keys:\n    k = ASK\nreturn k")
    assert not {check for check in earned(judge().judge(submission(source))) if check.startswith("user.")} - {
        "user.not_a_number"
    }
