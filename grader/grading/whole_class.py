"""From a download to the files to upload. `grade_class` reads from top to bottom, and each step has a module."""

from __future__ import annotations

import os
import secrets
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from grader import lms
from grader.core.errors import InputError
from grader.core.files import from_here, write_whole
from grader.core.results import Answers, Results, RunInfo
from grader.core.texts import LANGUAGES, OwnCatalogue, Text
from grader.core.texts.names import first_free
from grader.grading.cache import Cache
from grader.grading.collecting import collect
from grader.grading.decision_files import record_uses
from grader.grading.fingerprints import Fingerprints, digest, states_of
from grader.grading.gradebook import Gradebook
from grader.grading.judging import as_judged, judge_submission
from grader.grading.options import REMEMBERED, TABLES, Options, Recalled, recall, remember, working_folder
from grader.grading.output import EARLIER, UNFINISHED, OutputFolder, locked_store
from grader.grading.pool import run_all, usable_cores
from grader.grading.problem_set import ProblemSet
from grader.grading.reporting import FEEDBACK, WORKSHEET, class_files, write_reports
from grader.grading.similar_programs import Search
from grader.grading.upgrade import import_earlier_release
from grader.marking.changes import changes, summarise
from grader.marking.mark import EARLIER_MARK, files_digest
from grader.store import Store, StoredJudgement

say = OwnCatalogue("terminal")
T = TypeVar("T")

_COMMIT_SECONDS = 1  # of judging, at most, are done again after a kill


class Listener(Protocol):
    """Whoever started the run."""

    def started(self, run_info: RunInfo, remarks: list[Text], recalled: str) -> None: ...

    def progress(self, items: Iterator[T], count: int) -> Iterable[T]: ...


@dataclass(frozen=True)
class Outcome:
    gradebook: Gradebook  # its store is closed by now
    results: Results
    upload: lms.Upload
    reused: int  # pieces of work that needed no run
    set_aside: list[tuple[str, str]]  # each export that the teacher had edited, and its new name


def grade_class(given: Options, listener: Listener) -> Outcome:
    """Adds the input to the folder's class, marks the whole class and writes its reports."""
    with locked_store(given.output) as store:
        remarks = import_earlier_release(store, given)
        problem_set, recalled = open_assignment(store, given)
        with problem_set:
            options, output = recalled.options, OutputFolder(store)
            jobs = options.jobs or usable_cores()
            if options.require_confinement:
                problem_set.require_protections()
            collect(store, problem_set, options)
            gradebook = Gradebook(store, problem_set, options)
            search = Search(problem_set, options)
            _require_ready(gradebook, output)
            if (store.folder / UNFINISHED).exists():
                remarks.append(say("was-unfinished"))
            listener.started(gradebook.run_info, remarks + recalled.remarks, recalled.flags)
            remember(options, store)
            store.commit()  # from here on, the input is safe

            write_whole(store.folder / UNFINISHED, [say("unfinished").get(code) + "\n" for code in LANGUAGES])
            reused = _judge_all(gradebook, jobs, listener)
            search.refresh(gradebook)
            upload = gradebook.upload()
            store.set_uploads(upload.sent)
            results = replace(gradebook.results(upload), changes=_changes(gradebook))
            write_reports(gradebook, results, upload, output, jobs)
            _record_run(gradebook)
            store.commit()
            (store.folder / UNFINISHED).unlink()
    return Outcome(gradebook, results, upload, reused, output.set_aside)


def open_assignment(store: Store, given: Options) -> tuple[ProblemSet, Recalled]:
    """Returns the assignment and the run's options. The class of another assignment is set aside first."""
    if store.option("seed") is None:
        store.set_option("seed", _new_seed())
    recalled = recall(given, store)
    problem_set = ProblemSet(recalled.options.settings(store.option("seed")))
    if is_another_assignment(store, problem_set):
        before = store.option("assignment")
        folder = (
            _set_aside(store) if given.submissions else ""
        )  # with no input, the same work is to be graded anew
        store.set_option("assignment", None)
        if folder:
            recalled = recall(given, store, set(REMEMBERED) - {"overrides"})
            recalled.remarks.insert(0, say("other-assignment", before=before, folder=folder))
            for name in TABLES:
                store.set_option(name, None)
            store.set_uploads({})
            store.set_option("seed", _new_seed())
            problem_set = ProblemSet(recalled.options.settings(store.option("seed")))
    elif given.fresh and given.submissions and store.enrolments():
        recalled.remarks.insert(0, say("fresh", folder=_set_aside(store)))
    store.set_option("assignment", store.option("assignment") or _signs_of(problem_set)["name"])
    store.set_option("signs", _signs_of(problem_set))
    return problem_set, recalled


