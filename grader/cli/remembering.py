"""An output folder remembers the flags that it was graded with, so that forgetting one undoes nothing."""

from __future__ import annotations

import os
import shlex
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

import click

from grader.cli.options import Command
from grader.core.errors import InputError
from grader.core.settings import FILE_NAME, OVERRIDES_FILE, read_settings
from grader.grading.output import OutputFolder
from grader.grading.state import State

_FILES = ("config", "worksheet", "roster", "overrides", "compare-with", "starter")
_NAMES = ("assignment", *_FILES, "column", "wording", "lang", "seed", "limit", "no-copies")
_REPEATED = ("overrides", "limit", "compare-with", "starter")
_FOUND_UNASKED = {"config": FILE_NAME, "overrides": OVERRIDES_FILE}
Flags = dict[str, list[str]]


@dataclass
class Memory:
    state: State  # of the run before
    flags: Flags = field(default_factory=dict)  # of this run, given or remembered
    recalled: list[str] = field(default_factory=list)  # as they would be typed
    gone: list[str] = field(default_factory=list)  # files that were remembered and have been removed
    replaced: list[str] = field(default_factory=list)  # overrides files that others took the place of
    assignment: str = ""


def remembering(command: Command) -> Command:
    """Fills in the flags that were left out, and gives the command a `memory`."""

    @wraps(command)
    def with_memory(forget: tuple[str, ...], **options: Any) -> None:
        given = {}
        options["no_copies"] = "" if options["copies"] is False else None  # a flag without a value
        forget += ("no-copies",) if options["copies"] else ()
        for name in _NAMES:
            typed = options[name.replace("-", "_")]
            given[name] = [
                str(value) for value in (typed if name in _REPEATED else [typed]) if value is not None
            ]
        state = OutputFolder(options["output"]).state()
        memory = _recall(given, options["output"], state, forget)
        if state.assignment and memory.assignment != state.assignment:
            memory = _recall(given, options["output"], state, {*forget, *_NAMES} - {"overrides"})
        for name in _NAMES:
            kind: Any = Path if name in _FILES else int if name == "seed" else str
            values = tuple(map(kind, memory.flags.get(name, ())))
            options[name.replace("-", "_")] = values if name in _REPEATED else next(iter(values), None)
        options["copies"] = options.pop("no_copies") is None
        command(memory=memory, **options)

    return click.option(
        "--forget",
        multiple=True,
        type=click.Choice(_NAMES),
        metavar="OPTION",
        help="Drop an option that the folder remembers, as in --forget roster.",
    )(with_memory)


def _recall(given: Flags, output: Path, state: State, forget: Collection[str]) -> Memory:
    memory, missing = Memory(state), []
    then = os.path.normpath(os.path.join(os.path.realpath(output), state.working_folder))
    # To name only some of the overrides files is to forget the others. To name a new one is to choose again.
    known = [_from_here(path, then) for path in state.flags.get("overrides", [])]
    names_another = any(not any(_is_same(path, other) for other in known) for path in given["overrides"])
    for name in _NAMES:
        earlier = [] if name in forget else state.flags.get(name, [])
        values = []
        for value in _not_replaced(name, earlier, given[name]):
            if name in _FILES or (name == "assignment" and os.path.isdir(os.path.join(then, value))):
                value = _from_here(value, then)
            if name in _FILES and any(_is_same(value, other) for other in given[name]):
                continue
            is_usual = Path(value).name == _FOUND_UNASKED.get(name)
            if name in _FILES and not os.path.exists(value):
                if is_usual or given[name]:  # removed on purpose, or renamed
                    memory.gone.append(value)
                else:
                    missing.append((name, value))
                continue
            if name == "overrides" and names_another:
                memory.replaced.append(value)
                continue
            values.append(value)
            if value != _FOUND_UNASKED.get(name):
                memory.recalled.append(shlex.join([f"--{name}", value] if value else [f"--{name}"]))
        values += given[name]
        if not values and name in _FOUND_UNASKED and os.path.isfile(_FOUND_UNASKED[name]):
            values = [_FOUND_UNASKED[name]]
        if name in _FILES:
            values = list({os.path.realpath(value): value for value in values}.values())
        if values:
            memory.flags[name] = values
    config = memory.flags.get("config")
    named = memory.flags.get("assignment") or [read_settings(Path(config[0]) if config else None).assignment]
    memory.assignment = os.path.basename(os.path.abspath(named[0]))
    for name, value in missing:
        if name in ("config", "overrides") or memory.assignment == state.assignment:
            raise InputError(
                f"'{output}' was graded with --{name} {value}, which is no longer there. Nothing was "
                f"changed: give --{name} again, or --forget {name} to grade without it."
            )
    return memory


def _not_replaced(name: str, earlier: list[str], given: list[str]) -> list[str]:
    """Different limits add up. Overrides files are looked at one by one."""
    if name == "limit":
        names = {limit.partition("=")[0] for limit in given}
        return [limit for limit in earlier if limit.partition("=")[0] not in names]
    return earlier if name == "overrides" or not given else []


def _from_here(path: str, working_folder: str) -> str:
    """A path that was typed in another working folder."""
    if os.path.isabs(path) or _is_same(working_folder, "."):
        return path
    whole = os.path.normpath(os.path.join(working_folder, path))
    return os.path.relpath(whole) if Path(whole).is_relative_to(os.getcwd()) else whole


def _is_same(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
