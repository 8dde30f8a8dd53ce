"""A compiler's error, a crash or undefined behaviour in C, in a beginner's words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from grader.core.limits import Limits
from grader.core.results import Note, SourceFile
from grader.core.texts import OwnCatalogue, Text, as_text, join
from grader.feedback.diagnoses import Examined
from grader.feedback.endings import Line, explain
from grader.feedback.failure import Diagnosis, Doubtful, Failure
from grader.runner.frames import Noted
from grader.runner.run import Crash, Run

say = OwnCatalogue("c")
judging = OwnCatalogue("judging")

# A pattern of the compiler's message, whose group is a name to quote, and the cause. The first that fits is used.
_ERRORS = (
    (r"there is no main", "no-main"),
    (r"^expected ';'", "missing-semicolon"),
    (r"undeclared identifier '(NULL|EOF|stdin|stdout|stderr|FILE|LC_\w+|RAND_MAX|M_PI)'", "missing-include"),
    (r"unknown type name '(FILE|size_t)'", "missing-include"),
    (
        r"'(iostream|cstdio|cstdlib|string|cmath|bits/.*)' file not found|'(using|cout|cin|std)'",
        "c-plus-plus",
    ),
    (r"'(.*)' file not found", "missing-header"),
    (r"undeclared identifier '(.*?)'", "name-not-defined"),
    (r"undefined reference to '(.*)'", "name-not-defined.function"),
    (r"must use '(?:struct|enum|union)' tag to refer to type '(.*)'", "unknown-type.struct"),
    (r"unknown type name '(.*?)'", "unknown-type"),
    (r"conflicting types for '(.*)'", "conflicting-types"),
    (r"redefinition of '(.*?)'", "defined-twice"),
    (r"function definition is not allowed here", "unbalanced-brackets.function"),
    (
        r"expected '[)}\]]'|extraneous (?:closing brace|'\)')|expected identifier or '\('",
        "unbalanced-brackets",
    ),
    (r"missing terminating", "unclosed-text"),
    (r"unterminated /\* comment", "unclosed-text.comment"),
    (
        r"unexpected character|not allowed (?:in|at the start of) an identifier|not valid UTF-8",
        "foreign-character",
    ),
    (r"too (?:few|many) arguments", "wrong-arguments"),
    (r"array type .* is not assignable", "array-assigned"),
    (r"expression is not assignable", "not-assignable"),
    (r"invalid operands to binary expression \(.*'(?:float|double)'", "remainder-of-a-real"),
    (r"array subscript is not an integer", "position-not-whole"),
    (r"subscripted value is not an array", "not-an-array"),
    (r"no member named '(.*?)'", "missing-member"),
    (r"member reference", "dot-or-arrow"),
    (r"variable-sized object may not be initialized", "variable-array-initialised"),
    (r"not in (?:loop|switch)", "misplaced-statement"),
    (r"assembly is not accepted", "not-allowed"),
    (r"", "syntax-error"),
)
_VAGUE = (None, "no-answer", "answer-unread", "answer-extra")  # causes that say only what the output shows
_MAY_BE_MEANT = ("input-left-over", "key-dropped")  # so they explain a wrong result, and are no advice


def compile_failure(crash: Crash, sources: Sequence[SourceFile], line: Line, kind: type[Failure]) -> Failure:
    if not crash.message:
        return kind(say(f"compile.{crash.kind}"), diagnosis=_cause(crash.kind))
    if all(source.name != crash.file for source in sources):
        return kind(say("compile.given", file=crash.file, line=crash.line, error=crash.message))
    text = next(source.text for source in sources if source.name == crash.file).split("\n")[crash.line - 1 :]
    message = say("compile.error", line=line(crash.file, crash.line), error=crash.message)
    failure = kind(message, diagnosis=_cause_of_error(crash.message, text[0] if text else ""))
    failure._point_at(crash.file, crash.line)
    return failure


def _cause_of_error(message: str, code: str) -> Diagnosis | None:
    if message == "expected expression" and re.match(r"[\s}]*else\b", code):
        return _cause("else-without-if")
    if message.startswith("expected ';'") and re.match(r"[\s}]*else\s*\(", code):
        return _cause("syntax-error.else")
    if re.search("[“”‘’]", re.sub(r'"(?:\\.|[^"\\])*"|//.*', "", code)):
        return _cause("foreign-character")
    for pattern, name in _ERRORS:
        if found := re.search(pattern, message):
            if name == "remainder-of-a-real" and "%" not in code:
                continue
            return _cause(name, name_quoted=found[found.lastindex or 0])
    return None


def run_failure(run: Run, program: Examined, limits: Limits, line: Line) -> Failure:
    crash = run.crash
    if run.ending not in ("crashed", "died"):
        failure = explain(run, program, limits, (), line)
        if crash.name == "end-of-input":
            failure.diagnosis = _cause("reads-past-the-end")
        return failure
    kind = crash.kind if f"crash.{crash.kind}" in say else "bad-address"
    if kind in ("missing-function", "other-parameters"):
        return Doubtful(say(f"crash.{kind}", name=crash.name), run, diagnosis=_cause(kind))
    here = [noted for noted in _notes_in(run) if noted.place == (crash.file, crash.line)]
    diagnosis = next((diagnosis_of(noted, line) for noted in here), None)
    message = judging("ending.crashed", what=judging("the-program"), error=say(f"crash.{kind}"))
    where = judging("where.line", line=line(crash.file, crash.line)) if crash.line else None
    return Failure(join([message, where]), run, diagnosis=diagnosis or _cause(kind))


def add_cause(failure: Failure, run: Run, line: Line) -> None:
    """A wrong result is put down to the run's first undefined behaviour. A cause in Python's terms gets C's."""
    name = failure.diagnosis.name if failure.diagnosis else None
    if f"instead.{name}" in say:
        failure.diagnosis = Diagnosis(str(name), say(f"instead.{name}"))
    for noted in _notes_in(run)[:1] if name in _VAGUE else ():
        if diagnosis := diagnosis_of(noted, line):
            failure.diagnosis = diagnosis
            failure._point_at(*noted.place)


def diagnosis_of(noted: Noted, line: Line) -> Diagnosis | None:
    """Returns None for a note that the program forged."""
    first, _, second = noted.detail.partition("\t")
    with suppress(KeyError):
        text: Text = say(f"noted.{noted.code}", line=line(*noted.place), first=first, second=second)
        return Diagnosis(noted.code.partition(".")[0], text)
    return None


def advice_on(noted: Noted, line: Line) -> Note | None:
    diagnosis = diagnosis_of(noted, line)
    if not diagnosis or diagnosis.name in _MAY_BE_MEANT:
        return None
    return Note(diagnosis.name, as_text(diagnosis.text))


def _notes_in(run: Run) -> list[Noted]:
    return [frame for frame in run._trail.frames if isinstance(frame, Noted)] if run._trail else []


def _cause(name: str, name_quoted: str = "") -> Diagnosis:
    """What follows a dot in `name` chooses among the sentences of one cause."""
    return Diagnosis(name.partition(".")[0], say(f"cause.{name}", name=name_quoted))
