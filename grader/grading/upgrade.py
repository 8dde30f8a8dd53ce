"""Imports, once, a folder that an earlier release wrote. No other module reads `.grader/state.json`."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader import lms
from grader.core.digests import checksum, digest
from grader.core.errors import InputError, explain, os_reason
from grader.core.files import explained
from grader.core.results import Attempt, Enrolment, Origin, Person, SavedFile, SentMark, Sheet, Work
from grader.core.settings import DEFAULT_ASSIGNMENT, read_settings, read_toml
from grader.core.tables import read_rows
from grader.core.texts import OwnCatalogue, Text
from grader.grading.collecting import collect
from grader.grading.decision_files import decision_files, record_uses
from grader.grading.identity import is_another_assignment
from grader.grading.inputs import now
from grader.grading.options import CLASS_LISTS, Options, recall
from grader.grading.output import EARLIER, EARLIER_STATE, PAGES, has_earlier_release
from grader.grading.problem_set import ProblemSet
from grader.intake.saving import SavedHandin
from grader.marking.entries import entries_of
from grader.store import Store

say = OwnCatalogue("terminal")

_KEPT = "Nothing was changed. Restore it, or grade into another folder with -o and give every option again."
_ENCODINGS = ("utf-8", "utf-8-sig", "cp1252", "utf-16", "mac_roman")
State = dict[str, Any]


def import_earlier_release(store: Store, given: Options) -> list[Text]:
    """Fills a new store from the old files, and commits. Returns what to tell the teacher."""
    folder, file = store.folder, store.folder / EARLIER_STATE
    if not store.is_new or not has_earlier_release(folder):
        return []
    try:
        state = json.loads(file.read_bytes())
        if state["format"] not in (1, 2):
            raise InputError(
                explain("folder.later-version", file=file),
                in_terminal=f"'{file}' was written by a later version: upgrade the grader, or use another -o.",
            )
        _import(store, state if state["format"] == 2 else _from_format_1(state, store, given), given)
    except OSError as error:
        raise InputError(
            explain("upgrade.unreadable", file=file, reason=os_reason(error)),
            in_terminal=f"'{file}' cannot be read ({error.strerror}). {_KEPT}",
        ) from None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise InputError(
            explain("upgrade.damaged", file=file), in_terminal=f"'{file}' is damaged. {_KEPT}"
        ) from None
    kept = folder / EARLIER / "before-upgrade"
    with explained(folder):
        kept.mkdir(parents=True, exist_ok=True)
        for name in store.reports():  # nothing tells whether these were edited
            if "/" not in name:
                shutil.copy(folder / name, kept)
        store.commit()
        file.replace(kept / file.name)
    return [say("imported", folder=kept)]


def _import(store: Store, state: State, given: Options) -> None:
    working = (store.folder.resolve() / (state["working_folder"] or "..")).resolve()
    flags = {
        name: [_moved(value, working, store.folder) for value in values]
        for name, values in state["flags"].items()
    }
    store.set_option("flags", flags)
    store.set_option("working_folder", [state["working_folder"] or "..", str(working)])
    store.set_option("assignment", state["assignment"])
    store.set_option("identity", {"path": flags.get("assignment", [state["assignment"]])[0]})
    store.set_option("seed", int(state["causes"].get("seed", 1)))
    store.set_option("first_seen", dict(state["first_seen"]))
    # Only the seed is written now as it was then.
    store.set_option(
        "last_run", {"causes": {"seed": state["causes"].get("seed", "1")}, "marks": state["marks"]}
    )
    store.set_uploads(
        {row: [SentMark(Decimal(mark), "") for mark in marks] for row, marks in state["uploads"].items()}
    )
    pages = [f"{PAGES}/{Path(summary['page']).name}" for summary in state["marks"].values()]
    pairs = [f"similar/{page.name}" for page in (store.folder / "similar").glob("[0-9a-f]" * 12 + ".html")]
    for name in (*(Path(name).name for name in state["written"]), *pages, *pairs):
        if (store.folder / name).is_file():
            store.add_report(name, checksum((store.folder / name).read_bytes()), "")
    store.set_option("file_names", [PAGES])
    _import_class(store, state)
    for name in CLASS_LISTS:
        with suppress(InputError, LookupError):  # the run says which file is missing
            store.set_option(name, {"file": flags[name][0], "rows": read_rows(working / flags[name][0])})
    if "worksheet" not in flags and (sheet := _filled_sheet(store, state)):
        _import_filled_sheet(store, state, sheet)
    with suppress(InputError):  # the run says what is wrong with them
        files = (
            decision_files([working / path for path in flags.get("overrides", ())])
            if "overrides" in flags
            else []
        )
        entries = [entry for file in files for entry in entries_of(read_toml(file), file)]
        record_uses(files, entries, state["assignment"] + "/")
    for path in flags.get("submissions", ()):
        _collect_last_input(store, working / path, given)


def _moved(value: str, working: Path, output: Path) -> str:
    """Returns a remembered path as it is now. A whole one may lead into the original of which this is a copy."""
    path = Path(value)
    if "inputs" in path.parts[-3:-2] and (output / Path(*path.parts[-3:])).exists():  # dropped on the desk
        return os.path.relpath(output.resolve() / Path(*path.parts[-3:]), working)
    if not path.is_absolute() or not (working / path.name).exists():
        return value
    is_of_a_course = path.parent == working or not path.exists() or (path.parent / output.name).is_dir()
    return path.name if is_of_a_course else value


def _from_format_1(state: State, store: Store, given: Options) -> State:
    """Returns it as format 2. Of the options it had only an overrides file, and `results.json` has some more."""
    results: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        results = json.loads((store.folder / "results.json").read_bytes())
    flags = {"overrides": [state["overrides"]]} if state["overrides"] else {}
    settings = read_settings(given.config)
    if results.get("wording", settings.wording) != settings.wording:
        flags["wording"] = [results["wording"]]
    if int(state["causes"].get("seed", settings.seed)) != settings.seed and settings.seed != 1:
        flags["seed"] = [state["causes"]["seed"]]
    # It has the assignment's own name, and not its folder's.
    name = results.get("assignment", "")
    places = [
        settings.assignment,
        given.assignment,
        *([] if settings.assignment != DEFAULT_ASSIGNMENT else [name]),
    ]
    for path in filter(None, places):
        with suppress(InputError), ProblemSet(replace(settings, assignment=path)) as problem_set:
            if problem_set.name == name or not name:
                name = os.path.basename(os.path.abspath(path))
                flags |= {"assignment": [path]} if path != settings.assignment else {}
                break
    return {**state, "assignment": name, "flags": flags, "working_folder": "", "works": {}, "uploads": {}}


def _import_class(store: Store, state: State) -> None:
    """Adds everyone under their old id, with the files that were kept or else with their mark."""
    enrolments, sheet = [], _filled_sheet(store, state)
    times = {person.number: person.submitted for _, person in sheet.people} if sheet else {}
    for id, summary in state["marks"].items():
        known = state["works"].get(id)
        if known:
            work = Work(id, known["name"], Origin(known["platform"], known["number"], _late(known)))
        elif sheet and (numbered := re.fullmatch(re.escape(summary["name"]) + "_([0-9]+)", id)):
            work = Work(id, summary["name"], Origin(sheet.platform, numbered[1]))
        else:
            work = Work(id, summary["name"])
        submitted = (
            next(filter(None, known["submitted"].values()), "")
            if known
            else times.get(work.origin.number, "")
        )
        attempt = Attempt(0, work, "", submitted, now(), 0, earlier_hashes=tuple(summary["files"]))
        if files := _kept_files(store.folder, id):
            store.add_attempt(attempt, files)
        elif summary["files"] and summary["score"] is not None:
            attempt = replace(
                attempt, work=replace(work, has_files=False), earlier_mark=Decimal(summary["score"])
            )
            store.add_attempt(
                replace(attempt, was_provisional=bool(summary.get("provisional"))), SavedHandin(())
            )
        enrolments.append(Enrolment(id, summary["name"], Person(summary["name"]), work))
    store.set_enrolments(enrolments)


def _late(work: dict[str, Any]) -> bool | None:
    return bool(work["late"]) if work.get("platform") == "canvas" else None


def _filled_sheet(store: Store, state: State) -> Sheet | None:
    file = store.folder / "worksheet.csv"
    with suppress(InputError):
        return lms.sheet_in(read_rows(file), file) if file.name in state["written"] else None
    return None


def _kept_files(folder: Path, id: str) -> SavedHandin | None:
    """Returns the files of a platform's download that were graded, if the folder has them."""
    try:
        _, submissions = json.loads(
            (folder / EARLIER_STATE.parent / "work" / f"{digest(id)}.json").read_bytes()
        )["record"]
    except (OSError, ValueError, LookupError):
        return None
    files: dict[str, SavedFile] = {}
    for _, submission, data in submissions:
        submission = submission.get("original") or submission
        beside = submission["found_as"].rpartition("/")[0]
        contents = [(name, text.encode("latin-1")) for name, text in data]
        for source in filter(None, [submission.get("entry"), *submission["modules"]]):
            contents.append((source["name"], _as_handed_in(source)))
        for name, content in contents:
            name = f"{beside}/{name}".lstrip("/")
            files[name] = SavedFile(name, Path(name), content)
    return SavedHandin(tuple(files.values())) if files else None


