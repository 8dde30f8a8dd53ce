"""Whatever a child sends, the grader makes a run of it."""

import json

from hypothesis import given
from hypothesis import strategies as st

from grader.core.limits import Limits
from grader.runner.child.wire import encode
from grader.runner.executor import NOTHING_COMPILED
from grader.runner.frames import LIMIT_ENDINGS, End, Enter, FrameReader, Output, Prompt, Ready
from grader.runner.program import Program
from grader.runner.values import canonical, decode, show

MARKER = b"\x1e0123456789abcdef"
TAGS = st.sampled_from(["int", "bytes", "opaque", "list", "tuple", "set", "frozenset", "dict", "other"])
ENDINGS = ("returned", "waiting", "exited", "crashed", "died", "missing", "signature", *LIMIT_ENDINGS)
ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.just(7**900)
JSON = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=3) | st.tuples(TAGS, inner).map(list), max_leaves=6
)
KEYS = st.integers() | st.text(max_size=3) | st.binary(max_size=3)
PLAIN = st.recursive(
    ATOMS | st.binary(max_size=4) | st.sets(KEYS, max_size=3) | st.frozensets(KEYS, max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner, max_size=3)
    ),
    max_leaves=8,
)
NAMES = st.sampled_from("fgh")
CRASHES = st.dictionaries(st.sampled_from(["kind", "message", "line", "odd"]), ATOMS, max_size=2)
FRAMES = st.one_of(
    st.tuples(st.just("prompt"), st.booleans()),
    st.tuples(st.just("enter"), NAMES, st.lists(JSON, max_size=2)),
    st.tuples(st.just("leave"), NAMES, JSON),
    st.tuples(st.just("output"), st.text(max_size=4), st.booleans()),
    st.tuples(st.just("end"), st.sampled_from(ENDINGS), JSON, JSON, CRASHES, st.booleans(), st.booleans()),
    st.tuples(st.just("loaded"), st.lists(CRASHES, max_size=2)),
    st.sampled_from([["key"], ["ready"], ["loading", "f", 1]]),
    JSON,
)
PLACES = st.just("") | st.lists(st.integers(-3, 5), max_size=7).map(str) | st.text("[-9x", max_size=4)
LINES = st.builds(lambda frame, places: MARKER + f"{json.dumps(frame)}{places}\n".encode(), FRAMES, PLACES)
PIECES = LINES | st.binary(max_size=5)
STREAMS = st.lists(PIECES, min_size=4, max_size=16).map(b"".join)
WRAPPERS = [
    lambda call: None,
    lambda call: call.supply(1),
    lambda call: call.supply_next_key(),
    lambda call: call.change_argument(2, 0),
]


def frames_of(stream, step):
    reader, frames = FrameReader(MARKER), []
    for start in range(0, len(stream), step):
        reader.feed(stream[start : start + step])
        while taken := reader.take():
            frames += taken
    return frames


class Babbler:
    """An executor, and its conversations, whose frames have been through the reader but mean nothing."""

    def __init__(self, stream):
        self.stream = stream

    def compile(self):
        return NOTHING_COMPILED

    def converse(self, request):
        self.steered, self.waiting = request.steered, frames_of(self.stream, 4096)
        return self

    def advance(self, reply):
        for count, frame in enumerate(self.waiting, 1):
            if isinstance(frame, (Prompt, End, Ready)) or (
                isinstance(frame, Enter) and frame.function in self.steered
            ):
                frames, self.waiting = self.waiting[:count], self.waiting[count:]
                return frames
        return [End("died")]

    def calls(self, requests):
        return [self.converse(requests[0]).advance(None)]

    def close(self):
        pass


@given(
    STREAMS,
    st.sampled_from([b"", MARKER, MARKER + b"[" * 5000 + b"\n"]),
    st.integers(0, 99),
    st.integers(1, 60),
)
def test_a_damaged_stream_gives_the_same_frames_however_it_arrives(stream, damage, place, step):
    stream = stream[:place] + damage + stream[place:]
    frames = frames_of(stream, len(stream) + 1)
    assert repr(frames_of(stream, step)) == repr(frames)
    assert sum(len(frame.text) for frame in frames if isinstance(frame, Output)) <= len(stream)


@given(PLAIN)
def test_plain_values_cross_unchanged(value):
    assert canonical(decode(json.loads(json.dumps(encode(value))))) == canonical(value)


@given(JSON, st.integers(0, 600))
def test_anything_decodes_to_a_value_that_can_be_shown(encoded, depth):
    for _ in range(depth):
        encoded = ["list", [encoded]]
    assert len(show(decode(encoded))) <= 300


@given(STREAMS, st.sampled_from(WRAPPERS))
def test_frames_in_any_order_make_a_run(stream, wrapper):
    program = Program(Babbler(stream), Limits(prompts=4))
    runs = [program.call("f", 1, keys=[2]), program.run([1, 2])]
    with program.talk("f", watch=["g"], wrap={"h": wrapper}) as dialogue:
        for key in range(10):
            dialogue.type(key)
        runs.append(dialogue.run)
    for run in runs:
        assert run.ending in ENDINGS
        assert "".join(run.screens) == run.output
        assert len(run.typed) <= 4
        assert all(act.printed >= 0 for act in run._trail.acts)
        assert len(show((run.value, run.args_after))) <= 300
