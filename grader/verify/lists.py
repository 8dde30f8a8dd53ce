"""Verifies each exercise of a list as an assignment of its own, with its share of the list's examples."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from grader.core.results import COMPILES, Submission, prefix_of
from grader.grading.matching import Matching
from grader.grading.problem_set import ProblemSet
from grader.verify import findings
from grader.verify.examples import FILE_NAME, MISSING, Examples, read_examples, read_list_examples
from grader.verify.findings import Finding


def verify(problem_set: ProblemSet, seeds: int, min_caught: Decimal, jobs: int) -> Iterator[Finding]:
    shares = {id: read_examples(exercise) for id, exercise in problem_set.exercises.items()}
    examples = read_list_examples(problem_set) if problem_set.is_list else Examples()
    if examples.handins or examples.expected:
        problem_set.try_references()
        yield _share_out(problem_set, examples, shares)
        problem_set.rest()
    for id, exercise in problem_set.exercises.items():
        for finding in findings.verify(exercise, shares[id], seeds, min_caught, jobs):
            yield replace(finding, summary=f"{id}: {finding.summary}") if id else finding
        exercise.judge.rest()
    if by_hand := ", ".join(criterion.id for criterion in problem_set.settings.by_hand):
        yield Finding("note", f"Marked by the teacher, and left out here: {by_hand}.")


def _share_out(problem_set: ProblemSet, examples: Examples, shares: dict[str, Examples]) -> Finding:
    """Adds to `shares` the file that each example has for each exercise."""
    gone = examples.expected.keys() - {handin.id for handin in examples.handins}
    problems = [f"{id}: in {FILE_NAME}, but there is no such example" for id in sorted(gone)]
    for handin in examples.handins:
        if handin.id not in examples.expected:
            problems.append(f"{handin.id}: not in {FILE_NAME}")
            continue
        expected = examples.expected[handin.id]
        chosen = Matching(problem_set, handin).chosen
        for id, share in shares.items():
            file, prefix = chosen.get(id, Submission()).found_as, prefix_of(id)
            if expected.get(id) == MISSING and file:
                problems.append(f"{handin.id}: {id} was expected to be missing, and is {file}")
            elif not file and expected.get(id) != MISSING and expected.get(prefix + COMPILES) != "failed":
                problems.append(f"{handin.id}: no file was found for {id}")
            elif file:
                name = f"{handin.id}/{file}"
                checks = problem_set.exercises[id].loaded.checks
                own = {check: expected[prefix + check] for check in checks if prefix + check in expected}
                handins = (*share.handins, replace(handin, id=name, entry=file))
                shares[id] = Examples(handins, share.expected | {name: own}, examples.bundled)
    if problems:
        return Finding("FAILED", "Files: some examples' files are not matched as expected.", problems)
    return Finding("ok", f"Files: those of {len(examples.handins)} examples are matched to their exercises.")
