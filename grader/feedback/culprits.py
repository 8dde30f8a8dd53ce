"""Finds the student's own line behind a failure, from what its run noted on the way."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.core.results import Location, SourceFile
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.printed import as_seen, first_difference, numbers
from grader.feedback.differences import kinds_of_difference
from grader.feedback.failure import Failure, Observation, line_in
from grader.feedback.outline import Outline
from grader.runner.program import Function
from grader.runner.repeat import Trace
from grader.runner.run import Act, Run, steady
from grader.runner.values import show

say = OwnCatalogue("lines")

_LONGEST_QUOTE = 60
_MOST_OTHERS = 8


@dataclass(frozen=True)
class Culprit:
    """A line, and how far into the run the fault shows, if that is before its end."""

    place: Location
    printed: int | None = None  # bytes of output
    pauses: int | None = None


class Culprits:
    def __init__(
        self, sources: Sequence[SourceFile], functions: Sequence[Function], outline: Outline
    ) -> None:
        self._sources = sources
        self._functions = functions
        self._outline = outline
        self._screens: dict[object, list[PrintedLine]] = {}  # many messages come from one run

    def of_stop(self, run: Run, near_name: str | None) -> Culprit | None:
        """The line at fault in a run that could not start, or did not come to its end."""
        if run.ending in ("missing", "signature"):
            for function in reversed(self._functions):
                if function.name in (run.function, near_name):
                    remark = say("parameters" if run.ending == "signature" else "defined", name=function.name)
                    return Culprit(Location(function.file, function.line, "", remark=remark))
            return None
        return self._reached(run, run._trail.acts if run._trail else [], is_about_the_value=False)

    def of(self, seen: Observation, failure: Failure) -> Culprit | None:
        run = seen.run
        if run is None:
            return None
        acts = run._trail.acts if run._trail else []
        asks = [act for act in acts if act.kind == "asked"]
        key = _bad_key(seen, run)
        if key is not None and -len(run.typed) <= key < len(run.typed) <= len(asks):
            ask = asks[key % len(run.typed)]
            return self._at(ask, say("accepted", key=_short(run.typed[key])), pauses=_next_pause(asks, ask))
        if failure.diagnosis and failure.diagnosis.name == "goes-on" and (loop := self._game_loop(acts)):
            return loop
        if failure.diagnosis and failure.diagnosis.name == "does-not-end":
            return self._reached(run, acts, is_about_the_value=False)
        if seen.screen is not None and -len(run.screens) <= seen.screen < len(run.screens):
            screen = seen.screen % len(run.screens)
            if seen.due_after is not None and (due := self._due(seen.due_after, screen, acts)):
                return due
            acts = [act for act in acts if act.screen == screen]
        has_a_value = run.function is not None and run.ending == "returned" and seen.printed is None
        if has_a_value and seen.actual == show(run.value):
            return self._ending(run, acts, is_about_the_value=True)
        found = self._printer(seen, failure, acts) or self._file(seen, run) or self._misfit(run)
        if not found and seen.screen is not None and acts and acts[-1].kind == "asked":
            return self._at(acts[-1], say("asked"), pauses=acts[-1].pauses)
        # A call is there for its value, unless something else was expected of it; a dialogue, for its words.
        is_call = bool(run._trail and run._trail.request.keys is not None)
        return found or self._reached(run, acts, is_about_the_value=is_call and seen.actual != "")

    def of_step(self, run: Run, trace: Trace) -> Culprit | None:
        """The line that ended the last call of a test or a step, which only a trace tells."""
        last = trace.rows[-1]
        if trace.is_cut or last.returned is None:
            return None
        is_nothing = last.returned == "None"
        kind = self._outline.way_out(last.file, last.line, is_nothing)
        if last.function == "__init__":
            return self.of_attribute(run, r".*\.(\w+)\b(?!\()")
        remark = say(f"last-call.{kind}", name=last.function, value=last.returned)
        return self._line(last.file, last.line, remark)

    def of_attribute(self, run: Run, pattern: str = r"\.(\w+)$") -> Culprit | None:
        """The only line that sets the attribute which the failed statement reads."""
        read = re.search(pattern, run._command[-500:])
        places = self._outline.assignments_to(read[1]) if read else []
        return self._line(*places[0], say("attribute", name=read[1])) if read and len(places) == 1 else None

    def _due(self, after: str, screen: int, acts: Sequence[Act]) -> Culprit | None:
        """Where the run was when that screen's missing message was due."""
        own = [act for act in acts if act.screen == screen and act.kind != "ended"]
        pauses = own[-1].pauses if own and own[-1].kind == "asked" else None
        lines = _printed_lines(own)
        for at, line in reversed(list(enumerate(lines))) if after else ():
            if line.text.strip() == as_seen(after).strip():
                act = line.starts[-1][1]
                remark = say("due.printed", text=_short(line.text.strip()))
                return self._at(act, join([remark, self._before(lines[at + 1 :], act)]), printed=act.printed)
        before = [act for act in acts if act.screen == screen - 1 and act.kind == "asked"]
        if not before:
            return self._at(own[0], say("due.start"), own[0].printed or None, pauses) if own else None
        # On the last screen, the way that the program took instead is worth seeing to its end.
        shown = [act.printed for act in own if act.text.strip() and acts[-1].screen > screen]
        remark = join([say("due.asked"), self._before(lines, before[-1])])
        return self._at(before[-1], remark, min(shown, default=None), pauses)

    def _before(self, following: Sequence[PrintedLine], place: Act) -> Text | None:
        """Names the first line that came after the gap, since `place` may be in a function with other uses."""
        if not following:
            return None
        act = following[0].starts[0][1]
        if act.file != place.file or not 0 <= act.file < len(self._sources) or act.line < 1:
            return None
        line = line_in(self._sources, self._sources[act.file].name, act.line)
        return say("due.before", text=_short(following[0].text.strip()), line=line)

    def _game_loop(self, acts: Sequence[Act]) -> Culprit | None:
        """The loop that asked the last question. One that only asks again after a bad answer prints nothing else."""
        if not acts or acts[-1].kind != "asked":
            return None
        ask = acts[-1]
        loops = self._outline.loops_that_run(ask.file, ask.line)
        shown = _printed_lines([act for act in acts if act.screen == ask.screen])[:-1]
        printers = {line.starts[0][1].line for line in shown if line.starts[0][1].file == ask.file}
        printing = {loop for line in printers for loop in self._outline.loops_that_run(ask.file, line)}
        if not loops:
            return None
        asked = line_in(self._sources, self._sources[ask.file].name, ask.line)
        loop = next((loop for loop in loops if loop in printing), loops[-1])
        return self._line(ask.file, loop, say("game-loop", line=asked))

    def _printer(self, seen: Observation, failure: Failure, acts: Sequence[Act]) -> Culprit | None:
        key = acts[0].screen if acts else 0, len(acts), seen.run and seen.run._trail
        lines = self._screens[key] = self._screens.get(key) or _printed_lines(acts)
        text = seen.printed or seen.actual or _quoted_in(failure, seen, lines)
        found = _writer(lines, text, "" if seen.printed else seen.expected or "") if text else None
        if not found:
            return None
        act, line = found
        written = self._outline.written_elsewhere(act.file, act.line, line) if is_misworded(failure) else None
        if written:
            printer = line_in(self._sources, self._sources[act.file].name, act.line)
            return self._line(act.file, written, say("written", text=_short(line), line=printer))
        remark = say("printed", text=_short(line))
        # A plural that is wrong here may be right there.
        is_always_wrong = is_misworded(failure) and {"plural", "numeral"}.isdisjoint(
            kinds_of_difference(seen.expected or "", line)
        )
        if is_always_wrong and (others := self._outline.same_words(act.file, act.line, line)[:_MOST_OTHERS]):
            name = self._sources[act.file].name
            lines_named = join([line_in(self._sources, name, other) for other in others], ", ")
            remark = join([remark, say("also" if others[1:] else "also.one", lines=lines_named)])
        return self._at(act, remark, printed=act.printed)

    def _file(self, seen: Observation, run: Run) -> Culprit | None:
        places = self._outline.files_opened_to_write() if seen.actual in run.files.values() else []
        return self._line(*places[0], say("file")) if len(places) == 1 else None

    def _misfit(self, run: Run) -> Culprit | None:
        """The definition of the function or class that an error in a step or a test names."""
        called = re.findall(r"\.(\w+)\(", run._command[-500:]) if "not callable" in run.crash.message else []
        for name in reversed(called):
            hiding = self._outline.assignments_to(name)
            if hiding and self._outline.definitions_of(name) and not run.crash.line:
                return self._line(*hiding[0], say("hides-method", name=name))
        named = re.match(r"(?:\w+\.)?(\w+)\(\) |'(\w+)' object has no", run.crash.message)
        if not named or run.crash.line:
            return None
        name = named[1] or named[2]
        places = self._outline.definitions_of(name)
        is_function = any(function.name == name for function in self._functions)
        remark = say("parameters" if is_function else "class", name=name)
        return self._line(*places[0], remark) if len(places) == 1 else None

    def _reached(self, run: Run, acts: Sequence[Act], is_about_the_value: bool) -> Culprit | None:
        """Where the run had got to."""
        is_asking = run.ending in ("waiting", "prompts") and acts and acts[-1].kind == "asked"
        if is_asking and acts[-1].screen >= len(run.typed):
            return self._at(acts[-1], say("waiting"), pauses=acts[-1].pauses)
        crash = run.crash
        if crash.line:
            kind = "loop" if crash.last_line > crash.line or crash.endless else run.ending
            kind = "unreadable" if run._trail is None and crash.kind else kind
            remark = say(kind if kind in ("loop", "unreadable", "crashed", "exited") else "stopped")
            return Culprit(Location(crash.file, crash.line, "", remark=remark))
        if run._trail and run._trail.step is not None:
            return None
        return (
            self._ending(run, acts, is_about_the_value)
            if run.ending == "returned"
            else self._last_print(acts)
        )

    def _ending(self, run: Run, acts: Sequence[Act], is_about_the_value: bool) -> Culprit | None:
        if not acts or acts[-1].kind != "ended":
            return None
        end = acts[-1]
        if run.function is None:
            if name := self._outline.defines(end.file, end.line):
                return self._at(end, say("never-called", name=name))
            # `main()` on the file's last line tells nothing.
            inside = self._last_print(acts) if self._outline.is_own_call(end.file, end.line) else None
            return inside or self._at(end, say("script-ended"))
        if not is_about_the_value:
            return self._last_print(acts) if run.output.strip() else self._at(end, say("call-ended"))
        kind = self._outline.way_out(end.file, end.line, run.value is None)
        return self._at(end, say(kind, value=_short(show(run.value))))

    def _last_print(self, acts: Sequence[Act]) -> Culprit | None:
        shown = [act for act in acts if act.kind == "asked" or act.text.strip()]
        return self._at(shown[-1], say(f"last.{shown[-1].kind}")) if shown else None

    def _at(
        self, act: Act, remark: Text, printed: int | None = None, pauses: int | None = None
    ) -> Culprit | None:
        found = self._line(act.file, act.line, remark)
        return found and Culprit(found.place, printed, pauses)

    def _line(self, file: int, line: int, remark: Text) -> Culprit | None:
        if not 0 <= file < len(self._sources) or line < 1:
            return None
        return Culprit(Location(self._sources[file].name, line, "", remark=remark))


