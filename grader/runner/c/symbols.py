"""The names by which the files of a program, in LLVM IR, reach each other and the library."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

MAIN = "program_main"  # what the compiler is told to call `main`, so that it takes any form of it
OWN = "program."  # begins each name that the program defines, so that none replaces one of the library's

NAME = r'(?:[-\w.$]+|"[^"]*")'
_GLOBAL = re.compile(rf'@({NAME})|"[^"]*"')
_DEFINED = re.compile(
    rf"^(?:define (?!internal)[^@]*@({NAME})|@({NAME}) = (?!external|internal|private))", re.M
)


def names_defined(code: str) -> set[str]:
    """Returns the functions and variables that it gives to other files."""
    return {function or variable for function, variable in _DEFINED.findall(code)}


def renamed(code: str, names: Mapping[str, str]) -> str:
    def new(found: re.Match[str]) -> str:
        return f"@{names[found[1]]}" if found[1] in names else found[0]

    return _GLOBAL.sub(new, code)


def has_assembly(code: str) -> bool:
    return bool(re.search(r"^module asm |^  .*\bcall(br)? [^@\"\n]* asm ", code, re.M))


def constant(name: str, text: str) -> str:
    escaped = "".join(f"\\{byte:02X}" for byte in f"{text}\0".encode())
    return f'{name} = private constant [{len(escaped) // 3} x i8] c"{escaped}", no_sanitize_address\n'


def entry_point(code: str) -> str:
    """Returns a function that calls the `main` which this code defines, whatever that takes and returns."""
    head = re.search(rf"^define (?:\w+ )*?(\w+) @{MAIN}\((.*?)\)", code, re.M)
    assert head
    kinds = [parameter.split()[0] for parameter in head[2].split(", ") if parameter not in ("", "...")]
    given = [
        {(0, "i32"): "%argc", (1, "ptr"): "%argv"}.get(pair, "zeroinitializer") for pair in enumerate(kinds)
    ]
    call = f"call {head[1]} @{MAIN}({', '.join(map(' '.join, zip(kinds, given, strict=True)))})"
    body = f"%code = {call}\n  ret i32 %code" if head[1] == "i32" else f"{call}\n  ret i32 0"
    return f"define i32 @grader_main(i32 %argc, ptr %argv) {{\n  {body}\n}}\n"


def stubs(code: str, names: Collection[str]) -> str:
    """Returns, for each of these functions that the code calls, one that ends the run and says that it is missing."""
    parts = ["declare void @grader_stop(ptr)\n"]
    for head, name in re.findall(r"(?m)^declare ([^@]*@(\w+)\(.*\))", code):
        if name in names:
            parts.append(constant(f"@grader.{name}", f"missing-function\t{name}"))
            parts.append(
                f"define {head} {{\n  call void @grader_stop(ptr @grader.{name})\n  unreachable\n}}\n"
            )
    return "".join(parts)


def with_true_types(code: str, heads: Mapping[str, str]) -> str:
    """Returns it with another file's function declared as defined there, if the call takes no result or has no types.

    The compiler then adapts the call, which the linker would make a trap. `heads` is from `heads_in`.
    """

    def declared(found: re.Match[str]) -> str:
        own, true = found[1], heads.get(found[2], "")
        is_harmless = own.endswith("(...)") or (
            own.startswith("void ") and own.partition("@")[2] == true.partition("@")[2]
        )
        return f"declare {true}" if true and is_harmless else found[0]

    return re.sub(r"(?m)^declare ([^@]*@(\w+)\(.*\)).*", declared, code)


def heads_in(code: str) -> dict[str, str]:
    """Returns the result and the parameters' types of each function that it gives to other files."""
    found = re.findall(r"(?m)^define (?!internal)([^@]*@(\w+)\(.*\))", code)
    return {name: re.sub(rf" %{NAME}(?=[,)])", "", head) for head, name in found}


def with_shared_variables(code: str, names: Collection[str]) -> str:
    """Returns it with those variables, if it gives them no value, left for another file to define, as old gccs do."""

    def shared(found: re.Match[str]) -> str:
        return f"@{found[1]} = weak {found[2]}" if found[1] in names else found[0]

    return re.sub(r"(?m)^@(\w+) = (global .* (?:0|0\.0+e\+00|null|zeroinitializer), align)", shared, code)