def is_another_assignment(store: Store, problem_set: ProblemSet) -> bool:
    """Returns False for the folder's own assignment, even after it was moved or renamed."""
    if not store.option("assignment"):
        return False
    then, now = store.option("signs"), _signs_of(problem_set)
    folder = working_folder(store) / then["path"]
    if then["path"] == now["path"] or folder.resolve() == Path(now["path"]).resolve():
        return False
    is_gone = not then["path"] or not folder.is_dir()
    return sum([is_gone, then["name"] == now["name"], then["content"] == now["content"]]) < 2


def _new_seed() -> int:
    return 10**11 + secrets.randbelow(9 * 10**11)


def _signs_of(problem_set: ProblemSet) -> dict[str, str]:
    """Returns what an assignment is known by."""
    path = problem_set.settings.assignment
    files = [sorted(states_of(exercise.read_to_load).values()) for exercise in problem_set.exercises.values()]
    return {
        "name": os.path.basename(os.path.abspath(path)),
        "path": from_here(path),
        "content": digest(files),
    }


def _set_aside(store: Store) -> str:
    """Empties the class, and returns the folder that has a copy of the store as it was."""
    earlier = store.folder / EARLIER
    folder = earlier / first_free(
        store.option("assignment"), lambda name: os.path.lexists(earlier / name), "-{}"
    )
    store.copy_to(folder)
    store.forget_class()
    for name in ("last_run", "first_seen"):
        store.set_option(name, {})
    return str(folder)


def _require_ready(gradebook: Gradebook, output: OutputFolder) -> None:
    """Raises InputError for whatever should stop the run before it has changed anything."""
    options = gradebook.options
    if not gradebook.class_list.by_id:
        raise InputError(
            f"'{options.output}' has no class yet: give the submissions, as in grader grade PATH."
        )
    inputs = [
        path for path in (options.submissions, options.worksheet, options.roster, *gradebook.files) if path
    ]
    output.require_ours([*class_files(), *([WORKSHEET, FEEDBACK] if gradebook.sheet else [])], inputs)


def _judge_all(gradebook: Gradebook, jobs: int, listener: Listener) -> int:
    """Judges the work that has no verdicts yet. Returns how many pieces of work needed no run."""
    store, problem_set, fingerprints = gradebook.store, gradebook.problem_set, gradebook.fingerprints
    waiting = gradebook.unjudged(with_retries=True)
    subjects = {gradebook.subject(id) for id in gradebook.class_list.by_id if gradebook.key(id)}
    if waiting:
        problem_set.try_references()  # forked workers inherit the reference's runs
    problem_set.rest()  # each worker starts a fork server of its own
    judge, committed, ran = partial(judge_submission, problem_set, fingerprints.keys), time.monotonic(), 0
    for id, judged in listener.progress(run_all(judge, waiting, jobs, gradebook.task), len(waiting)):
        judged = judged or as_judged(Answers(error="the worker process died twice while grading it"), Cache())
        store.save_judgement(
            gradebook.subject(id), StoredJudgement(gradebook.key(id), judged.brief, judged.whole)
        )
        gradebook.forget_judgement(id)
        fingerprints.add_read(judged.read)
        ran += judged.has_run or not gradebook.record(id).answers.sources
        if time.monotonic() - committed > _COMMIT_SECONDS:
            _commit_judgements(store, fingerprints)
            committed = time.monotonic()
    _commit_judgements(store, fingerprints)
    return len(subjects) - ran


def _commit_judgements(store: Store, fingerprints: Fingerprints) -> None:
    store.set_option("read", fingerprints.read)
    store.commit()


def _causes(gradebook: Gradebook) -> dict[str, str]:
    rubric = gradebook.run_info.rubric
    weights = [(criterion.id, criterion.points) for criterion in rubric.criteria]
    return gradebook.fingerprints.causes | {
        "weights": digest(weights, rubric.max_score, rubric.round_to, rubric.rounding)
    }


def _changes(gradebook: Gradebook) -> tuple[tuple[str, Text], ...]:
    """Returns whose mark differs from the last run's, and why."""
    last = gradebook.store.option("last_run", {})
    differing = [
        name for name, value in _causes(gradebook).items() if last.get("causes", {}).get(name, value) != value
    ]
    return tuple(changes(list(gradebook.marks().values()), last.get("marks", {}), differing))


def _record_run(gradebook: Gradebook) -> None:
    """Keeps what the next run compares with: the marks, and what each typed decision was first applied to."""
    store, decisions = gradebook.store, gradebook.decisions
    before, summaries, first_seen = store.option("last_run", {}).get("marks", {}), {}, {}
    for id, mark in gradebook.marks().items():
        summaries[id] = before[id] if EARLIER_MARK in mark.review and id in before else summarise(mark)
        for override in decisions.of(id):
            key = f"{id}:{override.key}"
            if key in decisions.first_seen or not (override.submission or EARLIER_MARK in mark.review):
                first_seen[key] = decisions.first_seen.get(key, files_digest(mark))
    store.set_option("last_run", {"causes": _causes(gradebook), "marks": summaries})
    store.set_option("first_seen", first_seen)
    record_uses(gradebook.files, decisions)