def _as_handed_in(source: dict[str, Any]) -> bytes:
    """Returns the bytes of a file that was stored as text: the very same, wherever its checksum can tell."""
    text: str = source["text"]
    if source["cells"]:
        lines, starts = text.splitlines(keepends=True), source["cells"]
        spans = zip(starts, [*starts[1:], len(lines) + 1], strict=True)
        cells = [{"cell_type": "code", "source": lines[start - 1 : end - 1]} for start, end in spans]
        return json.dumps({"cells": cells, "nbformat": 4}).encode()
    for content in _ways_to_save(text):
        if hashlib.sha256(content).hexdigest() == source["sha256"]:
            return content
    return text.encode(errors="replace")


def _ways_to_save(text: str) -> Iterator[bytes]:
    for encoding in _ENCODINGS:
        for line_end in ("\n", "\r\n"):
            yield text.replace("\n", line_end).encode(encoding, "replace")


def _import_filled_sheet(store: Store, state: State, sheet: Sheet) -> None:
    """Format 1 kept no sheet but the one it filled in. Without our marks, that is the teacher's own."""
    marked = {summary["name"] for summary in state["marks"].values() if summary["score"] is not None}
    rows, uploads = [list(row) for row in sheet.rows], store.uploads()
    for index, person in sheet.people:
        cell = rows[index][sheet.grade_column].replace(",", ".")
        if person.name in marked and re.fullmatch(r"[0-9.]+", cell):
            uploads[sheet.key_of(person)] = [SentMark(Decimal(cell), "")]
            rows[index][sheet.grade_column] = ""
    store.set_uploads(uploads)
    store.set_option("worksheet", {"file": "worksheet.csv", "rows": rows})


def _collect_last_input(store: Store, path: Path, given: Options) -> None:
    """Adds the last download, if it is still there: it has the files that the folder did not keep."""
    with suppress(InputError):
        options = recall(Options(given.output, path, no_confinement=given.no_confinement), store).options
        with ProblemSet(options.settings(store.option("seed"))) as problem_set, store.savepoint():
            if not is_another_assignment(store, problem_set):
                collect(store, problem_set, options)
