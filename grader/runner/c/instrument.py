"""Adds to a program's LLVM IR the calls by which `runtime.c` follows it.

Clang writes one instruction a line, keeps every variable in memory, and ends each instruction with the number of
a note that has its line in the source.
"""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from grader.runner.backends.wasm.messages import GIVEN_CODE, LINES_A_FILE
from grader.runner.c.symbols import MAIN, NAME, constant

_LOCAL = re.compile(rf"%{NAME}")
_FUNCTION = re.compile(rf"^(define [^@]*@({NAME}).*)\n((?:.*\n)*?)\}}$", re.M)
_CALL = re.compile(rf"  (?:(%{NAME}) = )?call [^@\n]*?@({NAME})\(")
_SCALAR = re.compile(rf"  (%{NAME}) = alloca (i\d+|float|double|fp128|ptr), align")
_PART = re.compile(rf"  (%{NAME}) = getelementptr .*?, ptr (%{NAME}),")
_READ = re.compile(rf"  %(?!bf\.load){NAME} = load ")  # a bit field is loaded in order to be written
_READS_TEXT = re.compile(rf"  (?:%{NAME} = )?call [^@]*@(?:strn?cat|strlen|strn?cmp|puts)\(")
_MAY_STOP = re.compile(rf"  (?:%{NAME} = )?(?:call|load|store|ret|[su]div|[su]rem) ")
# As in `while (getchar() != '\n');`, which keeps nothing of what it reads.
_WAIT_FOR_ENTER = re.compile(
    r"(%\S+) = call i32 @getchar\(.*\n  \S+ = icmp ne i32 \1, 10,.*\n  br i1 .*\n"
    r"\nwhile\.body.*\n  br label %while\.cond"
)
_CHARACTER_READERS = {"getchar", "getc", "fgetc"}
_READERS = {"scanf", "fscanf", "fgets", "gets", "getline", "fread", "read", *_CHARACTER_READERS}
_READERS |= {"getch", "getche"}
_FOLLOWS_POINTERS = re.compile(
    r"f?(gets|puts|scanf|printf)|f?(get|put)c|f(read|write|eof|seek|tell)|strn?(len|c..)|ato."
)
_MOST_TO_INLINE = 2000  # instructions: the time to compile a function grows with the square of its branches
_INLINED = Path(__file__).with_name("inlined.ll").read_text().replace("GIVEN_CODE", str(GIVEN_CODE))


class Instrumenter:
    """`files` are the paths of the student's own, and `remarks` what to note as a line of them is run.

    `defined` are the names that the whole program defines, and so are not the library's. This file's loops are
    numbered from `first_loop`.
    """

    def __init__(
        self,
        code: str,
        files: Sequence[str],
        remarks: Mapping[tuple[str, int], str],
        defined: Collection[str],
        first_loop: int,
    ) -> None:
        self._code, self._files, self._remarks, self._loops = code, files, remarks, first_loop
        self._numbers = {path.lower(): number for number, path in enumerate(files)}
        self._defined = {*defined, *(name for _, name, _ in _FUNCTION.findall(code))}
        self._notes = dict(re.findall(r"^(!\d+) = (.*)", code, re.M))
        self._texts: dict[str, str] = {}
        self._watches_for_eof = bool(re.search(r"= icmp \w+ i32 \S+, -1,", code))
        self._asks_feof = "@feof(" in code
        self._ignored = _ignored_results(code)

    def instrumented(self) -> str:
        parts = [_FUNCTION.sub(self._function, self._code), _INLINED]
        if "declare ptr @llvm.stacksave.p0(" not in self._code:
            parts.append("declare ptr @llvm.stacksave.p0()\n")
        return "".join([*parts, *(constant(name, text) for text, name in self._texts.items())])

    def _function(self, found: re.Match[str]) -> str:
        head, name, (label, *body) = found[1], found[2], found[3].splitlines()
        path = _unescaped(self._field(self._field(_note_of(head), "file"), "filename"))
        file = self._numbers.get(posixpath.normpath(path.replace("\\", "/")).lower())
        variables = self._variables(name, body) if file is not None else {}
        owners = _owners(variables, body)
        flags = {variable: f"%grader.has_value.{at}" for at, variable in enumerate(variables)}
        lines = [head, label, "  %grader.snapshot = alloca i32", "  store i32 0, ptr %grader.snapshot"]
        for variable, flag in flags.items():
            lines += [f"  {flag} = alloca i1", f"  store i1 {int(variable != '%retval')}, ptr {flag}"]
        lines += [*self._place(file, self._line(head)), "  %grader.steps = call i64 @grader.step()"]
        uses, last_line = Counter(_LOCAL.findall(found[3])), 0
        uses.subtract(_WAIT_FOR_ENTER.findall(found[3]))
        for instruction in body:
            line = self._line(instruction)
            if not instruction.startswith(" "):  # a label
                last_line = 0
            elif line and line != last_line and _MAY_STOP.match(instruction):
                lines += self._place(file, line)
                last_line = line
            lines += self._uses(instruction, owners, variables, flags)
            lines += self._turn(instruction, file)
            if (call := _CALL.match(instruction)) and call[2] not in self._defined:
                lines += _following(call[2], instruction)
                lines += self._reading(call[2], uses[call[1]] > 1)
            last_line = 0 if " call " in instruction else last_line  # it may have run other lines
            lines += _with_room(instruction)
        if len(body) > _MOST_TO_INLINE:
            lines = [
                f"{line} noinline" if line.startswith("  call void @grader.") else line for line in lines
            ]
        return "\n".join([*lines, "}"])

    def _place(self, file: int | None, line: int) -> Iterator[str]:
        if file is None:
            yield "  call void @grader.in_given_code()"
            return
        yield f"  store i32 {file * LINES_A_FILE + line}, ptr @grader_run, !nosanitize !{{}}"
        if remark := self._remarks.get((self._files[file], line)):
            yield f"  call void @grader_note(ptr {self._text(remark)})"

    def _variables(self, function: str, body: list[str]) -> dict[str, str]:
        """Returns those that start with no value, each with what to note if it is read so."""
        scalars = {found[1] for found in map(_SCALAR.match, body) if found}
        cleared = {name for line in body if "!annotation" in line for name in _LOCAL.findall(line)[:1]}
        variables = {}
        for variable, note in re.findall(rf"#dbg_declare\(ptr (%{NAME}), (!\d+)", "\n".join(body)):
            if variable in cleared:
                cause = "variable-without-value" if variable in scalars else "variable-without-value.whole"
                variables[variable] = f"{cause}\t{_unescaped(self._field(note, 'name'))}"
        if "%retval" in scalars and function != MAIN and function not in self._ignored:
            variables["%retval"] = f"path-without-return\t{_unescaped(function)}"
        return variables

    def _uses(
        self,
        instruction: str,
        owners: Mapping[str, str],
        variables: Mapping[str, str],
        flags: Mapping[str, str],
    ) -> Iterator[str]:
        """Whatever takes a variable's address may give it a value. An array has one once any part of it has."""
        if re.search(r"#dbg_declare| = alloca | = getelementptr ", instruction):
            return
        for variable in filter(None, map(owners.get, _LOCAL.findall(instruction))):
            is_read = _READ.match(instruction)
            if is_read or _READS_TEXT.match(instruction):
                yield f"  call void @grader.use(ptr {flags[variable]}, ptr {self._text(variables[variable])})"
            if not is_read:
                yield f"  store i1 {int('!annotation' not in instruction)}, ptr {flags[variable]}, !nosanitize !{{}}"

    def _turn(self, instruction: str, file: int | None) -> Iterator[str]:
        loop = re.search(r"!llvm\.loop (!\d+)", instruction)
        if not loop or file is None:
            return
        lines = [
            int(self._field(note, "line") or 0) for note in re.findall(r"!\d+", self._notes[loop[1]])[1:3]
        ]
        first, last = (file * LINES_A_FILE + line for line in (lines[0], max(lines)))
        self._loops += 1
        yield f"  call void @grader.turn(i32 {self._loops}, i32 {first}, i32 {last}, ptr %grader.snapshot)"

    def _reading(self, function: str, is_used: bool) -> Iterator[str]:
        """A program is ready for the end of its input only where it looks for it."""
        if function in _READERS:
            is_ready = is_used and (self._watches_for_eof or function not in _CHARACTER_READERS)
            yield f"  call void @grader_reading(i32 {int(is_used)}, i32 {int(is_ready or self._asks_feof)})"

    def _text(self, text: str) -> str:
        return self._texts.setdefault(text, f"@grader.text.{len(self._texts)}")

    def _line(self, instruction: str) -> int:
        return int(self._field(_note_of(instruction), "line") or 0)

    def _field(self, note: str, name: str) -> str:
        found = re.search(rf'[( ]{name}: (?:"([^"]*)"|([!\d]+))', self._notes.get(note, ""))
        return found[1] or found[2] or "" if found else ""


