"""What the platforms' Bash scripts share."""

from __future__ import annotations

import shlex

# Its arguments, if any, are the command that each Python is tried under.
FIND_PYTHON = """\
find_python() {
    for name in python3 /usr/bin/python3 python3.{14,13,12,11,10}; do
        if "$@" "$name" -I -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "The grader needs Python 3.10 or later, and found none." >&2
    return 1
}
"""

# The kit refuses such a folder with the status of a broken assignment, which must not earn a zero.
IS_EMPTY = """
is_empty() {
    local found
    found=$(find "$1/." -mindepth 1 \\( -name '.*' -o -name '*~' -o -name '~$*' -o -name __MACOSX \\
        -o -name __pycache__ -o -iname thumbs.db -o -iname desktop.ini \\) -prune -o ! -type d -print) &&
        [ -z "$found" ]
}
"""


def script(*parts: str, **variables: str) -> bytes:
    assignments = "".join(f"{name}={shlex.quote(value)}\n" for name, value in variables.items())
    return "".join(["#!/bin/bash\n", assignments, FIND_PYTHON, *parts]).encode()
