"""Which assignment a folder holds. Another one gets a class of its own, so that no work or decision carries over."""

from __future__ import annotations

import os
import secrets
from datetime import date
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, explain
from grader.core.files import from_here
from grader.core.results import COMPILES
from grader.core.texts import OwnCatalogue
from grader.core.texts.names import first_free
from grader.grading.class_summary import SUMMARY
from grader.grading.options import CLASS_LISTS, REMEMBERED, Options, Recalled, recall, working_folder
from grader.grading.output import EARLIER
from grader.grading.problem_set import ProblemSet
from grader.grading.pulled import MOODLE
from grader.store import Store

say = OwnCatalogue("terminal")


def open_assignment(store: Store, given: Options) -> tuple[ProblemSet, Recalled]:
    """Returns the assignment and the run's options. A class that the run is not to add to is set aside first."""
    problem_set, recalled = _loaded(store, given)
    if is_another_assignment(store, problem_set) and not given.keeps_class:
        before = store.option("assignment")
        if not given.has_input:
            raise InputError(
                explain("folder.other-assignment", folder=store.folder, before=before),
                in_terminal=f"'{store.folder}' holds {before}, and this is another assignment: give its "
                "submissions, or use another -o.",
            )
        remark = say("other-assignment", before=before, folder=_set_aside(store))
        for name in ("assignment", "seed", "year", *CLASS_LISTS):
            store.set_option(name, None)
        store.set_option("identity", {})
        store.set_uploads({})
        problem_set, recalled = _loaded(store, given, forget=set(REMEMBERED) - {"overrides"})
        recalled.remarks.insert(0, remark)
    elif given.fresh and given.has_input and store.enrolments():
        recalled.remarks.insert(0, say("fresh", folder=_set_aside(store)))
    if "names" not in store.option("identity", {}) or is_another_assignment(store, problem_set):
        store.set_option("assignment", name_of(problem_set))
    store.set_option("identity", identity_of(problem_set))
    return problem_set, recalled


def _loaded(store: Store, given: Options, forget: set[str] | None = None) -> tuple[ProblemSet, Recalled]:
    if store.option("seed") is None:
        store.set_option("seed", 10**11 + secrets.randbelow(9 * 10**11))
    if store.option("year") is None:  # so that December's marks stand in January
        store.set_option("year", date.today().year)
    recalled = recall(given, store, forget or ())
    return ProblemSet(recalled.options.settings(store.option("seed"), store.option("year"))), recalled


def name_of(problem_set: ProblemSet) -> str:
    """Returns what decisions call it: its folder's name, and after a slash its own if that is another."""
    folder = problem_set.listed.folder
    is_checkout = folder.resolve() == Path.cwd().resolve()  # whose name differs from one computer to the next
    names = [] if is_checkout else [os.path.basename(os.path.abspath(problem_set.settings.assignment))]
    own = next(iter(problem_set.exercises)) if is_checkout and problem_set.is_list else problem_set.name
    return "/".join(dict.fromkeys([*names, own]))


def identity_of(problem_set: ProblemSet) -> dict[str, Any]:
    """Returns where it is, its exercises' names, and the files and checks that they ask for."""
    exercises = problem_set.exercises.values()
    asked = {exercise.assignment.file for exercise in exercises}
    asked |= {id for exercise in exercises for id in exercise.loaded.checks if id != COMPILES}
    names = sorted(exercise.assignment.name for exercise in exercises)
    return {"path": from_here(problem_set.settings.assignment), "names": names, "asks": sorted(asked)}


def is_another_assignment(store: Store, problem_set: ProblemSet) -> bool:
    """Returns False for the folder's own, even after it was edited, moved or renamed."""
    if not store.option("assignment"):
        return False
    then, now = store.option("identity"), identity_of(problem_set)
    folder = working_folder(store) / then["path"]
    is_in_place = then["path"] == now["path"] or folder.resolve() == Path(now["path"]).resolve()
    if "names" not in then:  # an imported folder, whose assignment was not at hand, knows only a name
        return not is_in_place and store.option("assignment") not in name_of(problem_set).split("/")
    if not is_in_place and folder.is_dir():  # the other one is still there
        return True
    return not (set(then["names"]) & set(now["names"]) and set(then["asks"]) & set(now["asks"]))


def _set_aside(store: Store) -> str:
    """Empties the class, and returns the folder that has a copy of the store as it was."""
    earlier, name = store.folder / EARLIER, os.path.basename(store.option("assignment").partition("/")[0])
    folder = earlier / first_free(name, lambda tried: os.path.lexists(earlier / tried), "-{}")
    store.copy_to(folder)
    store.forget_class()
    if (store.option("worksheet") or {}).get("address"):  # its numbers would mean nothing now
        store.set_option("worksheet", None)
        store.set_uploads({})
    for option in ("last_run", "first_seen", "earned", "highest", MOODLE, SUMMARY):
        store.set_option(option, {})
    return str(folder)
