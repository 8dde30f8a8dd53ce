"""Python stops at the first syntax error. A beginner should hear of the next ones in the same round."""

from __future__ import annotations

from grader.core.texts.parsing import parse

_MOST = 30


def later_errors(source: str) -> list[int]:
    """The lines at which Python stops next, when each line at which it stopped is passed over."""
    lines = source.split("\n")
    found: list[int] = []
    while len(found) <= _MOST:
        line = _first_error("\n".join(lines))
        if not max(found, default=0) < line <= len(lines):
            break
        found.append(line)
        text = lines[line - 1]
        if sum(map(text.count, "([{")) != sum(map(text.count, ")]}")) and text.rstrip().endswith(
            ("(", "[", ",")
        ):
            break  # the statement goes on, and its other lines would look wrong without this one
        following = next((other for other in lines[line:] if other.strip()), "")
        opens_a_block = len(_indentation(following)) > len(_indentation(text))
        lines[line - 1] = _indentation(text) + ("if True:" if opens_a_block else "pass")
    return found[1:]


def _first_error(source: str) -> int:
    """0 if there is none, or if it is in the indentation, which passing over a line may itself upset."""
    error = parse(source)
    if not isinstance(error, SyntaxError) or isinstance(error, IndentationError):
        return 0
    return error.lineno or 0


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
