"""All that a student hands in for one mark: the exercises of a list, or a single assignment."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.checks.assignment.exercise_list import ALONE, ExerciseList, exercise_of, find_list
from grader.checks.assignment.files_read import FilesRead
from grader.checks.assignment.loader import LIST_FILE, load_assignment
from grader.checks.engine.judge import Judge
from grader.core.errors import InputError, explain, suggestion
from grader.core.results import COMPILES, Criterion, Rubric, RunInfo, Section, prefix_of
from grader.core.settings import FILE_NAME, Settings, read_settings
from grader.core.texts import join
from grader.core.texts.names import first_few
from grader.intake import Wanted
from grader.marking.scoring import shared_out, sum_of
from grader.runner.recording import Recorder, Recording
from grader.runner.sandbox import require_served
from grader.version import __version__


class ProblemSet:
    """Each exercise is a `Exercise` of its own, which knows nothing of the others."""

    def __init__(
        self,
        settings: Settings,
        listed: ExerciseList | None = None,
        recordings: Mapping[str, Recording] | None = None,
    ) -> None:
        """A kit gives `listed` and `recordings`."""
        self.settings = settings
        self.listed = listed or find_list(settings.assignment)
        self.is_list = ALONE not in self.listed.exercises
        self._weights = self.listed.weights | settings.weights
        self.exercises: dict[str, Exercise] = {}
        for id, folder in self.listed.exercises.items():
            own = self._settings_of(id, folder)
            if id == ALONE or id not in settings.off:
                self.exercises[id] = Exercise(own, recordings[id] if recordings else None, id)
        self.rubric = self._rubric()  # the checks alone
        self.left_out: tuple[Criterion, ...] = ()  # see `automatic`
        self._require_own_ids()
        self._first = next(iter(self.exercises.values()))
        self.name = self.listed.folder.name if self.is_list else self._first.assignment.name
        self.command: tuple[str, ...] = ("grader",)  # with the options below, it repeats this run
        self.replay_options = self._replay_options()

    def __reduce__(self) -> tuple[Any, ...]:
        return ProblemSet, (self.settings,)

    def __copy__(self) -> ProblemSet:
        """It shares the courses, which `__reduce__` would load again."""
        twin = object.__new__(ProblemSet)
        vars(twin).update(vars(self))
        return twin

    def __enter__(self) -> ProblemSet:
        return self

    def __exit__(self, *error: object) -> None:
        self.rest()

    def rest(self) -> None:
        for exercise in self.exercises.values():
            exercise.judge.rest()

    def require_protections(self) -> None:
        if missing := self.run_info().missing_protections:
            raise InputError(
                explain("unprotected", missing=", ".join(missing)),
                in_terminal=f'These protections are missing here: {", ".join(missing)}. See "grader doctor".',
            )

    def try_references(self) -> None:
        for exercise in self.exercises.values():
            with exercise.read_by_checks:
                exercise.try_reference()

    def automatic(self) -> ProblemSet:
        """With the teacher's criteria out of the total, for wherever no teacher is marking.

        Under a `scale`, the checks keep their share of it. Only a whole mark is rounded to `round_to`.
        """
        settings = self.settings
        if not settings.by_hand:
            return self
        scale, points = settings.scale, [criterion.points for criterion in settings.by_hand]
        if scale:
            checks = sum_of(criterion.points for criterion in self.rubric)
            scale, *points = shared_out(scale, [checks, *points])
        alone = copy(self)
        alone.settings = replace(settings, by_hand=(), scale=scale, round_to=None)
        alone.left_out = tuple(
            replace(line, points=p) for line, p in zip(settings.by_hand, points, strict=True)
        )
        return alone

    def _require_own_ids(self) -> None:
        taken = dict.fromkeys(self.listed.exercises, explain("an-exercise"))
        for id, exercise in self.exercises.items():
            taken |= {prefix_of(id) + check: explain("a-check") for check in exercise.loaded.checks}
        for criterion in self.settings.by_hand:
            if criterion.id in taken:
                raise InputError(
                    explain(
                        "criterion.taken", file=self.settings.file, id=criterion.id, taken=taken[criterion.id]
                    )
                )

    def _settings_of(self, id: str, folder: Path) -> Settings:
        """Its part of the settings, under its checks' own ids."""
        if id == ALONE:
            return self.settings

        def own(names: tuple[str, ...]) -> tuple[str, ...]:
            mine = [name for name in names if exercise_of(name, self.listed.exercises) == id and name != id]
            return tuple(name.removeprefix(prefix_of(id)) for name in mine)

        settings = self.settings
        try:
            weights = {name: self._weights[prefix_of(id) + name] for name in own(tuple(self._weights))}
            return replace(
                settings,
                assignment=str(folder),
                weights=weights,
                off=own(settings.off),
                free_messages=own(settings.free_messages),
                scale=None,
                file=self._blamed(id),
            )
        except InputError as error:
            raise error.at(settings.file) from None

    def _blamed(self, id: str) -> Path:
        """The file to name if a check of this exercise is unknown."""
        named = (*self.settings.weights, *self.settings.off)
        if self.settings.file and any(name.startswith(prefix_of(id)) for name in named):
            return self.settings.file
        return self.listed.folder / LIST_FILE

    def _rubric(self) -> tuple[Criterion, ...]:
        rubric = []
        for id, exercise in self.exercises.items():
            for criterion, points in zip(exercise.rubric, self._points(id, exercise), strict=True):
                title = join([id and exercise.assignment.title, criterion.title], ": ")
                rubric.append(Criterion(prefix_of(id) + criterion.id, title, points, criterion.hidden, id))
        if not any(criterion.points for criterion in rubric):
            raise InputError(
                explain(
                    "settings.no-exercise-left", file=self.settings.file or self.listed.folder / LIST_FILE
                )
            )
        return tuple(rubric)

    def _points(self, id: str, exercise: Exercise) -> list[Decimal]:
        """An exercise's weight is shared among its checks, in proportion to their points."""
        points = [criterion.points for criterion in exercise.rubric]
        return shared_out(self._weights[id], points) if id in self._weights and any(points) else points

    @cached_property
    def wanted(self) -> Wanted:
        if not self.is_list:
            return self._first.wanted
        each = [exercise.wanted for exercise in self.exercises.values()]
        stated = first_few(list(dict.fromkeys(wanted.files[0] for wanted in each)), 8)
        return Wanted(
            (stated, *(file for wanted in each for file in wanted.files)),  # messages quote the first
            tuple(function for wanted in each for function in wanted.functions),
            max(wanted.source_bytes for wanted in each),
            is_list=True,
        )

    def run_info(self) -> RunInfo:
        """The first call runs a program that tries the protections. Raises CannotConfine before that, if need be."""
        first, settings = self._first, self.settings
        limits = tuple(vars(first.limits).items())
        packages: list[str] = []
        protections: dict[str, bool] = {}
        for exercise in self.exercises.values():
            if exercise.runner.in_sandbox:
                require_served(exercise.limits, exercise.loaded.offer)
            packages += exercise.loaded.offer.pip_names if exercise.loaded.offer else ()
            protections |= {
                name: held and protections.get(name, True) for name, held in exercise.protections.items()
            }
            limits = tuple(limit for limit in limits if limit in vars(exercise.limits).items())
        return RunInfo(
            assignment=self.name,
            title=self.listed.title or first.assignment.title,
            rubric=self._whole_rubric(),
            language=settings.language or first.assignment.language,
            wording=settings.wording,
            seed=settings.seed,
            grader_version=__version__,
            python_version=first.runner.python_version(),
            limits=limits,
            replay_options=self.replay_options,
            protections=tuple(protections.items()),
            command=self.command,
            packages=tuple(dict.fromkeys(packages)),
            compiler=max(exercise.runner.compiler for exercise in self.exercises.values()),
        )

    def _whole_rubric(self) -> Rubric:
        """The checks, and after them the criteria that the teacher marks."""
        sections, hidden = [], []
        for id, exercise in self.exercises.items():
            sections.append(Section(id, exercise.assignment.title, exercise.assignment.file))
            checks = exercise.loaded.checks.items()
            hidden += [prefix_of(id) + name for name, check in checks if check.criterion.hidden]
        criteria = (*self.rubric, *self.settings.by_hand)
        return Rubric(
            criteria=criteria,
            max_score=self.settings.scale or sum_of(criterion.points for criterion in criteria),
            round_to=self.settings.round_to,
            rounding=self.settings.rounding,
            hidden=tuple(hidden),
            sections=tuple(sections) if self.is_list else (),
            left_out=self.left_out,
            deadline=self.settings.deadline,
            attempts=self.settings.attempts,
        )

    def _replay_options(self) -> tuple[str, ...]:
        """Whatever differs from what the command would pick by itself in the same folder."""
        chosen = self.settings
        usual = read_settings(chosen.file) if chosen.file else Settings()
        flags = [
            ("--config", str(chosen.file or FILE_NAME), FILE_NAME),
            ("-a", chosen.assignment, usual.assignment),
            ("--lang", chosen.language, usual.language),
            ("--wording", chosen.wording, usual.wording),
            ("--seed", chosen.seed, usual.seed),
        ]
        for exercise in self.exercises.values():
            defaults = vars(exercise.loaded.limits(usual.limits))
            flags += [("--limit", f"{k}={v}", f"{k}={defaults[k]}") for k, v in vars(exercise.limits).items()]
        differing = dict.fromkeys((flag, str(value)) for flag, value, default in flags if value != default)
        return tuple(word for pair in differing for word in pair)


