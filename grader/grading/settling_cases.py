"""Adds a missing case to its assignment, dismisses it, or takes either back."""

from __future__ import annotations

from pathlib import Path

from grader.checks.assignment.added_cases import ADDED, DISMISSED, SettledCase, with_entries
from grader.core.errors import InputError, explain
from grader.core.files import from_here, write_whole
from grader.core.results import prefix_of
from grader.core.results.missing import code_of
from grader.core.texts import OwnCatalogue, Text
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.grading.options import Options
from grader.grading.problem_set import ProblemSet
from grader.store import Store
from grader.store.encoding import unpacked

say = OwnCatalogue("findings")

MISSING_CASES = "/missing"  # the subject under which the offered ones are cached


def settled_by_code(problem_set: ProblemSet) -> dict[str, tuple[str, SettledCase]]:
    """Returns each added or dismissed case, with the id of its exercise."""
    settled = {}
    for id, exercise in problem_set.exercises.items():
        for case in exercise.loaded.settled:
            settled[code_of(prefix_of(id) + case.check, case.text)] = id, case
    return settled


def with_cases_settled(
    problem_set: ProblemSet, store: Store, options: Options, remarks: list[Text]
) -> ProblemSet:
    """Returns the assignment as it is after the options' cases are settled, and adds what was done to `remarks`."""
    wishes: dict[str, str] = dict.fromkeys(options.take_back_case, "")
    wishes |= dict.fromkeys(options.dismiss_case, DISMISSED) | dict.fromkeys(options.add_case, ADDED)
    if not wishes:
        return problem_set
    settled = settled_by_code(problem_set)
    known = _offered_by_code(problem_set, store) | settled
    if unknown := [code for code in wishes if code not in known]:
        raise InputError(explain("cases.gone", code=unknown[0]))
    for code, section in wishes.items():
        id, case = known[code]
        file = problem_set.exercises[id].loaded.cases_file
        if section != case.section:
            _rewrite(file, case, SettledCase(section, case.check, case.text))
        slots = {"check": prefix_of(id) + case.check, "case": case.text, "file": from_here(file)}
        remarks.append(say(f"case.{section or 'taken-back'}", **slots))
    return ProblemSet(problem_set.settings)


def _offered_by_code(problem_set: ProblemSet, store: Store) -> dict[str, tuple[str, SettledCase]]:
    stored, offered = store.judgement(MISSING_CASES), {}
    sections = {criterion.id: criterion.section for criterion in problem_set.rubric}
    for case in (stored and unpacked(stored.brief)) or ():
        if (id := sections.get(case.check)) is not None:
            offered[case.code] = id, SettledCase("", case.check.removeprefix(prefix_of(id)), case.text)
    return offered


def _rewrite(file: Path, before: SettledCase, after: SettledCase) -> None:
    """Puts one entry in place of the other, where one with no section is none. The teacher's comments stay."""
    text = with_plain_line_ends(decode(file.read_bytes())[0]) if file.exists() else ""
    if before.section:
        import tomlkit  # slow to import, and seldom needed

        document = tomlkit.parse(text)
        entries = document.setdefault(before.section, [])
        for at in reversed(range(len(entries))):
            if (entries[at]["check"], entries[at]["case"].strip()) == (before.check, before.text):
                del entries[at]
        text = document.as_string()
    write_whole(file, with_entries(text, [after] if after.section else []), is_precious=True)
