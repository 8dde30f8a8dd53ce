"""What a run is asked to do. A folder remembers its options, so that forgetting one undoes nothing."""

from __future__ import annotations

import os
import shlex
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.core.errors import InputError, explain
from grader.core.files import from_here
from grader.core.settings import FILE_NAME, OVERRIDES_FILE, Settings, chosen_settings
from grader.core.texts import OwnCatalogue, Text
from grader.grading.decision_files import decision_files
from grader.store import Store

say = OwnCatalogue("terminal")

CLASS_LISTS = ("worksheet", "roster")  # the store has a copy of each
_FILES = ("config", *CLASS_LISTS, "overrides", "compare-with", "starter")
_SWITCHES = {
    "no-copies": "copies",
    "no-missing-cases": "missing_cases",
}  # each with the option that it turns off
REMEMBERED = ("assignment", *_FILES, "column", "wording", "lang", "seed", "limit", *_SWITCHES)
_REPEATED = ("overrides", "limit", "compare-with", "starter")
_FOUND_UNASKED = {"config": FILE_NAME, "overrides": OVERRIDES_FILE}
Flags = dict[str, list[str]]  # as they would be typed in the working folder


@dataclass(frozen=True)
class Options:
    """Each has the name of its flag. None, or an empty tuple, stands for one that was not given."""

    output: Path
    submissions: Path | None = None
    assignment: str | None = None
    config: Path | None = None
    worksheet: Path | None = None
    column: str | None = None
    roster: Path | None = None
    overrides: tuple[Path, ...] = ()
    compare_with: tuple[Path, ...] = ()
    starter: tuple[Path, ...] = ()
    wording: str | None = None
    lang: str | None = None
    seed: int | None = None
    limit: tuple[str, ...] = ()
    copies: bool | None = None
    missing_cases: bool | None = None
    # The rest are never remembered.
    address: str | None = None  # of an assignment on Moodle, in place of `submissions`
    fetches_work: bool = True  # from there, and not only its people and marks
    forget: tuple[str, ...] = ()
    fresh: bool = False
    take_back: bool = False
    add_case: tuple[str, ...] = ()  # this and the next two hold the codes of missing cases
    dismiss_case: tuple[str, ...] = ()
    take_back_case: tuple[str, ...] = ()
    replace_marks: bool = False
    keep_higher: bool = False
    no_confinement: bool = False
    require_confinement: bool = False
    jobs: int | None = None
    keeps_class: bool = False  # the desk is putting a wrong choice of assignment right
    dropped: Path | None = None  # a temporary folder, with the files that were dropped on the desk

    def settings(self, own_seed: int, year: int | None = None) -> Settings:
        """Returns the file's settings with these on top. `own_seed` serves where neither has one."""
        flags = ("config", "assignment", "wording", "lang", "seed", "limit", "no_confinement")
        chosen = chosen_settings(
            **{name: getattr(self, name) for name in flags}, must_confine=True, usual_seed=own_seed
        )
        return chosen.changed(year=year)

    @property
    def has_input(self) -> bool:
        return bool(self.submissions or (self.address and self.fetches_work))

    def is_dropped(self, path: Path) -> bool:
        return self.dropped is not None and path.is_relative_to(self.dropped)

    def flags(self) -> Flags:
        """Returns those to remember."""
        flags = {flag: [""] for flag, option in _SWITCHES.items() if getattr(self, option) is False}
        for name in [name for name in REMEMBERED if name not in _SWITCHES]:
            given = getattr(self, name.replace("-", "_"))
            values = [value for value in (given if name in _REPEATED else [given]) if value is not None]
            if name in _FILES:
                values = [from_here(path) for path in values if not self.is_dropped(path)]
            elif name == "assignment":
                values = [from_here(value) if os.path.isdir(value) else value for value in values]
            if values:
                flags[name] = list(dict.fromkeys(map(str, values)))
        return flags


@dataclass
class Recalled:
    options: Options
    remarks: list[Text] = field(default_factory=list)  # about remembered files that are gone
    flags: str = ""  # those that were filled in, as they would be typed


