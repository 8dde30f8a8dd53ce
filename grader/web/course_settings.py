"""What the desk writes into `course.toml`. Comments, and whatever the teacher did not change, stay as they are."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomlkit
from werkzeug.datastructures import FileStorage

from grader.core.digests import checksum, state_of
from grader.core.files import write_whole
from grader.core.settings import FILE_NAME as SETTINGS
from grader.core.settings import FORMAT as SETTINGS_FORMAT
from grader.core.settings import parse_toml, read_toml
from grader.core.tables import read_rows
from grader.core.texts.names import first_free
from grader.grading import own_file
from grader.marking.roster import roster_in
from grader.term.course import FILE_NAME, FULL_MARKS, course_in
from grader.web.forms import Form, number_in, refusing_the_file, saved_upload
from grader.web.refusals import Conflict, Refusal, say
from grader.web.toml_editing import document_in, set_value

_FILE = Path(FILE_NAME)
_CARRIED_OVER = ("language", "scale", "attempts")  # the first page shows each of them
_MOST = Decimal(10**6)


def seen() -> str:
    """Returns what a form carries, so that it cannot undo a change that it did not show."""
    return checksum(own_file.bytes_of(_FILE))


@contextmanager
def _editing() -> Iterator[Any]:
    """Yields the file's document, and then saves it, unless `grader term` would refuse it."""
    raw = own_file.bytes_of(_FILE)
    document = document_in(raw, _FILE)
    yield document
    text = tomlkit.dumps(document)
    course_in(parse_toml(text), _FILE)
    write_whole(_FILE, own_file.saved_like(raw, text), is_precious=True)


def save_identities(owners: Mapping[str, str | None]) -> None:
    """None takes a line out."""
    with _editing() as document:
        for work, who in owners.items():
            set_value(document.setdefault("identities", tomlkit.table()), work, who)


def save_excused(who: str, assignment: str, is_excused: bool) -> None:
    with _editing() as document:
        table = document.setdefault("excused", tomlkit.table())
        names = [str(name) for name in table.get(who, ()) if name != assignment] + [assignment] * is_excused
        set_value(table, who, names or None)


def add_assignment(name: str, group: str, like: Path | None) -> None:
    """Makes its folder, with some of the settings of the assignment that it is `like`."""
    earlier = read_toml(like / SETTINGS) if like and (like / SETTINGS).is_file() else {}
    if not os.path.lexists(Path(name, SETTINGS)):
        kept = {key: own_file.toml_value(earlier[key]) for key in _CARRIED_OVER if key in earlier}
        write_whole(Path(name, SETTINGS), tomlkit.dumps({"format": SETTINGS_FORMAT, **kept}))
    if group:
        with _editing() as document:
            document["groups"][group]["assignments"].append(name)


def save(form: Form, roster: FileStorage | None) -> None:
    if form.get("seen") != seen():
        raise Conflict("file-changed", file=FILE_NAME)
    with _editing() as document:
        set_value(document, "title", form.get("title", "").strip() or None)
        pass_mark = number_in(form, "pass_mark", say("course.pass-mark"), FULL_MARKS)
        if pass_mark != course_in(parse_toml(tomlkit.dumps(document)), _FILE).pass_mark:
            set_value(document, "pass_mark", pass_mark)
        _set_groups(document, form)
        if roster:
            document["roster"] = _kept_roster(roster)


def _set_groups(document: Any, form: Form) -> None:
    """Each row of the form is a group, and each assignment names its group by that row's number."""
    before, after = document.get("groups", {}), {}
    rows = [name.removeprefix("group") for name in form if re.fullmatch(r"group\d+", name)]
    members = {name.removeprefix("in "): row for name, row in form.items() if name.startswith("in ")}
    for row in rows:
        name, own = form[f"group{row}"].strip(), [one for one, chosen in members.items() if chosen == row]
        if not name and (own or (form.get(f"weight{row}", "").strip() and not form.get(f"was{row}"))):
            raise Refusal("no-title", f"group{row}", label=say("course.group", number=row))
        if name in after:
            raise Refusal("group-twice", f"group{row}", name=name)
        if name:
            after[name] = _group(before.get(form.get(f"was{row}")) or tomlkit.table(), form, row, own)
    if after and not any(table["weight"] for table in after.values()):
        raise Refusal("no-weight", f"weight{rows[0]}")
    if list(after) != list(before):
        document["groups"] = tomlkit.table(is_super_table=True)
        document["groups"].update(after)
    if not after:
        document.pop("groups", None)


def _group(table: Any, form: Form, row: str, assignments: list[str]) -> Any:
    listed = [name for name in table.get("assignments", ()) if name in assignments]
    set_value(table, "assignments", list(dict.fromkeys([*map(str, listed), *assignments])))
    set_value(table, "weight", number_in(form, f"weight{row}", say("course.weight"), _MOST))
    dropped = form.get(f"drop{row}", "").strip() or "0"
    if not re.fullmatch("[0-9]{1,3}", dropped):
        raise Refusal("whole-number", f"drop{row}", label=say("course.drop"))
    if int(dropped) != table.get("drop_lowest", 0):
        table["drop_lowest"] = int(dropped)
    return table


def _kept_roster(upload: FileStorage) -> str:
    """Returns its name in the course's folder, where it replaces no other file."""
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        file = saved_upload(upload, Path(folder))
        with refusing_the_file("roster", file):
            roster_in(read_rows(file), file)
        content = file.read_bytes()
    name = first_free(
        file.stem, lambda tried: state_of(tried) not in ("missing", checksum(content)), "-{}", file.suffix
    )
    write_whole(Path(name), content, is_precious=True)
    return name
