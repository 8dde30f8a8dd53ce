"""A class under its assignment as that is now. `grade` and the desk both get their marks here."""

from __future__ import annotations

from grader import lms
from grader.core.digests import state_of
from grader.core.files import from_here
from grader.core.results import MissingCase, Results
from grader.core.settings import FILE_NAME
from grader.core.texts import Text
from grader.grading.fingerprints import Fingerprints, states_of
from grader.grading.options import Options
from grader.grading.problem_set import ProblemSet
from grader.grading.settling_cases import MISSING_CASES, settled_by_code
from grader.grading.stored_class import StoredClass
from grader.marking.lateness import with_own_dues
from grader.store import Store
from grader.store.encoding import unpacked


class Gradebook(StoredClass):
    def __init__(self, store: Store, problem_set: ProblemSet, options: Options) -> None:
        self.problem_set, run_info = problem_set, problem_set.run_info()
        self.fingerprints = Fingerprints(problem_set, store.option("files_read", {}))
        settings = str(options.config or FILE_NAME)
        # The state of each file that the rubric and the checks are from.
        self.inputs = {settings: state_of(settings)}
        for exercise in problem_set.exercises.values():
            self.inputs |= states_of(exercise.read_to_load)
            # The desk writes this one, and grades at once.
            self.inputs.pop(from_here(exercise.loaded.cases_file), None)
        super().__init__(store, run_info, self.fingerprints.keys, options)

    def not_in_last_input(self) -> tuple[list[str], list[str]]:
        """Returns those with work who were not in it at all, and those of whom it held an earlier attempt."""
        missing, outdated, last = list[str](), list[str](), self.verdicts.last_input
        for id, own in self.attempts.items():
            if own and own[-1].last_input != last and self.verdicts.is_last_input_whole:
                (outdated if any(one.last_input == last for one in own) else missing).append(id)
        return missing, outdated

    def warning(self) -> Text | None:
        """Returns how the platform's due date differs from the one in the settings, if it does."""
        deadline = self.run_info.rubric.deadline
        return with_own_dues(self.sheet, deadline)[1] if self.sheet and deadline else None

    def missing_cases(self) -> tuple[MissingCase, ...]:
        """Returns those that the last run offered, less any that has since been added or dismissed."""
        stored = self.store.judgement(MISSING_CASES) if self.options.missing_cases is not False else None
        settled = settled_by_code(self.problem_set)
        return tuple(case for case in (stored and unpacked(stored.brief)) or () if case.code not in settled)

    def results(self, upload: lms.Upload) -> Results:
        """Returns the marks, with a doubt beside each that the platform contradicts."""
        marks = upload.with_doubts(list(self.marks().values()))
        ignored = tuple(map(tuple, self.store.option("ignored", ())))
        return Results(
            self.run_info,
            marks,
            ignored,
            (),
            self.copies(),
            self.missing_cases(),
            from_here(self.store.folder),
        )
