"""Explains a run that did not return."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from grader.core.limits import Limits
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.numbers import number_text
from grader.core.texts.printed import fold
from grader.feedback.diagnoses import Examined, cause, diagnose
from grader.feedback.failure import Diagnosis, Doubtful, Failure, Uncallable
from grader.runner.program import Function
from grader.runner.run import Run, call_text, keys_of

say = OwnCatalogue("judging")

Line = Callable[[str, int], Text]  # what to call a file's line

_NEAR_ENOUGH = 0.7
_CAUSE_OF_ENDING = {
    "cpu": "too-slow",
    "output": "endless-output",
    "prompts": "endless-prompts",
    "wall": "wall-time-limit",
    "memory": "memory-limit",
    "processes": "process-limit",
    "scratch": "scratch-limit",
    "exited": "exits-early",
    "waiting": "unexpected-input",
}
# On its author's computer, with its own files, packages, keys and patience.
_MAY_WORK_ELSEWHERE = {"missing-module", "file-not-found", "not-allowed", "unexpected-input", "too-slow"}
_MAY_WORK_ELSEWHERE |= {"memory-limit", "process-limit", "scratch-limit"}


def _is_defined(name: str, program: Examined) -> bool:
    return name in program.global_names or any(function.name == name for function in program.functions)


def explain(run: Run, program: Examined, limits: Limits, asked_for: Sequence[str], line: Line) -> Failure:
    if run.ending == "missing":
        return _missing(run, program.functions, asked_for, line)
    if run.ending == "signature":
        return _other_parameters(run, program.functions, line)
    what = say("the-program") if run.function is None else call_text(run.function, run.args)
    what = run._command or what
    crash = run.crash
    error = f"{crash.kind}: {crash.message}".rstrip(": ")
    amounts = {name: number_text(value) for name, value in vars(limits).items()}
    message = say(f"ending.{run.ending}", what=what, error=error, **amounts)
    diagnosis: Diagnosis | None = None
    absent = _absent_on_purpose(run)
    if absent:
        message, diagnosis = join([message, say("file-absent", name=absent)]), cause("file-absent")
    elif run.ending == "exited" and run.function is None and not run._command:
        diagnosis = cause("exits-early.script")
    elif run.ending == "waiting" and run.function and not run.typed:
        diagnosis = cause("unexpected-input.function")
    elif crash.kind == "NameError" and crash.name in asked_for and not _is_defined(crash.name, program):
        diagnosis = cause("function-not-written")
    elif run.ending == "crashed":
        diagnosis = diagnose(crash, program)
    elif run.ending == "cpu" and crash.endless:
        message, diagnosis = say("ending.endless", what=what), cause("endless-loop")
    elif run.ending in _CAUSE_OF_ENDING:
        diagnosis = cause(_CAUSE_OF_ENDING[run.ending])
    kind = Doubtful if diagnosis and diagnosis.name in _MAY_WORK_ELSEWHERE else Failure
    return kind(join([message, _where(run, line)]), run, diagnosis=diagnosis)


def not_raised(call: str, error: str | None, run: Run) -> Text:
    """Returns that the call should raise `error`, and what it did instead."""
    other = f"{run.crash.kind}: {run.crash.message}".rstrip(": ")
    instead = say("raised-other", error=other) if run.ending == "crashed" else say("raised-none")
    return join([say("should-raise", call=call, error=error), instead])


def add_the_rest_of_the_case(failure: Failure, run: Run, reference: Run) -> None:
    """Tells what only the reference's run shows: keys that were never asked for, and the exit code after a crash."""
    unread = keys_of(reference)[len(run.typed) :]
    if unread and run.ending in ("returned", "exited"):
        keys = ", ".join(f"“{key}”" for key in unread)
        failure.message = join([failure.message, say("keys-unread", keys=keys)])
    if run.ending == "crashed" and reference.ending != "crashed" and reference.exit_code:
        failure.message = join([failure.message, say("should-exit", code=reference.exit_code)])


def _absent_on_purpose(run: Run) -> str | None:
    """Returns the file that the run failed to open, if the case names it and no file that is there."""
    if run.crash.kind != "FileNotFoundError" or run._trail is None:
        return None
    setting = run._trail.request.setting
    named = [name for name in (*run.argv, *run.typed, *run.args) if isinstance(name, str) and "." in name]
    if any(name in named for name, _ in setting.files):  # beside one to read, it may be one to write
        return None
    absent = (name for name in named if name not in setting.writes)
    return next((name for name in absent if run.crash.message.endswith(f": {name!r}")), None)


def _where(run: Run, line: Line) -> Text | None:
    crash = run.crash
    if crash.last_line > crash.line:
        return say("where.loop", line=line(crash.file, crash.line), last=line(crash.file, crash.last_line))
    return say("where.line", line=line(crash.file, crash.line)) if crash.line else None


def _missing(run: Run, functions: Sequence[Function], asked_for: Sequence[str], line: Line) -> Failure:
    name = run.function or ""
    for same in functions:
        if same.name == name:
            key = "nested-function" if same.inside else "function-out-of-reach"
            return Uncallable(
                say(key, name=name, inside=same.inside, file=same.file, line=line(same.file, same.line)),
                diagnosis=cause(key),
            )
    others = [function for function in functions if function.name not in asked_for]
    near = max(others, key=lambda function: _likeness(name, function.name), default=None)
    if near and _likeness(name, near.name) >= _NEAR_ENOUGH:
        message = say("misnamed-function", name=name, near=near.name, line=line(near.file, near.line))
        return Uncallable(message, diagnosis=cause("misnamed-function"), expected=name, actual=near.name)
    return Uncallable(say("missing-function", name=name), diagnosis=cause("missing-function"))


def _likeness(one: str, other: str) -> float:
    """A name that starts otherwise must be nearer: `é_hipotenusa` is a helper of `soma_hipotenusas`."""
    one, other = (fold(name[:100]).replace("_", "") for name in (one, other))
    return SequenceMatcher(None, one, other).ratio() - (0 if one[:3] == other[:3] else 0.1)


def _other_parameters(run: Run, functions: Sequence[Function], line: Line) -> Failure:
    message = say("other-parameters", call=call_text(run.function or "", run.args))
    found = [function for function in functions if function.name == run.function]
    if found:
        header = f"{found[-1].name}({', '.join(found[-1].parameters)})"
        message = join([message, say("defined-as", header=header, line=line(found[-1].file, found[-1].line))])
    return Uncallable(message, diagnosis=cause("other-parameters"))
