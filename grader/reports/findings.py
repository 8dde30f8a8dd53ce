"""What the class showed about the checks, for the teacher to settle: missing cases, and answers in other words."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.core.results import Criterion, Mark, MissingCase, Results
from grader.core.results.missing import code_of
from grader.core.texts import OwnCatalogue
from grader.core.texts.names import first_few
from grader.reports.replay_command import command_line
from grader.reports.visible import visible

say = OwnCatalogue("findings")

_SHOWN = 10  # of each kind, in a terminal
_SHOWN_NAMES = 8


@dataclass(frozen=True)
class Wording:
    criterion: Criterion
    pairs: tuple[tuple[str, str], ...]  # what the solution prints, and what these programs do there
    students: list[str]

    @property
    def code(self) -> str:
        return code_of(self.criterion.id, self.pairs)


def unsettled_wordings(marks: Sequence[Mark]) -> list[Wording]:
    """Returns the wordings that nobody has decided on, the commonest first."""
    found: dict[object, Wording] = {}
    for mark in marks:
        for check in mark.checks:
            if pairs := check.verdict.other_words:
                wording = found.setdefault((check.criterion.id, pairs), Wording(check.criterion, pairs, []))
                wording.students.append(mark.id)
    return sorted(found.values(), key=lambda wording: -len(wording.students))


def wording_entry(wording: Wording, language: str) -> str:
    """Returns the entry of an overrides file that accepts it."""
    fields = {"check": wording.criterion.id, "words": wording.code, "status": "passed"}
    fields["reason"] = say("wording.reason").get(language)
    # JSON's strings are TOML's too, and kits have no library that writes TOML.
    return "[[wording]]" + "".join(
        f"\n{key} = {json.dumps(text, ensure_ascii=False)}" for key, text in fields.items()
    )


def case_command(case: MissingCase, flag: str, output: str) -> str:
    return command_line("grader", "grade", *([] if output == "report" else ["-o", output]), flag, case.code)


def findings_lines(results: Results) -> Iterator[str]:
    """Yields them for a terminal. Lines are not wrapped, since some are there to be pasted."""
    language, names = results.run_info.language, {mark.id: mark.name for mark in results.marks}

    def told(key: str, **slots: object) -> str:
        return say(key, **slots).get(language)

    def named(ids: Sequence[str]) -> str:
        return first_few([names[id] for id in ids], _SHOWN_NAMES)

    lines = []
    if cases := results.missing_cases:
        lines += ["", f"{told('cases.title')} ({len(cases)}). {told('cases.hint')}"]
    for case in cases[:_SHOWN]:
        first, *rest = case.shown.split("\n")
        lines += ["", f"  {case.check}: {first}", *(f"    {line}" for line in rest)]
        lines.append(f"    {told('solution')}: {case.expected}")
        lines.append(
            f"    {told('case.fail', count=len(case.students), total=case.passed)}: {named(case.students)}"
        )
        lines.append(f"    {names[case.students[0]]}: {case.results[0]}")
        lines.append(f"    {told('case.add')}: {case_command(case, '--add-case', results.folder)}")
    lines += ["", told("cases.dismissing")] if cases else []
    if wordings := unsettled_wordings(results.marks):
        lines += [
            "",
            f"{told('wordings.title')} ({len(wordings)}). {told('wordings.hint')} {told('wording.paste')}",
        ]
    for wording in wordings[:_SHOWN]:
        lines += ["", f"  {wording.criterion.id}: {named(wording.students)}"]
        lines += [f"    {ours} → {theirs}" for ours, theirs in wording.pairs]
        lines += [f"      {line}" for line in wording_entry(wording, language).split("\n")]
    lines += ["", told("more")] if cases[_SHOWN:] or wordings[_SHOWN:] else []
    for line in [*lines, ""] if lines else ():
        yield visible(line).replace("\n", "↵")
