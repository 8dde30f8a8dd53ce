"""Finds checks that give their points away, or that may deny them to a right program. These are only warnings.

Each check is tried on lazy programs: those that a student could write without solving the exercise.
"""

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
from grader.checks.engine.check_session import FUNCTIONS
from grader.core.results import COMPILES
from grader.core.texts import decoding
from grader.grading.problem_set import Exercise
from grader.languages.language import Language, Script
from grader.languages.python.lazy import expression, function_source, hollow, lines_of, with_function
from grader.runner.request import Case
from grader.runner.run import Run
from grader.runner.values import show
from grader.verify.outcomes import Variant, judge_variants

_MOST_ARGUMENTS = 6
_ALL = range(10**6)  # of a program's arguments and keys
_GUESSES = ("None", "True", "False", "0", "1", "''", "[]")  # for tests, whose expected values we cannot read
_ADD_A_CASE = "add a case that it gets wrong"


class Winner(NamedTuple):
    """A lazy program that earns a check's full points."""

    text: str
    is_minor: bool = False


def own_warnings(exercise: Exercise) -> list[str]:
    """What the checks noticed while they judged the reference."""
    noticed = exercise.judge.reference_warnings()
    lines = []
    for criterion in exercise.rubric:
        lines += [f"{criterion.id}: {warning}." for warning in dict.fromkeys(noticed.get(criterion.id, ()))]
    return lines


def lazy_winners(exercise: Exercise, jobs: int) -> list[Winner]:
    tried = []
    for criterion in exercise.rubric:
        if criterion.points and criterion.id not in (COMPILES, FUNCTIONS):  # a stub is all that those ask for
            check = exercise.loaded.checks[criterion.id]
            tried += [(criterion.id, lazy) for lazy in _lazy_programs(exercise, check)]
    outcomes = judge_variants(exercise, [Variant(lazy.source, (id,)) for id, lazy in tried], jobs)
    won = [(id, lazy) for (id, lazy), outcome in zip(tried, outcomes, strict=True) if id in outcome.passed]
    winners = []
    for id, lazy in won:
        is_corner = _is_a_corner(exercise, id, [other for other, same in won if same.source == lazy.source])
        ending = "they are under a quarter of the function's" if is_corner else lazy.remedy
        winners.append(Winner(f"{id}: {lazy.name} earns full points; {ending}.", is_corner))
    return winners + [Winner(line) for line in _unread_files(exercise, jobs)]


def _is_a_corner(exercise: Exercise, id: str, passed: list[str]) -> bool:
    """Whether the passed checks hold under a quarter of the function's points: a lazy answer may be right there."""
    function = _function_of(exercise, id)
    if not function:
        return False
    family = [criterion for criterion in exercise.rubric if _function_of(exercise, criterion.id) == function]
    earned = sum(criterion.points for criterion in family if criterion.id in passed)
    return earned * 4 < sum(criterion.points for criterion in family)


def _function_of(exercise: Exercise, id: str) -> tuple[str, ...]:
    comparing = exercise.loaded.checks[id].comparing
    return comparing.subject if comparing else ()


def _unread_files(exercise: Exercise, jobs: int) -> list[str]:
    """A warning for each check in which the reference writes a file, if no check at all misses that file."""
    solution = exercise.loaded.solution.sources
    if not any(re.search(r"open|write|dump|save|to_csv", source.text) for source in solution):
        return []
    scored = tuple(criterion.id for criterion in exercise.rubric if criterion.points)
    silent = Variant(exercise.language.without_writes(solution[0].text, stops=False), scored)
    if judge_variants(exercise, [silent], jobs)[0].passed != list(scored):
        return []
    # The checks in which the reference writes are those that it fails if it is stopped there.
    stopped = exercise.language.without_writes(solution[0].text, stops=True)
    outcomes = judge_variants(exercise, [Variant(stopped, (id,)) for id in scored], jobs)
    return [
        f"{id}: a program that writes no file earns full points; name the file in writes=."
        for id, outcome in zip(scored, outcomes, strict=True)
        if outcome.statuses[id] == "failed"
    ]


class Lazy(NamedTuple):
    name: str  # such as "a function that always returns 0"
    source: str
    remedy: str = _ADD_A_CASE


def _lazy_programs(exercise: Exercise, check: Check) -> Iterator[Lazy]:
    solution = exercise.loaded.solution.sources[0].text
    method = check.comparing.method if check.comparing else ""
    if exercise.assignment.main:  # the student writes only functions
        yield Lazy("a stub that does nothing", exercise.language.hollow(solution))
    elif method == "compare_function":
        yield from _functions(exercise, check, solution)
    elif method in ("compare_answers", "compare_dialogue"):
        yield from _scripts(exercise, check, solution)
    elif method == "compare_steps":
        yield from _classes(exercise, check, solution)
    elif check.test_files:
        yield from _for_tests(check.test_files, exercise.language)
    else:
        stubs = exercise.language.hollow(solution)
        yield Lazy("a stub that does nothing", stubs, "name a check of its results in needs=")


