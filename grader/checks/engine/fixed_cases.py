"""Whether a failure would show again under another seed, such as a kit's."""

from __future__ import annotations

from grader.checks.assignment.assignment import Check
from grader.runner.request import Case, as_case
from grader.runner.run import Run

_KIT_SEEDS = (0, -1)  # those that `grader kit` chooses between


def is_on_a_fixed_case(check: Check, run: Run | None, has_drawn: bool) -> bool:
    """`has_drawn` tells whether any check has drawn for this student yet, since checks may share their runs."""
    if run and run._drew:
        return False
    if check.comparing is None:
        return not has_drawn
    if not callable(check.comparing.cases):
        return True
    if run is None or run.steps:
        return False
    return all(any(_is_of(run, case) for case in check.cases(seed)) for seed in _KIT_SEEDS)


def _is_of(run: Run, given: object) -> bool:
    if run.function is None and isinstance(given, (list, tuple)):
        given = Case(keys=given)
    case = as_case(given)
    if case.files:  # a run does not keep them, so there is no telling
        return False
    keys, argv = [str(key) for key in case.keys], [str(word) for word in case.argv]
    return (repr(tuple(case.args)), keys, argv) == (repr(run.args), list(run.typed), list(run.argv))
