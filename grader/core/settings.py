"""`grader.toml`: a course's settings, without code."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from grader.core.deadline import Deadline, read_deadline
from grader.core.errors import InputError, explain, os_reason, require_known_keys, suggestion
from grader.core.limits import read_limits
from grader.core.results import Criterion
from grader.core.texts import LANGUAGES, Text
from grader.core.texts.decoding import decode, with_plain_line_ends

FILE_NAME = "grader.toml"
OVERRIDES_FILE = "overrides.toml"
FORMAT = 1
DEFAULT_ASSIGNMENT = "nim"
DEFAULT_SEED = 1
MODES = ("exact", "strict", "loose")
ATTEMPTS = ("last", "best")
ROUNDINGS = ("nearest", "up", "down")
_COLUMNS = (
    "id",
    "name",
    "state",
    "score",
    "max_score",
    "needs_review",
    "score_before",
    "team",
    "keys",
    "provisional",
)
_DEEPEST = 50
_MOST_DIGITS = 1000


@dataclass(frozen=True)
class Settings:
    """What the file and the flags chose. Plain data, so that a worker or a kit can rebuild the course from it."""

    assignment: str = DEFAULT_ASSIGNMENT
    language: str | None = None
    wording: str = MODES[0]
    seed: int = DEFAULT_SEED
    year: int | None = None  # in which the output folder was first used
    limits: dict[str, float] = field(default_factory=dict)  # only those that replace the assignment's
    confined: bool = True
    must_confine: bool = False  # in the sandbox, if the kernel cannot
    free_messages: tuple[str, ...] = ()  # forms whose wording is not scored
    weights: dict[str, Decimal] = field(default_factory=dict)
    off: tuple[str, ...] = ()
    scale: Decimal | None = None
    round_to: Decimal | None = None
    rounding: str = ROUNDINGS[0]
    deadline: Deadline | None = None
    attempts: str = ATTEMPTS[0]
    file: Path | None = None  # that they were read from
    by_hand: tuple[Criterion, ...] = ()  # the criteria that the teacher marks

    def changed(self, **values: Any) -> Settings:
        """None, as from a flag not given, changes nothing."""
        return replace(self, **{name: value for name, value in values.items() if value is not None})


def assignment_named_in(folder: Path, name: str) -> str:
    """A name in a settings file is a path from that file's folder, if there is such a folder."""
    return str(folder / name) if os.path.isdir(folder / name) else name


def parse_toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    table = tomllib.loads(text, parse_float=Decimal)
    _require_ordinary(table)
    return table


def read_toml(path: Path) -> dict[str, Any]:
    """As Notepad or PowerShell may have saved it."""
    try:
        return parse_toml(with_plain_line_ends(decode(path.read_bytes())[0]))
    except OSError as error:
        raise InputError(explain("file.unreadable", path=path, reason=os_reason(error))) from None
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise not_toml(path, error) from None


def not_toml(path: Path, error: Exception) -> InputError:
    """The parser's complaint is in English, so the Portuguese has only the line that it names."""
    line = re.search(r"line (\d+)", str(error))
    place = explain("toml.line", line=line[1]) if line else explain("toml.no-line")
    return InputError(explain("file.not-toml", path=path, reason=Text(place.pt, str(error))))


def _require_ordinary(value: object, depth: int = 0) -> None:
    """TOML allows values that Python cannot print, even in an error about them."""
    if depth > _DEEPEST:
        raise ValueError("its tables or lists are nested too deeply")
    if isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            _require_ordinary(part, depth + 1)
    elif isinstance(value, (int, Decimal)) and abs(Decimal(value).adjusted()) > _MOST_DIGITS:
        raise ValueError(f"a number has more than {_MOST_DIGITS} digits")


def read_settings(path: Path | None, usual_seed: int = DEFAULT_SEED) -> Settings:
    """Returns those of `path`, or of a grader.toml in the working folder, or the defaults."""
    path = path or (Path(FILE_NAME) if Path(FILE_NAME).is_file() else None)
    if path is None:
        return Settings(seed=usual_seed)
    return settings_in({"seed": usual_seed} | read_toml(path), path)


def chosen_settings(
    config: Path | None,
    assignment: str | None,
    wording: str | None,
    lang: str | None,
    seed: int | None,
    limit: tuple[str, ...],
    no_confinement: bool,
    must_confine: bool,
    usual_seed: int = DEFAULT_SEED,
) -> Settings:
    """Returns the file's settings, with the flags of these names on top."""
    stored = read_settings(config, usual_seed)
    return stored.changed(
        assignment=assignment,
        language=lang,
        wording=wording,
        seed=seed,
        limits=stored.limits | read_limits(dict(pair.partition("=")[::2] for pair in limit)),
        confined=not no_confinement,
        must_confine=must_confine,
    )