def is_misworded(failure: Failure) -> bool:
    return bool(failure.diagnosis and failure.diagnosis.name.startswith("wording-"))


def _bad_key(seen: Observation, run: Run) -> int | None:
    """The index of a key that should have been refused, as when a call returns it and a later one was expected."""
    keys = run._trail.request.keys if run._trail else None
    if seen.key is None and keys and run.typed and seen.actual == show(run.value) == run.typed[-1]:
        return -1 if seen.expected in keys[len(run.typed) :] else None
    return seen.key


def _next_pause(asks: Sequence[Act], ask: Act) -> int | None:
    return next((later.pauses for later in asks if later.screen > ask.screen), None)


def _quoted_in(failure: Failure, seen: Observation, lines: Sequence[PrintedLine]) -> str | None:
    """The printed line that the failure quotes. None for a missing message, which may be printed elsewhere."""
    if seen.expected or (failure.diagnosis and failure.diagnosis.name == "message-missing"):
        return None
    message = failure.message.get("en")
    for line in reversed(lines):
        text = line.text.strip()
        is_quoted = f"“{text}”" in message or (f'"{text}"' in message and " " in text)
        if is_quoted or message.endswith(f": {text}"):
            return text
    return None


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


@dataclass
class PrintedLine:
    """A line of the screen, which several statements may have written."""

    text: str = ""
    starts: list[tuple[int, Act]] = field(default_factory=list)

    def writer_of(self, column: int) -> Act:
        return [act for start, act in self.starts if start <= max(column, 0)][-1]