def recall(given: Options, store: Store, forget: Collection[str] = ()) -> Recalled:
    """Returns the options with those that were left out filled in, and what to say about that."""
    forget = {*forget, *given.forget, *(flag for flag, option in _SWITCHES.items() if getattr(given, option))}
    forget |= {"worksheet", "column"} if given.address else set()  # Moodle itself takes their place
    typed, then = given.flags(), working_folder(store)
    recalled, shown, changes = Recalled(given), [], dict[str, Any]()
    for name, earlier in store.option("flags", {}).items():
        if name in forget or name not in REMEMBERED:
            continue
        if name in _FILES or (name == "assignment" and (then / earlier[0]).is_dir()):
            earlier = [from_here(then / value) for value in earlier]
        if name in CLASS_LISTS and getattr(given, name):  # even one that was dropped in, which has no flag
            continue
        values = _not_replaced(name, earlier, typed.get(name, []), recalled)
        values = [value for value in values if name not in _FILES or _is_there(name, value, typed, recalled)]
        shown += [[f"--{name}", value] for value in values if value != _FOUND_UNASKED.get(name)]
        if values:
            changes |= _as_option(name, values + typed.get(name, []))
    options = replace(given, **changes)
    for file in given.overrides:
        if not decision_files([file]):
            raise InputError(explain("file.missing", file=file))
    if not options.config and os.path.isfile(FILE_NAME):
        options = replace(options, config=Path(FILE_NAME))
    for usual in (Path(OVERRIDES_FILE), Path(from_here(then / OVERRIDES_FILE))):
        if not options.overrides and decision_files([usual]):
            options = replace(options, overrides=(usual,))
    return Recalled(options, recalled.remarks, " ".join(shlex.join(filter(None, flag)) for flag in shown))


def remember(options: Options, store: Store) -> None:
    store.set_option("flags", options.flags())
    try:
        way = os.path.relpath(os.getcwd(), store.folder.resolve())
    except ValueError:  # on another drive
        way = os.getcwd()
    store.set_option("working_folder", [way, os.getcwd()])


def working_folder(store: Store) -> Path:
    """Returns where the remembered paths start. The output folder may have moved with them, or without them."""
    way, whole = store.option("working_folder", [os.getcwd()] * 2)
    flags = store.option("flags", {})
    paths = [
        path for name in ("assignment", *_FILES) for path in flags.get(name, ()) if not os.path.isabs(path)
    ]
    places = [Path(os.path.normpath(store.folder.resolve() / way)), Path.cwd(), Path(whole)]
    for place in places:
        if any(os.path.exists(place / path) or _has_assistants(str(place / path)) for path in paths):
            return place
    return places[0] if places[0].is_dir() else Path.cwd()


def _not_replaced(name: str, earlier: list[str], given: list[str], recalled: Recalled) -> list[str]:
    """Returns the earlier values that still hold beside the given ones."""
    if name == "limit":  # different limits add up
        names = {limit.partition("=")[0] for limit in given}
        return [limit for limit in earlier if limit.partition("=")[0] not in names]
    if name != "overrides":
        return [] if given else earlier
    # To name only some of the files is to forget the others. To name a new one is to choose again.
    named = set(map(os.path.realpath, given))
    others = [path for path in earlier if os.path.realpath(path) not in named]
    if named <= set(map(os.path.realpath, earlier)):
        return others
    recalled.remarks += [say("replaced", path=path) for path in others if os.path.exists(path)]
    return []


def _is_there(name: str, path: str, typed: Flags, recalled: Recalled) -> bool:
    """Returns whether a remembered file exists. Raises InputError if marks could change for want of it."""
    if os.path.exists(path) or (name == "overrides" and _has_assistants(path)):
        return True
    if name in CLASS_LISTS:
        recalled.remarks.append(say("stored-copy", path=path))
    elif Path(path).name == _FOUND_UNASKED.get(name) or name in typed:  # removed on purpose, or renamed
        recalled.remarks.append(say("gone", path=path))
    else:
        raise InputError(
            explain("folder.input-gone", output=recalled.options.output, path=path),
            in_terminal=f"'{recalled.options.output}' was graded with --{name} {path}, which is no longer there. "
            f"Nothing was changed: give --{name} again, or --forget {name} to grade without it.",
        )
    return False


def _has_assistants(path: str) -> bool:
    return Path(path).name == OVERRIDES_FILE and bool(decision_files([Path(path)]))


def _as_option(name: str, values: list[str]) -> dict[str, Any]:
    if name in _SWITCHES:
        return {_SWITCHES[name]: False}
    kind: Any = Path if name in _FILES else int if name == "seed" else str
    return {name.replace("-", "_"): tuple(map(kind, values)) if name in _REPEATED else kind(values[0])}
