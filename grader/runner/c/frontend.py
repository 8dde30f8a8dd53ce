"""One file in C becomes LLVM IR, if gcc on a student's computer would take it. Clang can read no other file."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from grader.core.texts.decoding import with_plain_line_ends
from grader.runner.c import sources
from grader.runner.c.symbols import MAIN
from grader.runner.c.toolchain import CLANG, HEADER_FOLDERS, HERE, TooLarge, Tools

PROGRAM = "/program/"  # where the compiler sees the program's files
_CHECKS = "kernel-address,array-bounds,integer-divide-by-zero,float-divide-by-zero,signed-integer-overflow"
_ALL_CHECKS, MEMORY_CHECKS = f"-fsanitize={_CHECKS}", "-fsanitize=kernel-address"
RECOVERING = f"-fsanitize-recover={_CHECKS}"
# The time to compile a function grows with the square of its branches, and each check of arithmetic adds two.
_MOST_BRANCHES = 1000

_OPTIONS = f"""-x c -std=gnu17 -emit-llvm -disable-llvm-passes -debug-info-kind=limited -fdebug-compilation-dir=.
    -ftrivial-auto-var-init=zero -Dmain={MAIN} -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_PROCESS_CLOCKS
    -fno-caret-diagnostics -ferror-limit 20 -disable-pragma-debug-crash -Wno-error=implicit-function-declaration
    -ivfsoverlay files.json -o unit.ll"""
# undeclared.h has what beginners use of these.
_EMPTY_HEADERS = ("conio.h", "conio.c", "direct.h", "dos.h", "io.h", "process.h")
_INCLUDER = re.compile(r"In file included from (.+):(\d+):")
_MESSAGE = re.compile(r"(.+?):(\d+):\d+: (?:fatal )?(error|warning): (.*?)(?: \[-W(.*)\])?")


class Message(NamedTuple):
    file: str
    line: int
    text: str
    is_error: bool = True
    option: str = ""  # of a warning, or of an error that can be made one


class Unit(NamedTuple):
    """One file with all that it includes."""

    code: str
    messages: list[Message]

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.is_error]

    @property
    def first_error(self) -> Message:
        """Quotes that never close are only a warning, but they explain the error on their line."""
        first = self.errors[0]
        return next(
            (one for one in self.messages if one[:2] == first[:2] and "terminating" in one.text), first
        )


def translated(tools: Tools, path: str, texts: Mapping[str, str], options: Sequence[str] = ()) -> Unit:
    """`texts` are all the files that it may include, by path."""
    unit = _with_declarations(tools, path, texts, options)
    # Whatever error clang can make a warning is only a warning to gcc.
    if allowed := {f"-Wno-error={error.option}" for error in unit.errors if error.option}.difference(options):
        return translated(tools, path, texts, [*options, *allowed])
    if _most_branches(unit.code) > _MOST_BRANCHES and MEMORY_CHECKS not in options:
        return translated(tools, path, texts, [*options, MEMORY_CHECKS])
    if not unit.errors:
        return unit
    # Windows leaves to the student the names that POSIX adds, such as getline.
    plain = _with_declarations(tools, path, texts, [*options, "-std=c17", "-fno-trigraphs"])
    return plain if len(plain.errors) < len(unit.errors) else unit


def _most_branches(code: str) -> int:
    """Returns how many the function with most has."""
    return max(function.count("\n  br ") for function in code.split("\ndefine "))


def _with_declarations(tools: Tools, path: str, texts: Mapping[str, str], options: Sequence[str]) -> Unit:
    unit = _clang(tools, path, texts, options)
    mended = sources.with_declarations(texts[path], [message.text for message in unit.messages])
    if mended == texts[path]:
        return unit
    other = _clang(tools, path, {**texts, path: mended}, options)
    return other if len(other.errors) <= len(unit.errors) else unit


def _clang(tools: Tools, path: str, texts: Mapping[str, str], options: Sequence[str]) -> Unit:
    _write_file_system(tools, {**texts, **{f"/include/0/{name}": "" for name in _EMPTY_HEADERS}})
    folders = [f"-isystem/include/{number}" for number in range(len(HEADER_FOLDERS))]
    folders += dict.fromkeys(f"-iquote{posixpath.dirname(own)}" for own in texts)
    checks = [RECOVERING] if MEMORY_CHECKS in options else [RECOVERING, _ALL_CHECKS]
    is_translated, said = tools.run(
        [*CLANG, *_OPTIONS.split(), "-D__int64=long long", *checks, *options, *folders, path]
    )
    code = with_plain_line_ends(tools.read("unit.ll").decode()) if is_translated else ""
    unit = Unit(code, _messages(said, path, texts))
    if not is_translated and not unit.errors:  # thousands of warnings hid it
        raise TooLarge
    return unit


def _write_file_system(tools: Tools, texts: Mapping[str, str]) -> None:
    """Clang's own holds these files and the headers, each by name, so no path leads out of it."""
    files = dict(_headers())
    for number, (path, text) in enumerate(texts.items()):
        (file := tools.folder / f"{number}.txt").write_bytes(sources.as_compiled(text))
        files[path] = str(file)
    overlay = {
        "version": 0,
        "redirecting-with": "redirect-only",
        "case-sensitive": False,  # as on Windows
        "use-external-names": False,
        "roots": [{"type": "file", "name": path, "external-contents": real} for path, real in files.items()],
    }
    (tools.folder / "files.json").write_bytes(
        json.dumps(overlay, ensure_ascii=False).encode(errors="replace")
    )


@cache
def _headers() -> dict[str, str]:
    headers = {f"/include/0/{name}": str(HERE / name) for name in ("stdlib.h", "windows.h")}
    for number, folder in enumerate(HEADER_FOLDERS):
        for file in folder.rglob("*.h"):
            headers[f"/include/{number}/{file.relative_to(folder).as_posix()}"] = str(file)
    return headers


def _messages(said: str, path: str, texts: Mapping[str, str]) -> list[Message]:
    """One about a header of the library's is put at the line that included it."""
    known = {name.lower(): name for name in texts}
    messages, place = [], (path, 1)
    for line in said.splitlines():
        found = _INCLUDER.fullmatch(line) or _MESSAGE.fullmatch(line)
        if not found:
            continue
        if file := known.get(posixpath.normpath(found[1].replace("\\", "/")).lower()):
            place = file, int(found[2])
        if found.re is _MESSAGE:
            text = found[4].replace(MAIN, "main")
            messages.append(Message(*place, text, found[3] == "error", found[5] or ""))
    return messages
