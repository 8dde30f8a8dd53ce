"""Finds cases that a check lacks: variations on which a few of the programs that passed differ from the solution."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from grader.checks.assignment.added_cases import DISMISSED
from grader.checks.assignment.varied import Varied
from grader.checks.engine.newer_python import was_judged_on_newest
from grader.core.digests import digest
from grader.core.results import MissingCase, prefix_of
from grader.grading.case_trials import Trial, as_tried, candidates, run_trial
from grader.grading.gradebook import Gradebook
from grader.grading.pool import run_all
from grader.grading.problem_set import Exercise
from grader.grading.settling_cases import MISSING_CASES
from grader.store import StoredJudgement
from grader.store.encoding import packed, unpacked

MOST_A_CHECK = 5
_FEWEST_PROGRAMS = 2  # one that differs, and one that agrees

Work = tuple[str, str]  # an exercise, and the name of one student's or team's work on it
Results = dict[str, dict[str, Any]]  # what a `Trial` found of one piece of work, by check


@dataclass
class _Passers:
    """Those who passed one check."""

    exercise: Exercise
    check: str
    works: list[str] = field(default_factory=list)
    unsuspected: set[str] = field(default_factory=set)  # they passed every check of the same function too

    @property
    def subject(self) -> object:
        return self.exercise.loaded.checks[self.check].subject


def find_missing_cases(gradebook: Gradebook, jobs: int) -> None:
    """Stores the cases to offer. Only programs that are new since the last run are tried."""
    if gradebook.options.missing_cases is False:
        return
    search = _Search(gradebook, jobs)
    stored = gradebook.store.judgement(MISSING_CASES)
    if not stored or stored.key != search.key or unpacked(stored.brief) is None:
        offers = search.offers()
        judgement = StoredJudgement(search.key, packed(offers), packed(search.results))
        gradebook.store.save_judgement(MISSING_CASES, judgement)


def chosen(differing: Mapping[Varied, set[str]], dismissed: Sequence[set[str]]) -> list[Varied]:
    """Returns the few cases that between them tell most programs apart, each in the least strange way.

    A case that tells the same ones apart as a dismissed one is taken to be dismissed too.
    """
    named: dict[str, float] = defaultdict(float)

    def gain(case: Varied) -> tuple[float, int]:
        worth = 1 / (1 + case.strangeness)
        return round(sum(max(worth - named[work], 0) for work in differing[case]), 6), -len(case.text)

    cases: list[Varied] = []
    waiting = [case for case, works in differing.items() if works not in dismissed]
    while waiting and len(cases) < MOST_A_CHECK and gain(best := max(waiting, key=gain))[0]:
        cases.append(best)
        for work in differing[best]:
            named[work] = max(named[work], 1 / (1 + best.strangeness))
    return sorted(cases, key=lambda case: case.strangeness)


class _Search:
    def __init__(self, gradebook: Gradebook, jobs: int) -> None:
        self._gradebook, self._jobs = gradebook, jobs
        self._students: dict[str, list[str]] = defaultdict(list)  # by the name of their work
        for id in gradebook.class_list.by_id:
            subject = gradebook.subject(id)
            if checksum := gradebook.verdicts.checksum(subject):
                self._students[digest(subject.name, gradebook.fingerprints.keys, checksum)].append(id)
        settled = [exercise.loaded.settled for exercise in gradebook.problem_set.exercises.values()]
        self.key = digest(dict(self._students), settled, [line.id for line in self._scored()])
        self.results: dict[str, Results] = {}  # by the kind of trial, the exercise and the work
        self._earlier: dict[str, Results] = {}

    def offers(self) -> list[MissingCase]:
        stored = self._gradebook.store.judgement(MISSING_CASES, is_whole=True)
        self._earlier = (stored and unpacked(stored.whole)) or {}
        checks = [passers for passers in self._passers() if passers.unsuspected]
        cases = [candidates(passers.exercise, passers.check) for passers in checks]
        tried = [dict.fromkeys(sorted(p.unsuspected), own) for p, own in zip(checks, cases, strict=True)]
        self._try("differ", checks, tried)
        suspects = [self._suspects(passers, own) for passers, own in zip(checks, cases, strict=True)]
        self._try("fail", checks, suspects)
        return [offer for pair in zip(checks, suspects, cases, strict=True) for offer in self._offers(*pair)]

    def _scored(self) -> list[Any]:
        return [criterion for criterion in self._gradebook.problem_set.rubric if criterion.points]

    def _passers(self) -> list[_Passers]:
        found: dict[tuple[str, str], _Passers] = {}
        for criterion in self._scored():
            exercise = self._gradebook.problem_set.exercises[criterion.section]
            check = criterion.id.removeprefix(prefix_of(exercise.id))
            if exercise.loaded.checks[check].comparer:
                found[exercise.id, check] = _Passers(exercise, check)
        for work, students in self._students.items():
            for id, answer in self._gradebook.record(students[0]).answers.by_exercise.items():
                verdicts = [verdict for verdict in answer.judgement.verdicts if (id, verdict.id) in found]
                lost = {found[id, one.id].subject for one in verdicts if one.status != "passed"}
                for passers in [found[id, one.id] for one in verdicts if one.status == "passed"]:
                    passers.works.append(work)
                    passers.unsuspected.update([] if passers.subject in lost else [work])
        return [passers for passers in found.values() if len(passers.works) >= _FEWEST_PROGRAMS]

    def _try(
        self, kind: str, checks: list[_Passers], cases: Sequence[Mapping[str, Sequence[Varied]]]
    ) -> None:
        """Adds to `results` what each piece of work does with its cases of each check."""
        waiting: dict[Work, dict[str, list[str]]] = defaultdict(dict)
        for passers, by_work in zip(checks, cases, strict=True):
            for work, own in by_work.items():
                name, texts = f"{kind} {passers.exercise.id} {work}", [case.text for case in own]
                key = digest(passers.check, texts)
                known = self._earlier.get(name, {}).get(passers.check)
                if known and known["key"] == key:
                    self.results.setdefault(name, {})[passers.check] = known
                elif texts:
                    waiting[passers.exercise.id, work][passers.check] = texts

        def trial(of: Work) -> Trial:
            answer = self._gradebook.whole_record(self._students[of[1]][0]).answers.by_exercise[of[0]]
            on_newest = was_judged_on_newest(answer.judgement)
            return Trial(of[0], answer.submission, waiting[of], kind == "differ", on_newest)

        problem_set = self._gradebook.problem_set
        problem_set.rest()  # each worker starts a fork server of its own
        for (id, work), found in run_all(partial(run_trial, problem_set), list(waiting), self._jobs, trial):
            for check, failed in (found or {}).items():
                known = {"key": digest(check, waiting[id, work][check]), "failed": failed}
                self.results.setdefault(f"{kind} {id} {work}", {})[check] = known

    def _failed(self, kind: str, passers: _Passers, work: str) -> dict[str, str]:
        """Returns what the program gives in each case that it failed."""
        known = self.results.get(f"{kind} {passers.exercise.id} {work}", {}).get(passers.check)
        return known["failed"] if known else {}

    def _suspects(self, passers: _Passers, cases: Sequence[Varied]) -> dict[str, list[Varied]]:
        """Returns, for each piece of work, the cases to offer that it may fail."""
        differing: dict[str, set[str]] = defaultdict(set)
        for work in passers.unsuspected:
            for text in self._failed("differ", passers, work):
                differing[text].add(work)
        settled = [case for case in passers.exercise.loaded.settled if case.check == passers.check]
        dismissed = [differing[case.text] for case in settled if case.section == DISMISSED]
        few = [case for case in cases if _are_few(differing[case.text], passers.works)]
        suspects: dict[str, list[Varied]] = defaultdict(list)
        for case in chosen({case: differing[case.text] for case in few}, dismissed):
            for work in passers.works:
                if work in differing[case.text] or work not in passers.unsuspected:
                    suspects[work].append(case)
        return suspects

    def _offers(
        self, passers: _Passers, suspects: Mapping[str, Sequence[Varied]], cases: Sequence[Varied]
    ) -> list[MissingCase]:
        offers, passed = [], sum(len(self._students[work]) for work in passers.works)
        for case in [case for case in cases if any(case in own for own in suspects.values())]:
            failed = {work: self._failed("fail", passers, work) for work in passers.works}
            works = [work for work in passers.works if case.text in failed[work]]
            if passers.unsuspected.intersection(works) and _are_few(works, passers.works):
                results = {id: failed[work][case.text] for work in works for id in self._students[work]}
                shown, expected = as_tried(passers.exercise, passers.check, case.text)
                check = prefix_of(passers.exercise.id) + passers.check
                offers.append(
                    MissingCase(
                        check, case.text, shown, expected, tuple(results), tuple(results.values()), passed
                    )
                )
        return offers


def _are_few(differing: Collection[str], works: Collection[str]) -> bool:
    """Returns whether most agree with the solution, which counts as one of them."""
    return 2 * len(differing) <= len(works)