def settings_in(table: dict[str, Any], path: Path) -> Settings:
    try:
        return _settings(table, path)
    except InputError as error:
        raise error.at(path) from None


def _settings(table: dict[str, Any], path: Path) -> Settings:
    version = table.get("format", FORMAT)
    if type(version) is int and version != FORMAT:
        raise InputError(explain("settings.later-format", version=repr(version)))
    for key in table:
        if key not in _KINDS:
            raise InputError(explain("no-setting", key=key, hint=suggestion(key, _KINDS)))
    values = {key: _KINDS[key](key, value) for key, value in table.items()}
    values.pop("format", None)
    if "assignment" in values:
        values["assignment"] = assignment_named_in(path.parent, values["assignment"])
    return Settings(file=path).changed(**values)


def _of_type(kind: type, name: str) -> Any:
    """`name` is that of the type's description in the catalogue."""

    def read(key: str, value: object) -> object:
        if type(value) is not kind:
            description = explain(f"type.{name}")
            raise InputError(explain("settings.type", key=key, description=description, value=repr(value)))
        return value

    return read


def _one_of(options: tuple[str, ...]) -> Any:
    def read(key: str, value: object) -> object:
        if value not in options:
            hint = suggestion(str(value), options)
            raise InputError(explain("settings.one-of", key=key, value=repr(value), hint=hint))
        return value

    return read


def _names(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise InputError(explain("settings.names", key=key))
    return tuple(value)


def number_setting(key: str, value: Any, least: str = "0.0001") -> Decimal:
    if (
        type(value) not in (int, Decimal)
        or not Decimal(value).is_finite()
        or not Decimal(least) <= value <= 10**6
    ):
        raise InputError(explain("settings.number", key=key, least=least, value=value))
    return Decimal(value)


def read_weights(key: str, value: object, prefix: str = "") -> dict[str, Decimal]:
    """TOML reads the unquoted key `a.b` as a table inside a table."""
    weights: dict[str, Decimal] = {}
    for name, points in _of_type(dict, "weights")(key, value).items():
        id = prefix + name
        weights |= (
            read_weights(key, points, f"{id}.")
            if isinstance(points, dict)
            else {id: number_setting(id, points, "0")}
        )
    return weights


def _by_hand(key: str, value: object) -> tuple[Criterion, ...]:
    criteria = []
    for id, table in _of_type(dict, "by_hand")(key, value).items():
        if not isinstance(table, dict):
            raise InputError(explain("criterion.no-id", id=id))
        try:
            criteria.append(_hand_criterion(id, table))
        except InputError as error:
            raise error.at(f"[by_hand.{id}]") from None
    return tuple(criteria)


def _hand_criterion(id: str, table: dict[str, Any]) -> Criterion:
    if not re.fullmatch(r"\w[\w.-]*", id):
        raise InputError(explain("criterion.id"))
    if id in _COLUMNS:
        raise InputError(explain("criterion.column", id=id))
    require_known_keys(table, ("title", "points"), _KINDS)
    title = table.get("title")
    titles: dict[str, Any] = title if isinstance(title, dict) and title else dict.fromkeys(LANGUAGES, title)
    if not all(code in LANGUAGES and isinstance(text, str) and text.strip() for code, text in titles.items()):
        raise InputError(explain("criterion.title"))
    if "points" not in table:
        raise InputError(explain("criterion.points"))
    words = {code: " ".join(text.split()) for code, text in titles.items()}
    return Criterion(id, Text(**words), number_setting("points", table["points"]), by_hand=True)


_KINDS: dict[str, Any] = {
    "format": _of_type(int, "whole"),
    "assignment": _of_type(str, "assignment"),
    "wording": _one_of(MODES),
    "language": _one_of(LANGUAGES),
    "seed": _of_type(int, "whole"),
    "off": _names,
    "free_messages": _names,
    "scale": number_setting,
    "round_to": number_setting,
    "rounding": _one_of(ROUNDINGS),
    "attempts": _one_of(ATTEMPTS),
    "deadline": lambda key, value: read_deadline(_of_type(dict, "deadline")(key, value)),
    "weights": read_weights,
    "by_hand": _by_hand,
    "limits": lambda key, value: read_limits(_of_type(dict, "limits")(key, value)),
}
