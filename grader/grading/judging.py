"""A worker's job: one attempt's files to their verdicts. It knows nothing of marks, pages or the store's tables."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader.core.digests import checksum
from grader.core.errors import RunnerError
from grader.core.results import Answer, Answers, Verdict, Work
from grader.grading.cache import Cache, is_lasting
from grader.grading.fingerprints import states_of
from grader.grading.matching import answers_of
from grader.grading.problem_set import ProblemSet
from grader.intake import Reader
from grader.intake.saving import SavedHandin
from grader.store.encoding import from_json, packed, to_json, unpacked


@dataclass(frozen=True)
class Task:
    work: Work
    files: SavedHandin
    chosen: Mapping[str, str]  # by exercise: the student's files that the teacher chose
    repairs: Mapping[str, Path]  # and the teacher's own
    earlier: Sequence[bytes]  # the `whole` of earlier results, whose runs may serve again
    is_resubmission: bool = False


@dataclass(frozen=True)
class Judged:
    brief: bytes  # see `brief_answers`
    whole: bytes  # see `whole_answers`
    has_run: bool = False
    read: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by exercise: what its checks read


class Brief(NamedTuple):
    answers: Answers  # without dialogues
    checksum: str  # of the whole ones
    is_final: bool  # another try would give the same


def judge_submission(problem_set: ProblemSet, keys: Mapping[str, str], task: Task) -> Judged:
    """Returns the verdicts on each exercise, or the error that kept the grader from giving any."""
    cache = Cache(keys, {key: found for whole in task.earlier for key, found in _outcomes_in(whole).items()})
    try:
        handin, chosen = task.files.as_handin(task.work), task.chosen
        if task.is_resubmission:  # in a first attempt, a file that is not there is the teacher's slip
            names = Reader(handin, problem_set.wanted).names
            chosen = {id: name for id, name in chosen.items() if posixpath.normpath(name) in names}
        answers = answers_of(problem_set, handin, chosen, task.repairs, cache)
        answers = replace(answers, not_found=tuple(id for id in task.chosen if id not in chosen))
    except OSError as error:
        answers = Answers(error=f"its files could not be read: {error}")
    except RunnerError as error:
        answers = Answers(error=str(error))
    read = {id: states_of(exercise.read_by_checks) for id, exercise in problem_set.exercises.items()}
    return replace(as_judged(answers, cache), has_run=cache.has_run, read=read)


def as_judged(answers: Answers, cache: Cache) -> Judged:
    """Returns the answers in the two forms in which they are stored."""
    keys = {id: cache.key_of(id, answer.submission) for id, answer in answers.by_exercise.items()}
    fits = {key: outcome for key, outcome in cache.outcomes.items() if key.startswith("fit")}
    whole = packed({"answers": answers, "keys": keys, "fits": fits})
    rest, verdicts = {}, {}
    for id, answer in answers.by_exercise.items():
        rest[id] = Answer(replace(answer.submission, data=()), replace(answer.judgement, verdicts=()))
        verdicts[id] = [to_json(_without_output(verdict)) for verdict in answer.judgement.verdicts]
    is_final = not answers.error and all(is_lasting(answer.judgement) for answer in rest.values())
    return Judged(packed([replace(answers, by_exercise=rest), verdicts, checksum(whole), is_final]), whole)


def brief_answers(brief: bytes) -> Brief | None:
    """Returns None if it is damaged."""
    stored = unpacked(brief)
    if not stored:
        return None
    answers, verdicts, whole, is_final = stored
    for id, answer in answers.by_exercise.items():
        judgement = replace(answer.judgement, verdicts=tuple(map(_verdict_in, verdicts[id])))
        answers.by_exercise[id] = Answer(answer.submission, judgement)
    return Brief(answers, whole, is_final)


_verdict_in = lru_cache(maxsize=10_000)(from_json)  # most of a class's verdicts are the same few


def whole_answers(whole: bytes) -> Answers | None:
    stored = unpacked(whole)
    return stored["answers"] if stored else None


def _outcomes_in(whole: bytes) -> dict[str, object]:
    stored = unpacked(whole)
    if not stored:
        return {}
    judged = stored["answers"].by_exercise.items()
    return {**stored["fits"], **{stored["keys"][id]: answer.judgement for id, answer in judged}}


def _without_output(verdict: Verdict) -> Verdict:
    brief = []
    for shown in () if verdict.status == "passed" else verdict.evidence:
        typed = tuple(event for event in shown.transcript if event.kind == "typed")
        brief.append(replace(shown, transcript=typed, trace_table=()))
    return replace(verdict, evidence=tuple(brief))