class Exercise:
    def __init__(self, settings: Settings, recording: Recording | None = None, id: str = "") -> None:
        """`id` is its sub-folder, if it is an exercise of a list."""
        self.settings = settings
        self.id = id
        with FilesRead() as self.read_to_load:
            self.loaded = load_assignment(settings.assignment)
        self.read_by_checks = FilesRead()
        self.assignment = self.loaded.assignment
        self.limits = self.loaded.limits(settings.limits)
        self.rubric = self._rubric()
        self.language = self.assignment._language
        self.runner = self.language.runner(self.limits, settings, self.loaded.offer, self.loaded.main)
        self._is_recorded = recording is not None
        reference = None if recording is None else Recorder(recording)
        self.judge = Judge(self.loaded, settings, self.runner, reference)

    def try_reference(self) -> None:
        if not self._is_recorded:  # a recording was tried when it was made
            self.judge.try_reference()

    def __reduce__(self) -> tuple[Any, ...]:
        """An assignment holds functions, so a worker that is not forked loads it again."""
        return Exercise, (self.settings, None, self.id)

    def _rubric(self) -> tuple[Criterion, ...]:
        settings, checks = self.settings, self.assignment._checks
        for id in (*settings.weights, *settings.off):
            if id not in checks:
                raise InputError(
                    explain(
                        "settings.no-check",
                        file=settings.file,
                        name=self.assignment.name,
                        id=id,
                        hint=suggestion(id, checks),
                    )
                )
        if COMPILES in settings.off:
            raise InputError(explain("settings.compiles", file=settings.file, compiles=COMPILES))
        criteria = (check.criterion for id, check in checks.items() if id not in settings.off)
        rubric = tuple(replace(c, points=settings.weights.get(c.id, c.points)) for c in criteria)
        if not self.id and not any(criterion.points for criterion in rubric):
            raise InputError(explain("settings.no-check-left", file=settings.file))
        return rubric

    @cached_property
    def wanted(self) -> Wanted:
        assignment = self.assignment
        files = (assignment.file, *assignment.other_file_names)
        if self.id and (by_id := self.id + self.language.suffixes[0]) not in files:
            files += (by_id,)
        return Wanted(files, assignment.functions, self.limits.source_bytes)

    @cached_property
    def protections(self) -> dict[str, bool]:
        """Each protection, and whether it held against a program that tried it."""
        return self.language.protections(self.runner)
