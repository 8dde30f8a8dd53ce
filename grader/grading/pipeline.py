"""From a download to the files to upload. `grade_class` reads from top to bottom, and each step has a module."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

from grader import lms
from grader.core.digests import digest
from grader.core.errors import InputError, explain
from grader.core.files import write_whole
from grader.core.results import Answers, Results, RunInfo
from grader.core.texts import LANGUAGES, OwnCatalogue, Text
from grader.grading.cache import Cache
from grader.grading.class_summary import keep_summary
from grader.grading.collecting import collect
from grader.grading.decision_files import record_uses
from grader.grading.fallen import falls_in, keep_higher, note_what_was_earned
from grader.grading.fingerprints import Fingerprints
from grader.grading.gradebook import Gradebook
from grader.grading.identity import open_assignment
from grader.grading.inputs import take_back_last_input
from grader.grading.judging import as_judged, judge_submission
from grader.grading.missing_cases import find_missing_cases
from grader.grading.options import Options, remember
from grader.grading.output import UNFINISHED, OutputFolder, locked_store
from grader.grading.pool import run_all, usable_cores
from grader.grading.reporting import FEEDBACK, WORKSHEET, class_files, write_reports
from grader.grading.settling_cases import with_cases_settled
from grader.grading.similar_programs import SimilaritySearch
from grader.grading.upgrade import import_earlier_release
from grader.marking.changes import changes, summarise
from grader.marking.mark import EARLIER_MARK
from grader.marking.staleness import files_digest
from grader.store import Store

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
        problem_set = with_cases_settled(problem_set, store, given, remarks)
        with problem_set:
            options, output = recalled.options, OutputFolder(store)
            jobs = options.jobs or usable_cores()
            if options.require_confinement:
                problem_set.require_protections()
            if options.take_back:
                source, count = take_back_last_input(store)
                remarks.append(say("taken-back", source=source or say("dropped"), count=count))
            remarks += collect(store, problem_set, options)
            gradebook = Gradebook(store, problem_set, options)
            search = SimilaritySearch(problem_set, options)
            _require_ready(gradebook, output)
            if (store.folder / UNFINISHED).exists():
                remarks.append(say("was-unfinished"))
            listener.started(gradebook.run_info, remarks + recalled.remarks, recalled.flags)
            remember(options, store)
            store.commit()  # from here on, the input is safe

            write_whole(store.folder / UNFINISHED, [say("unfinished").get(code) + "\n" for code in LANGUAGES])
            reused = _judge_all(gradebook, jobs, listener)
            search.refresh(gradebook)
            find_missing_cases(gradebook, jobs)
            note_what_was_earned(gradebook, bool(_causes_that_differ(gradebook)))
            if options.keep_higher and keep_higher(gradebook):
                gradebook = Gradebook(store, problem_set, options)
            upload = gradebook.plan_upload()
            store.set_uploads(upload.sent)
            results = replace(
                gradebook.results(upload), changes=_changes(gradebook), falls=falls_in(gradebook)
            )
            write_reports(gradebook, results, upload, output, jobs)
            _record_run(gradebook)
            keep_summary(gradebook, upload, gradebook.fingerprints.keys, gradebook.inputs)
            store.commit()
            (store.folder / UNFINISHED).unlink()
    return Outcome(gradebook, results, upload, reused, output.set_aside)


def _require_ready(gradebook: Gradebook, output: OutputFolder) -> None:
    """Raises InputError for whatever should stop the run before it has changed anything."""
    options = gradebook.options
    if not gradebook.class_list.by_id:
        raise InputError(
            explain("folder.no-class", output=options.output),
            in_terminal=f"'{options.output}' has no class yet: give the submissions, as in grader grade PATH.",
        )
    inputs = [
        path for path in (options.submissions, options.worksheet, options.roster, *gradebook.files) if path
    ]
    output.require_ours(
        [*class_files(), *([WORKSHEET, FEEDBACK] if gradebook.sheet and not gradebook.sheet.address else [])],
        inputs,
    )


def _judge_all(gradebook: Gradebook, jobs: int, listener: Listener) -> int:
    """Judges the work that has no verdicts yet. Returns how many pieces of work needed no run."""
    store, problem_set, fingerprints = gradebook.store, gradebook.problem_set, gradebook.fingerprints
    verdicts, judge = gradebook.verdicts, partial(judge_submission, problem_set, fingerprints.keys)
    waiting, ran = gradebook.unjudged(with_retries=True), set()
    for _ in range(2):  # which attempt a typed repair is for is known once the others are judged
        if waiting:
            problem_set.try_references()  # forked workers inherit the reference's runs
        problem_set.rest()  # each worker starts a fork server of its own
        committed, done = time.monotonic(), run_all(judge, waiting, jobs, verdicts.task)
        for subject, judged in listener.progress(done, len(waiting)) if waiting else ():
            judged = judged or as_judged(
                Answers(error="the worker process died twice while grading it"), Cache()
            )
            verdicts.save(subject, judged.brief, judged.whole)
            fingerprints.add_read(judged.read)
            if judged.has_run or not verdicts.answers(subject).sources:
                ran.add(subject.name)
            if time.monotonic() - committed > _COMMIT_SECONDS:
                _commit_judgements(store, fingerprints)
                committed = time.monotonic()
        waiting = gradebook.unjudged() if waiting else []
    _commit_judgements(store, fingerprints)
    counting = [gradebook.subject(id) for id in gradebook.class_list.by_id]
    return len({subject.name for subject in counting if verdicts.has_files(subject)} - ran)


def _commit_judgements(store: Store, fingerprints: Fingerprints) -> None:
    store.set_option("files_read", fingerprints.read)
    store.commit()


def _causes(gradebook: Gradebook) -> dict[str, str]:
    rubric = gradebook.run_info.rubric
    weights = [(criterion.id, criterion.points) for criterion in rubric.criteria]
    return gradebook.fingerprints.causes | {
        "weights": digest(weights, rubric.max_score, rubric.round_to, rubric.rounding)
    }


def _causes_that_differ(gradebook: Gradebook) -> list[str]:
    """Returns what has changed for the whole class since the last run."""
    last = gradebook.store.option("last_run", {}).get("causes", {})
    return [name for name, value in _causes(gradebook).items() if last.get(name, value) != value]


def _changes(gradebook: Gradebook) -> tuple[tuple[str, Text], ...]:
    """Returns whose mark differs from the last run's, and why."""
    last = gradebook.store.option("last_run", {}).get("marks", {})
    return tuple(changes(list(gradebook.marks().values()), last, _causes_that_differ(gradebook)))


def _record_run(gradebook: Gradebook) -> None:
    """Keeps what the next run compares with: the marks, and what each typed decision was first applied to."""
    store, decisions = gradebook.store, gradebook.decisions
    before, summaries, first_seen = store.option("last_run", {}).get("marks", {}), {}, {}
    for id, mark in gradebook.marks().items():
        summaries[id] = before[id] if EARLIER_MARK in mark.review and id in before else summarise(mark)
        for override in decisions.of(id, gradebook.record(id).without):
            key = f"{id}:{override.key}"
            if key in decisions.first_seen or not (override.submission or EARLIER_MARK in mark.review):
                first_seen[key] = decisions.first_seen.get(key, files_digest(mark, override.kind))
    store.set_option("last_run", {"causes": _causes(gradebook), "marks": summaries})
    store.set_option("first_seen", first_seen)
    store.set_option("was_unconfined", gradebook.options.no_confinement)
    record_uses(gradebook.files, decisions.entries, gradebook.assignment)
