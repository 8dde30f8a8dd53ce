"""A program's files become one WebAssembly module, or the first error in them."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import RunnerError
from grader.runner.backends.wasm.messages import STACK_BYTES
from grader.runner.c import sources
from grader.runner.c.frontend import MEMORY_CHECKS, PROGRAM, RECOVERING, Message, Unit, translated
from grader.runner.c.instrument import Instrumenter
from grader.runner.c.symbols import (
    MAIN,
    OWN,
    entry_point,
    has_assembly,
    heads_in,
    names_defined,
    renamed,
    stubs,
    with_shared_variables,
    with_true_types,
)
from grader.runner.c.toolchain import CLANG, TooLarge, Tools, runtime_source
from grader.runner.run import Crash

_TEACHERS = "/teacher/"  # where the compiler sees the teacher's main, and only while it compiles that
_MOST_MEMORY_BYTES = 1500 << 20
_LOOPS_A_FILE = 100_000
# A function with many accesses to memory has them checked by calls, which add no branches.
_TO_OBJECT = f"""-emit-obj {MEMORY_CHECKS} {RECOVERING} -mllvm -asan-mapping-offset={STACK_BYTES}
    -mllvm -asan-instrumentation-with-call-threshold=150"""
_TO_LINK = f"""wasm-ld --stack-first -zstack-size={STACK_BYTES} --export=__stack_pointer --strip-debug --threads=1
    --wrap=read --wrap=readv --wrap=write --wrap=writev --wrap=vfprintf --wrap=strlen --wrap=strnlen
    --warn-unresolved-symbols -o program.wasm"""


class Build(NamedTuple):
    module: bytes = b""
    crash: Crash | None = None


class _Failed(Exception):
    """Its argument is the `Message`."""


def build(
    own: Mapping[str, str],
    given: Mapping[str, str],
    main: tuple[str, str] | None,
    library: Sequence[str],
    memory_mb: int,
) -> Build:
    """`own` has the student's files, the entry first. `given` has the teacher's, and `main` one that calls them."""
    entry = next(iter(own))
    # A file of the teacher's replaces the student's of that name, unless it is the very one to be written.
    texts = {PROGRAM + name: text for name, text in {**own, **given, entry: own[entry]}.items()}
    students = {PROGRAM + name: texts[PROGRAM + name] for name in own}
    # Windows may hold the folder for a moment after the compiler has ended.
    with tempfile.TemporaryDirectory(prefix="grader-c-", ignore_cleanup_errors=True) as folder:
        tools = Tools(Path(folder))
        try:
            units = _units(tools, texts)
            if main:
                units = [unit._replace(code=renamed(unit.code, {MAIN: "unused.main"})) for unit in units]
                # It sees no file of the student's, which could otherwise read it or change its meaning.
                teachers = {_TEACHERS + name: text for name, text in [*given.items(), main]}
                units.append(translated(tools, _TEACHERS + main[0], teachers))
            _require_sound(units, students)
            objects = _objects(tools, units, list(students))
            # The program's arrays come last, so that what runs past them spoils nothing of the library's.
            missing = _link(tools, [*library, *objects], students, objects[-1] if main else "", memory_mb)
            # A function that was not written fails when it is called, so the others keep their points.
            if missing:
                objects.append(_object(tools, stubs(units[-1].code, missing), len(objects)))
                _link(tools, [*library, *objects], students, "", memory_mb)
            return Build(tools.read("program.wasm"))
        except TooLarge:
            return Build(crash=Crash("too-large"))
        except _Failed as failed:
            error: Message = failed.args[0]
            file = error.file.removeprefix(PROGRAM).removeprefix(_TEACHERS)
            return Build(crash=Crash("error", message=error.text[:300], file=file, line=error.line))


def _units(tools: Tools, texts: Mapping[str, str]) -> list[Unit]:
    """Returns the entry, and each other .c file that none includes."""
    included = {sources.base_name(name) for text in texts.values() for name in sources.included(text)}
    entry, *others = texts
    apart = [
        path for path in others if path.lower().endswith(".c") and sources.base_name(path) not in included
    ]
    return [translated(tools, path, texts) for path in (entry, *apart)]


def _require_sound(units: Sequence[Unit], students: Mapping[str, str]) -> None:
    for unit in units:
        if unit.errors:
            raise _Failed(unit.first_error)
        if has_assembly(unit.code):  # its .incbin would read any file
            raise _failed_at("(__)?asm(__)?", students, "assembly is not accepted")
    if not any(MAIN in names_defined(unit.code) for unit in units):
        raise _failed_at("(?i:m[ai]{2}n)", students, "there is no main")


def _objects(tools: Tools, units: Sequence[Unit], students: Sequence[str]) -> list[str]:
    defined = Counter(name for unit in units for name in names_defined(unit.code))
    repeated = {name for name, count in defined.items() if count > 1}
    heads = {name: head for unit in units for name, head in heads_in(unit.code).items()}
    objects = []
    for number, unit in enumerate(units):
        remarks = {one[:2]: remark for one in unit.messages if (remark := sources.remark_on(one.text))}
        code = Instrumenter(unit.code, students, remarks, defined, number * _LOOPS_A_FILE).instrumented()
        code = with_true_types(with_shared_variables(code, repeated), heads)
        if MAIN in names_defined(code):
            code += entry_point(code)
        declared = re.findall(r"(?m)^declare [^@]*@(\w+)\(", code)
        names = {name: f"own_{name}" for name in _stood_in_for().intersection(declared)}
        names |= {name: '"{}{}"'.format(OWN, name.strip('"')) for name in defined}
        objects.append(_object(tools, renamed(code, names), number))
    return objects


def _object(tools: Tools, code: str, number: int) -> str:
    (tools.folder / "unit.ll").write_bytes(code.encode())
    is_compiled, said = tools.run([*CLANG, *_TO_OBJECT.split(), "unit.ll", "-o", f"{number}.o"])
    if not is_compiled:
        raise RunnerError(f"the compiler could not finish: {said[:300]}")
    return f"{number}.o"


def _link(
    tools: Tools, objects: list[str], students: Mapping[str, str], main: str, memory_mb: int
) -> set[str]:
    """Returns the names that only `main`, the teacher's object, uses and nothing defines."""
    memory = min(memory_mb << 20, _MOST_MEMORY_BYTES)
    data = STACK_BYTES + ((2 * STACK_BYTES + memory) // 7 & ~0xFFFF)  # after the sanitizer's eighth
    layout = [f"--global-base={data}", f"--max-memory={data + memory}"]
    is_linked, said = tools.run([*_TO_LINK.split(), *layout, *objects])
    undefined = re.findall(r": (\d+\.o): undefined symbol: (.*)", said)
    for file, name in undefined:
        if file != main:
            raise _failed_at(re.escape(name), students, f"undefined reference to '{name}'")
    if twice := re.search(rf"duplicate symbol: {OWN}(.*)", said):
        name = twice[1].replace(MAIN, "main")
        raise _failed_at(re.escape(name), students, f"redefinition of '{name}'")
    if "maximum memory too small" in said:
        raise TooLarge
    if not is_linked:
        raise RunnerError(f"the linker could not finish: {said[:300]}")
    return {name for _, name in undefined}


def _failed_at(word: str, students: Mapping[str, str], text: str) -> _Failed:
    """Returns an error at the first line whose code has such a word, or else where the entry ends."""
    for path, source in students.items():
        if line := sources.line_with(word, source):
            return _Failed(Message(path, line, text))
    path, source = next(iter(students.items()))
    return _Failed(Message(path, source.rstrip().count("\n") + 1, text))


@cache
def _stood_in_for() -> frozenset[str]:
    return frozenset(re.findall(r"\bown_(\w+)\(", runtime_source()))