def _owners(variables: Collection[str], body: list[str]) -> dict[str, str]:
    """Returns, for the address of each of these variables or of a part of it, that variable."""
    owners = {variable: variable for variable in variables}
    for part in filter(None, map(_PART.match, body)):
        if part[2] in owners:
            owners[part[1]] = owners[part[2]]
    # Nothing may come before a phi, so a variable whose address goes through one is not followed.
    lost = {owners.get(name) for line in body if " = phi " in line for name in _LOCAL.findall(line)}
    return {address: variable for address, variable in owners.items() if variable not in lost}


def _unescaped(name: str) -> str:
    return unquote(name.strip('"').replace("%", "%25").replace("\\\\", "%5C").replace("\\", "%"))


def _note_of(instruction: str) -> str:
    found = re.search(r"!dbg (!\d+)", instruction)
    return found[1] if found else ""


def _following(function: str, call: str) -> Iterator[str]:
    """Tests the pointers that the library is sure to follow. It may not follow those that a format describes."""
    pointers = (
        re.findall(rf"ptr noundef (%{NAME}|null)", call) if _FOLLOWS_POINTERS.fullmatch(function) else []
    )
    if function.endswith(("scanf", "printf")):
        pointers = re.findall(rf"@{function}\(ptr noundef (%{NAME}|null)", call)
    yield from (f"  call void @grader_follow(ptr {pointer})" for pointer in pointers)


def _with_room(instruction: str) -> list[str]:
    """Returns the instruction, changed if it makes room for a result or for an array of a variable length."""
    if result := re.match(r"  %retval = alloca (.*), align", instruction):
        return [instruction, f"  store {result[1]} zeroinitializer, ptr %retval"]
    array = re.match(rf"  %(vla\d*) = alloca (.*), i32 (%{NAME})(, align.*)", instruction)
    if not array:
        return [instruction]
    name, kind, length, rest = array.groups()
    return [
        f"  %grader.{name} = call i32 @grader_length(i32 {length})",
        f"  %{name} = alloca {kind}, i32 %grader.{name}{rest}",
    ]


def _ignored_results(code: str) -> Collection[str]:
    """Returns the functions that are called here, and never for their result."""
    called, used = set(), set()
    for _, _, body in _FUNCTION.findall(code):
        uses = Counter(_LOCAL.findall(body))
        for result, function in _CALL.findall(body):
            called.add(function)
            if uses[result] > 1:
                used.add(function)
    return called - used
