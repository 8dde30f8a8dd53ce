"""Which of a student's files answers each exercise: by its name, else by what it defines, else by what it does."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from grader.checks.engine.fit import Fit, is_rule
from grader.core.errors import RunnerError
from grader.core.results import COMPILES, Answer, Answers, Judgement, Note, Submission
from grader.core.texts import OwnCatalogue
from grader.core.texts import names as plain
from grader.core.texts.names import first_few
from grader.grading.cache import Cache
from grader.grading.problem_set import ProblemSet
from grader.intake import Handin, Reader, Wanted, open_repaired
from grader.intake.names import Likeness, letters, likeness, readable
from grader.intake.names import note as intake_note
from grader.intake.program.notebook import cell_texts
from grader.languages.python.syntax import called, count_defined, defined

say = OwnCatalogue("lists")

MOST_FITS = 2000  # of one file against one exercise, for each student
MOST_SLOW_FITS = 8
_LIKELY, _SURE = 0.5, 0.75  # degrees of resemblance


def answers_of(
    problem_set: ProblemSet,
    handin: Handin,
    entries: Mapping[str, str] | None = None,
    repairs: Mapping[str, Path] | None = None,
    cache: Cache | None = None,
) -> Answers:
    """Returns what was handed in for each exercise, judged.

    `entries` has the files that the teacher chose, and `repairs` those to grade instead, by exercise.
    An unreadable file raises OSError.
    """
    try:
        matching = Matching(problem_set, handin, entries, cache)
        for id, file in (repairs or {}).items():
            original = matching.chosen.get(id, Submission())
            matching.chosen[id] = open_repaired(handin, problem_set.exercises[id].wanted, file, original)
        return matching.answers
    except RunnerError as error:
        return Answers(error=str(error))


class Matching:
    """Once it is built, `chosen` has the submission for each exercise that was handed in."""

    def __init__(
        self,
        problem_set: ProblemSet,
        handin: Handin,
        entries: Mapping[str, str] | None = None,
        cache: Cache | None = None,
    ) -> None:
        self.chosen: dict[str, Submission] = {}
        self._problem_set, self._cache, self._entries = problem_set, cache or Cache(), entries or {}
        self._reader = Reader(handin, problem_set.wanted)
        self._wanted = {id: exercise.wanted for id, exercise in problem_set.exercises.items()}
        self._fits: dict[tuple[str, str], Fit] = {}
        self._gave_up = False
        self._claims: dict[str, list[str]] = {}
        for id, wanted in self._wanted.items():
            if id in self._entries or (handin.entry and not problem_set.is_list):
                self.chosen[id] = self._reader.submission(wanted, self._entries.get(id))
        if self._missing():
            self._match()

    def _match(self) -> None:
        given = self._used()  # a file that the teacher gave to one exercise is no other's by its name
        for name, ids in claims(self._reader.names, self._wanted).items():
            self._claims[name] = [] if name in given else ids
        for id in self._missing():
            self._by_name(id)
        rivals = {id: self._by_definition(id) for id in self._missing()}
        rivals |= self._by_behaviour()
        for id in self._missing():
            self._by_default(id)
        for id, others in rivals.items():
            spare = self._spare(others)
            if spare and id in self.chosen:
                self._doubt(
                    id, intake_note("ambiguous-entry", chosen=self.chosen[id].found_as, other=spare[0])
                )

    def _by_name(self, id: str) -> None:
        own = [name for name, ids in self._claims.items() if ids == [id]]
        shared = [
            name for name, ids in self._claims.items() if id in ids and self._wanted[id].is_program(name)
        ]
        if not own and len(shared) == 1 and not self._problem_set.exercises[id].judge.is_script:
            own = shared  # the statement asks for several exercises in one file
        if not any(self._is_for(id, name) for name in own):
            return
        # A file with no exercise's name may still be the real program, beside an empty one with the right name.
        free = [name for name, ids in self._claims.items() if not ids]
        has_name = any(likeness(name, self._wanted[id].files) < Likeness.OTHER for name in own)
        found = self._reader.best_of(own + free if has_name else own, self._wanted[id])
        if not found.absent:
            self.chosen[id] = found

    def _is_for(self, id: str, name: str) -> bool:
        """Whether the file may be a program in that exercise's language. A list may have several."""
        if self._problem_set.wanted.is_program(name):
            return self._wanted[id].is_program(name)
        return name in self._reader.programs

    def _by_definition(self, id: str) -> list[str]:
        """Returns the other files that define its functions."""
        others = {name for other, wanted in self._wanted.items() if other != id for name in wanted.functions}
        functions = tuple(name for name in self._wanted[id].functions if name not in others)
        definers = [name for name, text in self._reader.programs.items() if count_defined(text, functions)]
        definers = [name for name in definers if not self._is_anothers_helper(id, name, functions)]
        if not definers:
            return []
        among = definers if self._problem_set.is_list else self._reader.names
        self.chosen[id] = self._reader.best_of(among, self._wanted[id])
        if len(definers) > 1:
            likeliest = self.chosen[id].found_as
            best = max(definers, key=lambda name: (self._fit(id, name).passed, name == likeliest))
            self._choose(id, best)
        return definers

    def _is_anothers_helper(self, id: str, name: str, functions: tuple[str, ...]) -> bool:
        """Whether the file is a right answer to another exercise, which uses such a function for its own ends."""
        for owner in self._claims.get(name, []):
            if owner == id or self.chosen.get(owner, Submission()).found_as != name:
                continue
            is_script = self._problem_set.exercises[owner].judge.is_script
            used = called(self._reader.programs[name], None if is_script else self._wanted[owner].functions)
            if used.intersection(functions) and not self._fit(id, name).earns:
                return self._fit(owner, name).passed == 1
        return False

    def _right_scripts(self) -> dict[str, str]:
        """Returns, by exercise, a script that passes all its checks. Each is tried on no further exercise."""
        found: dict[str, str] = {}
        for id in self._missing():
            for name in self._candidates(id) if self._problem_set.exercises[id].judge.is_script else ():
                is_free = name not in found.values() and hinted(name, self._wanted) in (None, id)
                if is_free and self._fit(id, name).passed == 1:
                    found[id] = name
                    break
        return found

    def _by_behaviour(self) -> dict[str, list[str]]:
        """The best pairs go first. Returns, by exercise, every file that could have been it."""
        pairs = []
        right = self._right_scripts()
        for id in self._missing():
            for name in self._candidates(id):
                if right.get(id, name) != name and name in right.values():
                    continue
                fit = self._fit(id, name)
                if fit.passed or fit.resemblance >= _LIKELY:
                    pairs.append((id, name))
        pairs.sort(key=self._rank, reverse=True)
        rivals: dict[str, list[str]] = {}
        for id, name in pairs:
            fit = self._fit(id, name)
            if id in self.chosen:
                best = self._fit(id, self.chosen[id].found_as)
                if fit.passed or (best.passed < 1 and fit.resemblance >= _SURE * best.resemblance):
                    rivals[id].append(name)
            elif self._may_serve(id, name):
                self._choose(id, name)
                rivals[id] = []
                twins = [
                    pair for pair in pairs if pair[1] == name and self._rank(pair) == self._rank((id, name))
                ]
                is_likely = fit.resemblance >= _SURE or hinted(name, self._wanted) == id
                if self._problem_set.is_list and fit.passed < 1 and (len(twins) > 1 or not is_likely):
                    self._doubt(id, _note("resembles", file=name))
        return rivals

    def _candidates(self, id: str) -> list[str]:
        found = []
        for name, text in self._reader.programs.items():
            claimed = self._claims.get(name, [])
            if (
                text.strip()
                and self._is_for(id, name)
                and (not claimed or id in claimed or count_defined(text, self._wanted[id].functions))
            ):
                found.append(name)
        if len(self._reader.programs) == 1 and not self._problem_set.is_list:
            return []  # there is nothing to choose between
        return sorted(found, key=lambda name: hinted(name, self._wanted) != id)

    def _rank(self, pair: tuple[str, str]) -> tuple[float, float, bool]:
        fit = self._fit(*pair)
        return fit.passed, fit.resemblance, hinted(pair[1], self._wanted) == pair[0]

    def _may_serve(self, id: str, name: str) -> bool:
        """A file that is another exercise must be right to count for this one too, and a script is only one."""
        serves = [other for other, found in self.chosen.items() if found.found_as == name]
        if self._fit(id, name).passed < 1:
            return not serves and not self._is_another_try(name)
        exercises = self._problem_set.exercises
        return not (
            exercises[id].judge.is_script and any(exercises[other].judge.is_script for other in serves)
        )

    def _by_default(self, id: str) -> None:
        """A single assignment takes whatever there is. A list takes only what a name or a count points to."""
        if not self._problem_set.is_list:
            self.chosen[id] = self._reader.submission(self._wanted[id])
            return
        spare = self._spare([*self._reader.programs, *self._reader.documents])
        named = [name for name in spare if self._claims[name] == [id] or hinted(name, self._wanted) == id]
        named = [
            name for name in named if name not in self._reader.programs or not self._fit(id, name).is_unlike
        ]
        if named:
            self.chosen[id] = self._reader.best_of(named, self._wanted[id])
        elif len(spare) == len(self._missing()) == 1 and self._cannot_run(spare[0]):
            self._choose(id, spare[0])
            self._doubt(id, _note("last-file", file=spare[0]))

    def _cannot_run(self, name: str) -> bool:
        """Whether it does not compile as the one exercise that has no file."""
        (id,) = self._missing()
        submission = self._reader.best_of([name], self._wanted[id])
        if not submission.entry:
            return False
        judgement = self._problem_set.exercises[id].judge.judge(submission, [COMPILES], until_failure=True)
        return any(verdict.status == "failed" for verdict in judgement.verdicts)

    @cached_property
    def answers(self) -> Answers:
        judgements = {}
        for id, found in self.chosen.items():
            if not found.absent:
                judgements[id] = self._cache.judgement(self._problem_set.exercises[id], found)
        lost = [id for id, judgement in judgements.items() if self._has_lost(id, judgement)]
        gave_up = self._gave_up  # the runs from here on only look for doubts
        for id in (*lost, *self._missing()):
            self._question(id, lost)
        notes, review = self._remarks()
        if gave_up:
            limits = {"trials": str(MOST_FITS), "timeouts": str(MOST_SLOW_FITS)}
            review.append(_note("too-many-trials", **limits))
            notes += [_note("trial-limit", **limits)] if self._missing() else []
        if not judgements and not notes:
            return Answers(review=tuple(review))
        answers = {}
        for id in self._wanted:
            found = self.chosen.get(id, Submission())
            own = tuple(note for note in found.review if note not in review)
            answers[id] = Answer(replace(found, review=own), judgements.get(id, Judgement()))
        return Answers(
            answers, tuple(notes), tuple(review), self._reader.path, file_names=tuple(self._reader.names)
        )

    def _has_lost(self, id: str, judgement: Judgement) -> bool:
        """Whether it passed no check of what it does."""
        checks = self._problem_set.exercises[id].loaded.checks
        for verdict in judgement.verdicts:
            check = checks[verdict.id]
            if verdict.status == "passed" and check.criterion.points and not is_rule(check):
                return False
        return not judgement.error

    def _question(self, id: str, lost: list[str]) -> None:
        """Where an exercise earned nothing, the wrong file may have been graded."""
        found = self.chosen.get(id, Submission())
        if id in self._entries or found.original or not self._claims:
            return
        others = self._spare(list(self._reader.programs)) if id in self.chosen else []
        others += [self.chosen[other].found_as for other in lost if other != id]
        others = [name for name in others if name != found.found_as and name in self._reader.programs]
        is_unnamed = bool(found.entry) and not self._claims[found.found_as] and not self._problem_set.is_list
        if not others and not is_unnamed:
            return
        if not is_unnamed and any(note.code == "ambiguous-entry" for note in found.review):
            return
        fit = self._fit(id, found.found_as) if found.entry else Fit()
        for name in others:
            other = self._fit(id, name)
            serves = [self._fit(own, name) for own in lost if self.chosen[own].found_as == name]
            is_closer = all(other.resemblance > usual.resemblance for usual in (fit, *serves))
            if other.passed == 1 or (other.resemblance >= _SURE and is_closer):
                self._doubt(id, _note("fits-better", file=name))
                return
        if is_unnamed and fit.is_unlike and hinted(found.found_as, self._wanted) is None:
            key = "other-exercise.only" if len(self._reader.programs) == 1 else "other-exercise"
            text = say(key, file=readable(found.found_as), wanted=self._wanted[id].files[0])
            self._doubt(id, Note("other-exercise", text))

    def _remarks(self) -> tuple[list[Note], list[Note]]:
        """About the work as a whole: for the student, and for the teacher."""
        notes, review = [], self._reader.doubts() if self._claims or self._missing() else []
        missing = [id for id in self._wanted if self.chosen.get(id, Submission()).absent]
        if self._problem_set.is_list and missing:
            spare = self._spare([*self._reader.programs, *self._reader.documents])
            spare = [name for name in spare if not self._is_another_try(name)]
            if not self._reader.programs and len(missing) == len(self._wanted):
                whole = self._reader.submission(self._problem_set.wanted)
                notes = [whole.refusal] if whole.refusal else list(whole.notes)
                review += [*whole.review, *notes]
            elif spare:
                wanted = dict.fromkeys(self._wanted[id].files[0] for id in missing)
                slots = {"files": first_few(spare, 5), "wanted": first_few(list(wanted), 8)}
                notes.append(_note("unrecognised-file", **slots))
                review.append(_note("leftover-file", **slots))
            elif len(missing) == len(self._wanted):  # only empty files, which are still something handed in
                notes = [intake_note("empty-file", file=name) for name in self._reader.programs]
                review += notes
            in_notebooks = self._scripts_in_notebooks(missing)
            notes, review = notes + in_notebooks, review + in_notebooks
        return notes, list(dict.fromkeys(review))

    def _scripts_in_notebooks(self, missing: list[str]) -> list[Note]:
        """Returns a note for each graded notebook that may hold a missing script too. It runs as one program."""
        scripts = [id for id, wanted in self._wanted.items() if not wanted.functions]
        wanted = first_few([self._wanted[id].files[0] for id in scripts if id in missing], 8)
        notes = []
        for name, entry in {found.found_as: found.entry for found in self.chosen.values()}.items():
            if not wanted or not entry or self._claims.get(name):
                continue
            readers = [cell for cell in cell_texts(entry) if "input(" in cell or "argv" in cell]
            if len(readers) > sum(self.chosen[id].found_as == name for id in scripts if id in self.chosen):
                notes.append(Note("leftover-file", say("in-notebook", file=readable(name), wanted=wanted)))
        return notes

    def _spare(self, names: list[str]) -> list[str]:
        """Those that are not graded, nor empty, nor a module or a copy of one that is."""
        used = self._used()
        graded = {source.text.strip() for found in self.chosen.values() for source in found.sources}
        spare = []
        for name in names:
            text = self._reader.programs.get(name)
            if name not in used and (text is None or text.strip() not in {"", *graded}):
                spare.append(name)
        return spare

    def _is_another_try(self, name: str) -> bool:
        """Whether it clearly is one more version of an exercise that has its file."""
        wanting = {function for id in self._missing() for function in self._wanted[id].functions}
        for id, found in self.chosen.items():
            if not found.absent and self._claims.get(name) == [id]:
                return True
            if not found.entry or name not in self._reader.programs:
                continue
            names = defined(self._reader.programs[name])
            if (names and names <= set(self._wanted[id].functions) - wanting) or self._fit(
                id, name
            ).passed == 1:
                return True
        return False

    def _fit(self, id: str, name: str) -> Fit:
        if (id, name) not in self._fits:
            slow = sum(fit.is_slow for fit in self._fits.values())
            if len(self._fits) >= MOST_FITS or slow >= MOST_SLOW_FITS:
                self._gave_up = True
                return Fit()
            submission = self._reader.best_of([name], self._wanted[id])
            exercise = self._problem_set.exercises[id]
            self._fits[id, name] = self._cache.fit(exercise, submission) if submission.entry else Fit()
        return self._fits[id, name]

    def _choose(self, id: str, name: str) -> None:
        self.chosen[id] = self._reader.best_of([name], self._wanted[id])

    def _doubt(self, id: str, note: Note) -> None:
        found = self.chosen.get(id, Submission())
        self.chosen[id] = replace(found, review=(*found.review, note))

    def _missing(self) -> list[str]:
        return [id for id in self._wanted if id not in self.chosen]

    def _used(self) -> set[str]:
        return {found.found_as for found in self.chosen.values()}


