"""The command that runs one check again. It gets pasted into a shell, and students choose file names."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence

from grader.core.results import CheckScore, Mark, RunInfo, SourceFile
from grader.reports.visible import visible

_PLAIN = re.compile(r"[\w./:=+-]+")
_ACTIVE_IN_WINDOWS_QUOTES = re.compile(r'["“”„%!$`\n]')


def replay_command(mark: Mark, check_id: str, run_info: RunInfo) -> str:
    """One printable line, or nothing if there is no file to run."""
    path = mark.path_of(check_id)
    if not path:
        return ""
    path = f"./{path}" if path.startswith("-") else path
    return command_line(*run_info.command, "replay", path, check_id, *run_info.replay_options)


def kit_command(check: CheckScore, sources: Sequence[SourceFile], run_info: RunInfo) -> str:
    """For a student, who has only the kit and their own file: nothing, unless those show the same failure."""
    if not sources or not check.verdict.is_fixed or check.criterion.hidden or check.hidden_cause:
        return ""
    if run_info.compiler:  # which no kit has
        return ""
    name = sources[0].name
    if not name.isprintable() or "\\" in name or _ACTIVE_IN_WINDOWS_QUOTES.search(name):
        return ""  # their shell is unknown, and no quoting of this name suits every shell
    options = run_info.replay_options
    wording = ["--wording", run_info.wording] if "--wording" in options else []
    words = ["py", "kit.pyz", "replay", f"./{name}" if name.startswith("-") else name, check.criterion.id]
    return " ".join(map(quote_for_windows, [*words, *wording]))


def command_line(*words: str) -> str:
    return " ".join(map(quote_for_windows if sys.platform == "win32" else quote_for_posix, words))


def quote_for_posix(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if word.isprintable() and "\\" not in word:  # fish obeys a backslash even between single quotes
        return shlex.quote(word)
    # With the quote itself in hexadecimal, a shell that lacks $'…' still reads one harmless word.
    return "$'" + "".join(c if c.isprintable() and c not in "\\'" else _hexadecimal(c) for c in word) + "'"


def quote_for_windows(word: str) -> str:
    """cmd and PowerShell share no escape, so a character that either would obey becomes `?`."""
    if _PLAIN.fullmatch(word.replace("\\", "/")):
        return word
    return '"' + _ACTIVE_IN_WINDOWS_QUOTES.sub("?", visible(word)) + '"'


def _hexadecimal(character: str) -> str:
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "surrogatepass"
    return "".join(f"\\x{byte:02x}" for byte in character.encode("utf-8", errors))
