"""Whatever a child sends, the grader makes a run of it."""

import json

from grader.runner.child.wire import encode
from grader.runner.frames import LIMIT_ENDINGS, FrameReader, end
from grader.runner.limits import Limits
from grader.runner.program import Program
from grader.runner.values import canonical, decode, show
from tests.fuzz.fuzzing import ODD, fuzz, memory_under, mutated

MARKER = b"\x1e0123456789abcdef"
TAGS = ("int", "bytes", "opaque", "list", "tuple", "set", "frozenset", "dict", "other")
ENDINGS = ("returned", "waiting", "exited", "crashed", "missing", "signature", *LIMIT_ENDINGS)


def any_json(chance, depth=3):
    kind = chance.randrange(5 if depth else 2)
    if kind < 2:
        return chance.choice(ODD if kind else (None, True, 3, 10**400, 0.5, float("nan"), "ff", "\ud800"))
    parts = [any_json(chance, depth - 1) for _ in range(chance.randrange(4))]
    if kind == 2:
        return chance.choice((parts, dict(zip("01", parts, strict=False))))
    return [chance.choice(TAGS), parts if kind == 3 else any_json(chance, depth - 1)]


def plain_value(chance, depth=3):
    atoms = (None, True, -7, 2**63, -(7**900), 0.1, float("inf"), b"\0\xff", "\udc80", *ODD)
    if not depth or chance.random() < 0.3:
        return chance.choice(atoms)
    keys = chance.sample(atoms, chance.randrange(4))
    table = {key: plain_value(chance, depth - 1) for key in keys}
    return chance.choice((table, set(keys), frozenset(keys), list(table.values()), tuple(table.values())))


def any_frame(chance):
    name, value = chance.choice("fgh"), any_json(chance)
    crash = chance.choice(({}, {"kind": "E", "message": chance.choice(ODD), "line": -1}, {"line": value}))
    ending = {"ending": chance.choice(ENDINGS), "value": value, "args": any_json(chance), "crash": crash}
    pauses = [["prompt", chance.random() < 0.2]] * 3 + [["end", ending], ["ready"], ["compiled", {}]]
    calls = [["enter", name, [value]], ["leave", name, value]] * 4
    return chance.choice([*pauses, *calls, ["key"], ["loading", name, 1], ["loaded", [crash]]])


def any_stream(chance):
    return b"".join(
        chance.choice(ODD).encode() + MARKER + json.dumps(any_frame(chance)).encode() + b"\n"
        for _ in range(8)
    )


def frames_of(stream, step):
    reader, frames = FrameReader(MARKER), []
    for start in range(0, len(stream), step):
        reader.feed(stream[start : start + step])
        while taken := reader.take():
            frames += taken
    return frames


class Babbler:
    """An executor, and its conversations, whose frames have been through the reader but mean nothing."""

    def __init__(self, chance):
        self.chance, self.steered, self.waiting = chance, (), []

    def converse(self, request):
        self.steered = request.steered
        return self

    def advance(self, reply):
        frames = []
        while not frames or not self.pauses_at(frames[-1]):
            self.waiting = self.waiting or frames_of(any_stream(self.chance), 4096)
            frames.append(self.waiting.pop(0))
        return frames

    def pauses_at(self, frame):
        return frame[0] in ("prompt", "end", "ready", "compiled") or (
            frame[0] == "enter" and frame[1] in self.steered
        )

    def calls(self, requests):
        frames = self.advance(None)
        return [frames if frames[-1][0] == "end" else [*frames[:-1], end("died")]]

    def close(self):
        pass


def test_a_damaged_stream_gives_the_same_frames_however_it_arrives():
    def attempt(chance):
        stream = mutated(chance, any_stream(chance), (*ODD, MARKER.decode(), "[" * 5000))
        frames = frames_of(stream, len(stream))
        assert repr(frames_of(stream, chance.randint(5, 60))) == repr(frames)
        assert sum(len(frame[1]) for frame in frames if frame[0] == "output") <= len(stream)

    fuzz(200, attempt)


def test_plain_values_cross_unchanged():
    def attempt(chance):
        value = plain_value(chance)
        assert canonical(decode(json.loads(json.dumps(encode(value))))) == canonical(value)

    fuzz(500, attempt)


def test_anything_decodes_to_a_value_that_can_be_shown():
    def attempt(chance):
        encoded = any_json(chance)
        for _ in range(chance.choice((0, 0, 0, chance.randrange(600)))):
            encoded = [chance.choice(("list", "tuple")), [encoded]]
        assert len(show(decode(encoded))) <= 300

    with memory_under(10):
        fuzz(60, attempt)


def test_frames_in_any_order_make_a_run():
    wrappers = (
        lambda call: None,
        lambda call: call.supply(1),
        lambda call: call.supply_next_key(),
        lambda call: call.change_argument(2, 0),
    )

    def attempt(chance):
        program = Program(Babbler(chance), Limits(prompts=4))
        runs = [program.call("f", 1, keys=[2]), program.run([1, 2])]
        with program.talk("f", watch=["g"], wrap={"h": chance.choice(wrappers)}) as dialogue:
            for key in range(10):
                dialogue.type(key)
            runs.append(dialogue.run)
        for run in runs:
            assert run.ending in (*ENDINGS, "died")
            assert "".join(run.screens) == run.output
            assert len(run.typed) <= 4
            assert len(show((run.value, run.args_after))) <= 300

    fuzz(200, attempt)