def _note(code: str, **slots: str) -> Note:
    return Note(code, say(code, **{key: readable(value) for key, value in slots.items()}))


def claims(files: list[str], exercises: Mapping[str, Wanted]) -> dict[str, list[str]]:
    """For each file, the exercises that its name fits best: several if they ask for the same name."""
    programs = {file for file in files if any(wanted.is_program(file) for wanted in exercises.values())}
    programs_in = Counter(map(posixpath.dirname, programs))
    found = {}
    for file in files:
        named = _named(file, exercises)
        housed = _housed(file, exercises)
        if both := [id for id in named if id in housed]:
            found[file] = both
        elif not named and file in programs and programs_in[posixpath.dirname(file)] == 1:
            found[file] = housed
        else:
            found[file] = named
    return found


def hinted(file: str, exercises: Mapping[str, Wanted]) -> str | None:
    """The exercise whose name is a part of the file's, as in `exercicio_4_busca.py`. The longest one wins."""
    lengths = {}
    for id, wanted in exercises.items():
        lengths[id] = max(
            (len(part) for part in map(letters, wanted.files) if part in letters(file)), default=0
        )
    longest = [id for id, length in lengths.items() if length and length == max(lengths.values())]
    return longest[0] if len(longest) == 1 else None


def _named(file: str, exercises: Mapping[str, Wanted]) -> list[str]:
    """`Ex_12.py` is a near name for `ex12.py` before it is a copy of `ex1.py`."""
    ranks = {}
    for id, wanted in exercises.items():
        rank = likeness(file, wanted.files)
        if rank < Likeness.OTHER:
            shared = max(len(name) for name in map(letters, wanted.files) if name in letters(file))
            ranks[id] = (rank, -shared)
    return [id for id, rank in ranks.items() if rank == min(ranks.values())]


def _housed(file: str, exercises: Mapping[str, Wanted]) -> list[str]:
    """The exercise after which the file's own folder, or archive, is named."""
    folder = posixpath.basename(posixpath.dirname(file)).removesuffix(".zip")
    return [id for id in exercises if id and folder and plain.letters(id) == plain.letters(folder)]
