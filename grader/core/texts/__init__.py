"""Sentences in every language at once, and the catalogues that they come from."""

from __future__ import annotations

import json
import os
import pkgutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

LANGUAGES = ("pt", "en")


@dataclass(frozen=True)
class Text:
    """A sentence in Portuguese, English or both. The reader's language is picked when it is shown."""

    pt: str = ""
    en: str = ""

    def get(self, language: str) -> str:
        return (self.pt or self.en) if language == "pt" else (self.en or self.pt)


def as_text(value: Text | str) -> Text:
    return value if isinstance(value, Text) else Text(value, value)


def join(parts: Iterable[Text | str | None], separator: Text | str = " ") -> Text:
    texts, between = [as_text(part) for part in parts if part], as_text(separator)
    return Text(*(between.get(language).join(text.get(language) for text in texts) for language in LANGUAGES))


class Catalogue:
    """The sentences in `STEM.pt.json` and `STEM.en.json`, either of which may be missing.

    Calling it with a key fills that sentence's `{slots}` in each language.
    """

    def __init__(self, stem: str | os.PathLike[str]) -> None:
        self._stem = os.fspath(stem)

    def __call__(self, key: str, /, **slots: object) -> Text:
        if key not in self:
            raise KeyError(f"no message {key!r} in {self._stem}.pt.json or {self._stem}.en.json")
        return Text(*(self._fill(key, language, slots) for language in LANGUAGES))

    def __contains__(self, key: str) -> bool:
        return any(key in sentences for sentences in self._sentences.values())

    def _fill(self, key: str, language: str, slots: dict[str, object]) -> str:
        values = {name: v.get(language) if isinstance(v, Text) else v for name, v in slots.items()}
        return self._sentences[language].get(key, "").format_map(values)

    @cached_property
    def _sentences(self) -> dict[str, dict[str, str]]:
        return {language: json.loads(self._read(f"{self._stem}.{language}.json")) for language in LANGUAGES}

    def _read(self, name: str) -> bytes:
        try:
            return Path(name).read_bytes()
        except FileNotFoundError:  # tried all the same, so that a regrade notices when it appears
            return b"{}"


class OwnCatalogue(Catalogue):
    """One of the grader's catalogues: a resource of this package, so that it also loads from a zip."""

    def _read(self, name: str) -> bytes:
        return pkgutil.get_data(__name__, name) or b"{}"
