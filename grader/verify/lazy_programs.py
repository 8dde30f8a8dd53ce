"""For each kind of check, the programs that a student could write without solving the exercise."""

from __future__ import annotations

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.checks.assignment.assignment import Check
from grader.checks.assignment.function_check import checked_cases
from grader.checks.assignment.own_tests.vpl_cases import read_cases
from grader.core.texts import decoding
from grader.grading.exercise import Exercise
from grader.runner.request import Case
from grader.runner.run import Run
from grader.runner.values import show
from grader.verify import sketches

_MOST_ARGUMENTS = 6
_GUESSES = ("None", "True", "False", "0", "1", "''", "[]")  # for tests, whose expected values we cannot read
_ADD_A_CASE = "add a case that it gets wrong"


class Lazy(NamedTuple):
    name: str  # such as "a function that always returns 0"
    source: str
    remedy: str = _ADD_A_CASE


def lazy_programs(exercise: Exercise, check: Check) -> Iterator[Lazy]:
    solution = exercise.loaded.solution.sources[0].text
    method = check.comparing.method if check.comparing else ""
    if method == "compare_function":
        yield from _functions(exercise, check, solution)
    elif method in ("compare_answers", "compare_dialogue"):
        yield from _scripts(exercise, check, solution)
    elif method == "compare_steps":
        yield from _classes(exercise, check, solution)
    elif check.test_files:
        yield from _for_tests(check.test_files)
    else:
        stubs = sketches.hollow(solution) if exercise.loaded.has_solution else "pass\n"
        yield Lazy("a stub that does nothing", stubs, "name a check of its results in needs=")


def _functions(exercise: Exercise, check: Check, solution: str) -> Iterator[Lazy]:
    assert check.comparing
    (name,), options = check.comparing.subject, check.comparing.options
    cases = checked_cases(name, check.cases(exercise.settings.seed))
    runs = list(exercise.judge.reference()._calls(name, cases, options["writes"]))
    returned = [run for run in runs if run.ending == "returned"]
    if not returned:
        return
    yield Lazy(f"a function {name} that does nothing", sketches.with_function(solution, name, ["pass"]))
    usual = _commonest(returned)
    if _takes_input(exercise, cases) and (usual.value is not None or usual.output or usual.files):
        does = "gives the same output" if usual.value is None else f"returns {show(usual.value)}"
        body = [*sketches.replay(usual), f"return {usual.value!r}"]
        yield Lazy(f"a function {name} that always {does}", sketches.with_function(solution, name, body))
    may_be_order = isinstance(usual.value, dict) and not options["ordered"]
    remedy = "if the order of the keys counts, give ordered=True" if may_be_order else _ADD_A_CASE
    count = min(len(case.args) for case in cases)
    for at in range(min(count, _MOST_ARGUMENTS)) if any(run.value is not None for run in returned) else ():
        which = "its argument" if count == 1 else f"argument {at + 1}"
        source = sketches.with_function(solution, name, [f"return args[{at}]"])
        yield Lazy(f"a function {name} that returns {which} as it came", source, remedy)


def _scripts(exercise: Exercise, check: Check, solution: str) -> Iterator[Lazy]:
    assert check.comparing
    cases = [c if isinstance(c, Case) else Case(keys=c) for c in check.cases(exercise.settings.seed)]
    if not _takes_input(exercise, cases):
        return
    runs = [exercise.judge.reference().run(case, writes=check.comparing.options["writes"]) for case in cases]
    usual, shortest = _commonest(runs), min(runs, key=lambda run: len(run.typed))
    ending = [f"raise SystemExit({usual.exit_code})"] if usual.exit_code else []
    asking = sketches.questions(shortest)
    scripts = {"always gives the same output": [*sketches.replay(usual), *ending]}
    given = "[*__import__('sys').argv[1:], *keys]"
    count = len(shortest.argv) + len(shortest.typed)
    if count:
        scripts["echoes its input"] = [*asking, f"print(*{given}, sep='\\n')"]
    for at in range(min(count, _MOST_ARGUMENTS)) if count > 1 else ():
        scripts[f"echoes input {at + 1}"] = [*asking, f"print({given}[{at}])"]
    answers = list(dict.fromkeys(run.screens[-1] for run in runs))
    if len(answers) > 1:
        scripts["prints every answer"] = [*asking, f"print({''.join(answers)!r}, end='')"]
    for does, lines in scripts.items():
        yield Lazy(f"a script that {does}", sketches.with_script(solution, lines))


def _classes(exercise: Exercise, check: Check, solution: str) -> Iterator[Lazy]:
    yield Lazy("a stub that does nothing", sketches.hollow(solution))
    valued = []
    for statements in check.cases(exercise.settings.seed):
        run = exercise.judge.reference().steps([statement.strip() for statement in statements])
        valued += [step for step in run.steps if step.value is not None]
    if valued:
        value = _commonest(valued).value
        yield Lazy(
            f"a stub that always returns {show(value)}", sketches.hollow(solution, f"return {value!r}")
        )


def _for_tests(files: Mapping[str, bytes]) -> Iterator[Lazy]:
    """Made from the tests alone, since there may be no solution."""
    outputs, names = [], set()
    for name, content in files.items():
        text = decoding.with_plain_line_ends(decoding.decode(content)[0])
        if name.lower().endswith(".out"):
            outputs.append(text)
        elif name.lower().endswith((".cases", ".cases.txt")):
            outputs += [case.outputs[0].shown for case in read_cases(name, text) if case.outputs]
        elif not name.lower().endswith(".in"):
            names |= set(re.findall(r"\b([^\W\d]\w*)\(", text)) - set(
                re.findall(r"(?:def|class) (\w+)", text)
            )
    if len(outputs) > 1:
        usual = Counter(outputs).most_common(1)[0][0]
        every = "\n".join(output.rstrip("\n") for output in dict.fromkeys(outputs))
        yield Lazy("a script that always gives the same output", f"print({usual!r})")
        yield Lazy("a script that echoes its input", "import sys\nprint(sys.stdin.read())")
        if len(set(outputs)) > 1:
            yield Lazy("a script that prints every answer", f"print({every!r})")
    called = sorted(name for name in names if not keyword.iskeyword(name) and not hasattr(builtins, name))
    results = {f"always return {guess}": guess for guess in _GUESSES}
    results |= {"return argument 1 as it came": "args[0]", "return argument 2 as it came": "args[1]"}
    for does, result in results.items() if called else ():
        source = "".join(sketches.function(name, [f"return {result}"]) for name in called)
        yield Lazy(f"a program whose functions {does}", source, "add a test that it fails")


def _takes_input(exercise: Exercise, cases: Sequence[Case]) -> bool:
    """Otherwise the right program is itself a constant."""
    return bool(exercise.loaded.data) or any(c.args or c.keys or c.argv or c.files for c in cases)


def _commonest(runs: list[Run]) -> Run:
    """Of the runs with the commonest result, the one that asks least."""
    results = [repr((run.value, run.screens[-1], run.files)) for run in runs]
    usual = Counter(results).most_common(1)[0][0]
    alike = [run for run, result in zip(runs, results, strict=True) if result == usual]
    return min(alike, key=lambda run: len(run.typed))