def _printed_lines(acts: Sequence[Act]) -> list[PrintedLine]:
    lines = [PrintedLine()]
    for act in acts:
        if act.kind == "asked":
            lines.append(PrintedLine())
        for index, part in enumerate(as_seen(steady(act.text)).split("\n")):
            if index:
                lines.append(PrintedLine())
            if part:
                lines[-1].starts.append((len(lines[-1].text), act))
                lines[-1].text += part
    return [line for line in lines if line.text.strip()]


def _writer(lines: Sequence[PrintedLine], actual: str, expected: str = "") -> tuple[Act, str] | None:
    """The `print` or `input` that wrote the part of `actual` which differs, and its line of the screen."""
    given, wanted = _filled(actual), _filled(expected)
    at = _first_wrong(given, wanted)
    if at is None:
        return None
    text = given[at]
    found = [line for line in lines if line.text.strip() == text.strip()]
    if not found:  # only a part of a line was quoted, or a prompt was joined to what followed it
        part = re.compile(rf"(?<!\w){re.escape(text.strip())}(?!\w)")
        found = [line for line in lines if part.search(line.text)]
        found = found or [line for line in lines if text.endswith(line.text.rstrip())]
    if not found:
        return None
    # A drawing repeats its lines. What is quoted runs to the end, so they are counted from there.
    later = sum(other.strip() == text.strip() for other in given[at + 1 :])
    line = found[max(len(found) - 1 - later, 0)]
    column = first_difference(text, wanted[at]) if at < len(wanted) else 0
    return line.writer_of(max(line.text.find(text), 0) + column), line.text.strip()


def _filled(text: str) -> list[str]:
    return [line.rstrip() for line in as_seen(text).split("\n") if line.strip()]


def _first_wrong(given: list[str], wanted: list[str]) -> int | None:
    """Where the words may be free, a line with a wrong number is a likelier culprit than one before it."""
    differing = [at for at, line in enumerate(given) if wanted[at : at + 1] != [line]]
    right = set(map(_value, numbers("\n".join(wanted))))
    for at in differing if right else ():
        if not right.issuperset(map(_value, numbers(given[at]))):
            return at
    if not differing and len(given) == len(wanted) > 0:  # only spaces or blank lines differ
        return len(given) - 1
    return differing[0] if differing else None


def _value(number: str) -> str:
    return re.sub(r"\.0*$|(?<=\.\d\d)\d+", "", number.replace(",", "."))