def _functions(exercise: Exercise, check: Check, solution: str) -> Iterator[Lazy]:
    assert check.comparing
    (name,), options = check.comparing.subject, check.comparing.options
    cases = checked_cases(name, check.cases(exercise.settings.seed))
    runs = list(exercise.judge.reference()._calls(name, cases, options["writes"]))
    returned = [run for run in runs if run.ending == "returned"]
    if not returned:
        return
    yield Lazy(f"a function {name} that does nothing", with_function(solution, name, ["pass"]))
    usual = _commonest(returned)
    if _takes_input(exercise, cases) and (usual.value is not None or usual.output or usual.files):
        does = "gives the same output" if usual.value is None else f"returns {show(usual.value)}"
        body = [*lines_of(_replay(usual)), f"return {expression(usual.value)}"]
        yield Lazy(f"a function {name} that always {does}", with_function(solution, name, body))
    may_be_order = isinstance(usual.value, dict) and not options["ordered"]
    remedy = "if the order of the keys counts, give ordered=True" if may_be_order else _ADD_A_CASE
    count = min(len(case.args) for case in cases)
    for at in range(min(count, _MOST_ARGUMENTS)) if any(run.value is not None for run in returned) else ():
        which = "its argument" if count == 1 else f"argument {at + 1}"
        source = with_function(solution, name, [f"return args[{at}]"])
        yield Lazy(f"a function {name} that returns {which} as it came", source, remedy)


def _scripts(exercise: Exercise, check: Check, solution: str) -> Iterator[Lazy]:
    assert check.comparing
    cases = [c if isinstance(c, Case) else Case(keys=c) for c in check.cases(exercise.settings.seed)]
    if not _takes_input(exercise, cases):
        return
    runs = [exercise.judge.reference().run(case, writes=check.comparing.options["writes"]) for case in cases]
    usual, shortest = _commonest(runs), min(runs, key=lambda run: len(run.typed))
    asking = shortest.screens[:-1]
    scripts = {"always gives the same output": _replay(usual)._replace(exit_code=usual.exit_code or 0)}
    count = len(shortest.argv) + len(shortest.typed)
    if count:
        scripts["echoes its input"] = Script(asking, _ALL)
    for at in range(min(count, _MOST_ARGUMENTS)) if count > 1 else ():
        scripts[f"echoes input {at + 1}"] = Script(asking, range(at, at + 1))
    answers = list(dict.fromkeys(run.screens[-1] for run in runs))
    if len(answers) > 1:
        scripts["prints every answer"] = Script(asking, prints="".join(answers))
    for does, script in scripts.items():
        yield Lazy(f"a script that {does}", exercise.language.script(script, solution))


def _classes(exercise: Exercise, check: Check, solution: str) -> Iterator[Lazy]:
    yield Lazy("a stub that does nothing", hollow(solution))
    valued = []
    for statements in check.cases(exercise.settings.seed):
        run = exercise.judge.reference().steps([statement.strip() for statement in statements])
        valued += [step for step in run.steps if step.value is not None]
    if valued:
        value = _commonest(valued).value
        yield Lazy(
            f"a stub that always returns {show(value)}", hollow(solution, f"return {expression(value)}")
        )


def _for_tests(files: Mapping[str, bytes], language: Language) -> Iterator[Lazy]:
    """Lazy programs made from the tests alone, since there may be no solution."""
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
        yield Lazy(
            "a script that always gives the same output", language.script(Script(prints=usual + "\n"), "")
        )
        yield Lazy("a script that echoes its input", language.script(Script(None, _ALL), ""))
        if len(set(outputs)) > 1:
            yield Lazy("a script that prints every answer", language.script(Script(prints=every + "\n"), ""))
    called = sorted(name for name in names if not keyword.iskeyword(name) and not hasattr(builtins, name))
    results = {f"always return {guess}": guess for guess in _GUESSES}
    results |= {"return argument 1 as it came": "args[0]", "return argument 2 as it came": "args[1]"}
    for does, result in results.items() if called else ():
        source = "".join(function_source(name, [f"return {result}"]) for name in called)
        yield Lazy(f"a program whose functions {does}", source, "add a test that it fails")


def _takes_input(exercise: Exercise, cases: Sequence[Case]) -> bool:
    """Whether the cases give the program anything. Otherwise the right program is itself a constant."""
    return bool(exercise.loaded.data) or any(c.args or c.keys or c.argv or c.files for c in cases)


def _commonest(runs: list[Run]) -> Run:
    """Of the runs with the commonest result, the one that asks least."""
    results = [repr((run.value, run.screens[-1], run.files)) for run in runs]
    usual = Counter(results).most_common(1)[0][0]
    alike = [run for run, result in zip(runs, results, strict=True) if result == usual]
    return min(alike, key=lambda run: len(run.typed))


def _replay(run: Run) -> Script:
    """Returns one that asks, prints and writes what this run did, whatever it is given."""
    return Script(run.screens[:-1], prints=run.screens[-1], files=run.files)
