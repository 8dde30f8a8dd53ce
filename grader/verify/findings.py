"""What `verify` tries on an assignment, each result reported as soon as it is known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from grader.core.results import COMPILES, Submission, prefix_of
from grader.core.settings import Settings
from grader.grading.matching import Matching
from grader.grading.problem_set import Exercise, ProblemSet
from grader.languages.language import Mutant
from grader.verify import weak_checks
from grader.verify.author_files import (
    EXAMPLES,
    EXPECTED,
    MISSING,
    SET_ASIDE,
    Examples,
    Name,
    entry_for,
    name_of,
    read_examples,
    read_list_examples,
    read_set_aside,
)
from grader.verify.outcomes import ProgramOutcome, Variant, judge_examples, judge_reference, judge_variants

Result = Literal["ok", "note", "warning", "FAILED", "BROKEN"]


@dataclass(frozen=True)
class Finding:
    result: Result
    summary: str
    details: Sequence[str] = ()  # shown as they are, since some are there to be copied
    advice: str = ""


def verify(problem_set: ProblemSet, seeds: int, min_caught: Decimal, jobs: int) -> Iterator[Finding]:
    """The findings on each exercise, which also gets its share of the examples of the whole list."""
    shares = {id: read_examples(exercise) for id, exercise in problem_set.exercises.items()}
    examples = read_list_examples(problem_set) if problem_set.is_list else Examples()
    if examples.handins or examples.expected:
        problem_set.try_references()
        yield _share_out(problem_set, examples, shares)
        problem_set.rest()
    for id, exercise in problem_set.exercises.items():
        for finding in _verify_exercise(exercise, shares[id], seeds, min_caught, jobs):
            yield replace(finding, summary=f"{id}: {finding.summary}") if id else finding
        exercise.judge.rest()
    if by_hand := ", ".join(criterion.id for criterion in problem_set.settings.by_hand):
        yield Finding("note", f"Marked by the teacher, and left out here: {by_hand}.")


def _share_out(problem_set: ProblemSet, examples: Examples, shares: dict[str, Examples]) -> Finding:
    """Adds to `shares` the file that each example has for each exercise."""
    gone = examples.expected.keys() - {handin.id for handin in examples.handins}
    problems = [f"{id}: in {EXPECTED}, but there is no such example" for id in sorted(gone)]
    for handin in examples.handins:
        if handin.id not in examples.expected:
            problems.append(f"{handin.id}: not in {EXPECTED}")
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


def _verify_exercise(
    exercise: Exercise, examples: Examples, seeds: int, min_caught: Decimal, jobs: int
) -> Iterator[Finding]:
    reasons = read_set_aside(exercise.loaded.folder)
    exercise.judge.try_reference()
    if not exercise.loaded.has_solution:
        file = exercise.assignment.file
        yield Finding(
            "note", f"Reference: there is no {file}, so nothing shows that the tests can be passed."
        )
        yield _expected_verdicts(exercise, examples, judge_examples(exercise, examples.handins, jobs), jobs)
        yield from _warnings(exercise, jobs)
        return
    reference = judge_reference(exercise)
    yield (first := _full_marks(exercise, reference))
    if first.result != "ok":
        return
    outcomes = judge_examples(exercise, examples.handins, jobs)
    yield _expected_verdicts(exercise, examples, outcomes, jobs)
    yield _steady_marks(exercise, examples, [reference, *outcomes.values()], seeds, jobs)
    yield from _warnings(exercise, jobs)
    yield from _caught_mutants(exercise, reference, reasons, min_caught, jobs)


def _warnings(exercise: Exercise, jobs: int) -> Iterator[Finding]:
    for warning in weak_checks.own_warnings(exercise):
        yield Finding("warning", f"Check {warning}")
    winners = weak_checks.lazy_winners(exercise, jobs)
    for winner in winners:
        yield Finding("note" if winner.is_minor else "warning", f"Check {winner.text}")
    if not winners:
        yield Finding("ok", "Lazy programs: none earns a check's full points.")


def _full_marks(exercise: Exercise, reference: ProgramOutcome) -> Finding:
    file = exercise.assignment.file
    if reference.mistake:
        return Finding("BROKEN", f"Reference: {file} cannot be judged.", [reference.mistake])
    statuses = [(c, reference.statuses[c.id]) for c in exercise.rubric if c.id not in reference.passed]
    details = [f"{criterion.id}: {status}" for criterion, status in statuses]
    if any(criterion.points for criterion, _ in statuses):
        return Finding("FAILED", f"Reference: handed in as a student's, {file} loses marks.", details)
    return Finding("ok", f"Reference: {file} earns full marks.", details)


def _expected_verdicts(
    exercise: Exercise, examples: Examples, outcomes: dict[str, ProgramOutcome], jobs: int
) -> Finding:
    if not outcomes and not examples.expected:
        return Finding("note", f"Examples: there are none; add some to {EXAMPLES}/, with an {EXPECTED}.")
    mistakes = [f"{id}: {outcome.mistake}" for id, outcome in outcomes.items() if outcome.mistake]
    if mistakes:
        return Finding("BROKEN", "Examples: a check has a mistake of its own.", mistakes)
    if examples.bundled and (shipped := _as_shipped(exercise)):
        with shipped.judge:
            outcomes = judge_examples(shipped, examples.handins, jobs)
    problems = [
        f"{id}: in {EXPECTED}, but there is no such example" for id in examples.expected if id not in outcomes
    ]
    for id, outcome in outcomes.items():
        if id not in examples.expected:
            problems.append(f"{id}: not in {EXPECTED}")
            continue
        for check, status in outcome.statuses.items():
            if status != (wanted := examples.expected[id].get(check, "passed")):
                problems.append(f"{id}: {check} was expected to be {wanted}, and is {status}")
    if problems:
        return Finding("FAILED", "Examples: some verdicts are not the expected ones.", problems)
    return Finding("ok", f"Examples: {len(outcomes)} of {len(outcomes)} get their expected verdicts.")


def _as_shipped(exercise: Exercise) -> Exercise | None:
    """The exercise with the default settings, which bundled examples expect. None if it has them already."""
    chosen = exercise.settings
    if chosen.wording == Settings().wording and not chosen.free_messages and not chosen.weights:
        return None
    return Exercise(
        Settings(
            chosen.assignment,
            seed=chosen.seed,
            limits=chosen.limits,
            confined=chosen.confined,
            must_confine=chosen.must_confine,
        )
    )


def _steady_marks(
    exercise: Exercise, examples: Examples, usual: list[ProgramOutcome], seeds: int, jobs: int
) -> Finding:
    if not seeds:
        return Finding("note", "Seeds: no other seed was tried.")
    first = exercise.settings.seed
    names = ["the reference", *(handin.id for handin in examples.handins)]
    scored = [criterion.id for criterion in exercise.rubric if criterion.points]
    moves, mistakes, shares = [], [], set()
    for seed in range(first + 1, first + 1 + seeds):
        other = Exercise(exercise.settings.changed(seed=seed), id=exercise.id)
        with other.judge:
            outcomes = [judge_reference(other), *judge_examples(other, examples.handins, jobs).values()]
        for name, before, after in zip(names, usual, outcomes, strict=True):
            mistakes += [f"{name}, with --seed {seed}: {after.mistake}"] if after.mistake else []
            shares |= {id for id in scored if before.scores[id] != after.scores[id]}
            moves += [
                f"{name}: {id} is {before.statuses[id]} with --seed {first}, and {after.statuses[id]} with {seed}"
                for id in scored
                if (id in before.passed) != (id in after.passed)
            ]
    if mistakes:
        return Finding("BROKEN", "Seeds: a check has a mistake of its own.", mistakes)
    if moves:
        return Finding("FAILED", "Seeds: marks move with the seed; add a fixed case for each fault.", moves)
    if shares:
        return Finding(
            "note", f"Seeds: only partial credit moves with the seed, in {', '.join(sorted(shares))}."
        )
    return Finding("ok", f"Seeds: no mark moves under seeds {first} to {first + seeds}.")


def _caught_mutants(
    exercise: Exercise, reference: ProgramOutcome, reasons: dict[Name, str], min_caught: Decimal, jobs: int
) -> Iterator[Finding]:
    file, solution = exercise.assignment.file, exercise.loaded.solution.sources[0]
    mutants = exercise.language.mutants(
        solution.text, blank_lines_count=exercise.settings.wording == "strict"
    )
    variants = [Variant(mutant.source, tuple(reference.passed)) for mutant in mutants]
    judged = dict(zip(mutants, judge_variants(exercise, variants, jobs), strict=True))
    broken = [(mutant, outcome.mistake) for mutant, outcome in judged.items() if outcome.mistake]
    alive = [mutant for mutant, outcome in judged.items() if outcome.passed == reference.passed]
    unexplained = [mutant for mutant in alive if name_of(mutant) not in reasons]
    free = [
        m
        for m in unexplained
        if m.is_error_message or (m.is_wording and judged[m].printed != reference.printed)
    ]
    off = _caught_with_all_on(exercise, [mutant for mutant in unexplained if mutant not in free], jobs)
    survivors = [mutant for mutant in unexplained if mutant not in free and mutant not in off]
    caught, aside = len(mutants) - len(alive) - len(broken), len(alive) - len(survivors)
    counted = len(mutants) - aside
    if counted:
        summary = (
            f"Mutants: {caught} caught, {len(survivors)} survived, {aside} set aside. Caught: "
            f"{_percent(caught, len(mutants))} of all {len(mutants)}, "
            f"{_percent(caught, counted)} of the {counted} not set aside ({min_caught}% needed)."
        )
        details = [line for m in survivors for line in (*_diff(file, m), f"  {entry_for(m)}")]
        advice = f"Add a case that catches each, or put its entry in {SET_ASIDE} with a reason."
        enough = caught * 100 >= min_caught * counted
        yield Finding("ok" if enough else "FAILED", summary, details, advice if details else "")
    else:
        yield Finding("note", f"Mutants: {file} has none to catch ({aside} set aside).")
    if free:
        yield Finding("ok", f"Mutants: of those set aside, {len(free)} change only wording that is free.")
    if off:
        yield Finding(
            "ok", f"Mutants: of those set aside, {len(off)} are caught only by what is switched off."
        )
    if broken:
        details = [line for mutant, mistake in broken for line in (*_diff(file, mutant), f"  {mistake}")]
        summary = f"Mutants: {len(broken)} showed a mistake in the assignment; a student would get no mark."
        yield Finding("BROKEN", summary, details)
    if stale := _stale(reasons, mutants, alive):
        yield Finding("note", f"Stale entries in {SET_ASIDE}:", stale)


def _caught_with_all_on(exercise: Exercise, mutants: list[Mutant], jobs: int) -> list[Mutant]:
    """The mutants that change only something that the course has chosen not to score."""
    settings = exercise.settings
    if not mutants or not (settings.off or settings.free_messages):
        return []
    whole = Exercise(replace(settings, off=(), free_messages=()), id=exercise.id)
    with whole.judge:
        passed = judge_reference(whole).passed
        outcomes = judge_variants(whole, [Variant(mutant.source, tuple(passed)) for mutant in mutants], jobs)
    caught = []
    for mutant, outcome in zip(mutants, outcomes, strict=True):
        if outcome.passed != passed and not outcome.mistake:
            caught.append(mutant)
    return caught


def _stale(reasons: dict[Name, str], mutants: list[Mutant], alive: list[Mutant]) -> list[str]:
    made, needed = set(map(name_of, mutants)), set(map(name_of, alive))
    lines = []
    for original, mutated in (name for name in reasons if name not in needed):
        why = "It no longer survives:" if (original, mutated) in made else "There is no such mutant:"
        lines += [why, f"  - {original}", f"  + {mutated}"]
    return lines


def _diff(file: str, mutant: Mutant) -> tuple[str, ...]:
    return f"{file}:{mutant.line}", f"  - {mutant.original}", f"  + {mutant.mutated}"


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that a share under the bar never reads as the bar."""
    return f"{part * 1000 // whole / 10:.1f}%"
