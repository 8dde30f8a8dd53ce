"""Gathers what the search for similar programs needs: the class's programs, what was given, and other sources."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from grader.core.digests import digest
from grader.core.errors import InputError, explain, os_reason
from grader.core.results import Answer, Compared, Copies, Enrolment, Group, SourceFile, prefix_of
from grader.core.texts import LANGUAGES, Text
from grader.core.texts.names import first_few, folded
from grader.grading.fingerprints import code_fingerprint
from grader.grading.gradebook import Gradebook
from grader.grading.options import Options
from grader.grading.problem_set import ProblemSet
from grader.grading.statement import text_in
from grader.grading.stored_class import COPIES
from grader.intake import Reader, find_handins, single_handin
from grader.similarity.groups import find_copies
from grader.similarity.traits import Given
from grader.store import StoredJudgement
from grader.store.encoding import packed, unpacked

_NAMES_SHOWN = 4


class SimilaritySearch:
    """It reads its files when it is made, so that a wrong path stops a run before any grading."""

    def __init__(self, problem_set: ProblemSet, options: Options) -> None:
        self._problem_set, self._is_on = problem_set, options.copies is not False
        self._starters: list[str] = []
        self._elsewhere: list[Compared] = []
        for path in options.starter if self._is_on else ():
            self._starters += [program.text for program in self._read(path, "starter", options.output)]
        for path in options.compare_with if self._is_on else ():
            self._elsewhere += self._read(path, "compare-with", options.output)

    def refresh(self, gradebook: Gradebook) -> None:
        """Stores the groups of similar programs, unless those in the store were found among the same ones."""
        if not self._is_on:
            return
        programs = _programs_by_exercise(gradebook)
        given = {id: self._given(id) for id in programs}
        others = [(one.name, one.text) for one in self._elsewhere]
        hashes = [[file.sha256 for one in own for file in one.files] for own in programs.values()]
        key = digest(programs, hashes, given, others, code_fingerprint("similarity", "languages"))
        stored = gradebook.store.judgement(COPIES)
        if stored and stored.key == key and unpacked(stored.brief):
            return
        groups, too_short = list[Group](), list[str]()
        for id, students in programs.items():
            language = self._problem_set.exercises[id].language
            elsewhere = [one for one in self._elsewhere if one.files[0].language == language.key]
            found = find_copies(id, students, Given(*given[id], language), elsewhere)
            groups += found.groups
            too_short += found.too_short
        copies = Copies(tuple(sorted(groups, key=lambda group: -group.strength)), tuple(too_short))
        gradebook.store.save_judgement(COPIES, StoredJudgement(key, packed(copies)))

    def _read(self, path: Path, flag: str, skip: Path) -> list[Compared]:
        try:
            found = list(self._programs_in(path, skip))
        except (InputError, OSError) as error:
            reason = error.text if isinstance(error, InputError) else os_reason(error)
            text = explain("similar.unreadable", path=path, reason=reason)
            raise InputError(text, in_terminal=f"--{flag} {path}: {error}") from None
        if not found:
            raise InputError(
                explain("similar.no-program", path=path),
                in_terminal=f"--{flag} {path}: there is no program in it.",
            )
        return found

    def _programs_in(self, path: Path, skip: Path) -> Iterator[Compared]:
        wanted = replace(self._problem_set.wanted, is_list=True)
        for handin in find_handins(path, wanted, skip).handins:
            for file, text in Reader(handin, wanted).programs.items():
                sha256 = hashlib.sha256(text.encode(errors="replace")).hexdigest()
                steps = dict.fromkeys(
                    [path.name, handin.id, file] if handin.entry is None else [path.name, file]
                )
                yield Compared(
                    "/".join(steps),
                    (),
                    (SourceFile(file, text, sha256, language=wanted.language_for(file).key),),
                )

    def _given(self, id: str) -> tuple[str, list[str], str, tuple[str, ...]]:
        """Returns the text that students were given, the code, the solution, and the functions asked for."""
        loaded = self._problem_set.exercises[id].loaded
        folders = (self._problem_set.listed.folder, loaded.folder)
        statements = {text_in(folder, language) or "" for folder in folders for language in LANGUAGES}
        is_module = loaded.assignment._language.module_name.search
        modules = [content.decode(errors="replace") for name, content in loaded.data if is_module(name)]
        starters, wanted = list(self._starters), replace(self._problem_set.wanted, is_list=True)
        for name in loaded.assignment.starter:  # read as a student's file is, since it may be a notebook
            starters += Reader(single_handin(loaded.folder / name, wanted), wanted).programs.values()
        solution = "\n".join(source.text for source in loaded.solution.sources)
        return "\n".join(sorted(statements)), [*starters, *modules], solution, loaded.assignment.functions


def _programs_by_exercise(gradebook: Gradebook) -> dict[str, list[Compared]]:
    """Returns one program for each piece of work, however many share it."""
    teams: dict[str, list[Enrolment]] = defaultdict(list)
    for id, enrolment in gradebook.class_list.by_id.items():
        teams[gradebook.subject(id).name].append(enrolment)
    titles = {criterion.id: criterion.title for criterion in gradebook.run_info.rubric.criteria}
    programs: dict[str, list[Compared]] = {id: [] for id in gradebook.problem_set.exercises}
    for team in teams.values():
        name = first_few([member.name for member in team], _NAMES_SHOWN)
        ids, label = (
            tuple(member.id for member in team),
            folded(team[0].person.team if team[0].person else ""),
        )
        for id, answer in gradebook.record(team[0].id).answers.by_exercise.items():
            if files := (
                answer.submission.original or answer.submission
            ).sources:  # a repair is the teacher's
                programs[id].append(Compared(name, ids, files, label, _bugs(id, answer, titles)))
    return programs


def _bugs(exercise: str, answer: Answer, titles: Mapping[str, Text]) -> tuple[tuple[str, Text], ...]:
    """Returns each wrong result, with the title of its check."""
    bugs = []
    for verdict in answer.judgement.verdicts:
        id = prefix_of(exercise) + verdict.id
        if verdict.status == "failed" and id in titles and verdict.evidence and verdict.evidence[0].actual:
            bugs.append((ascii((id, verdict.evidence[0].command, verdict.evidence[0].actual)), titles[id]))
    return tuple(bugs)
