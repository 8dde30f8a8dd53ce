"""Moodle's VPL: an activity's execution files, and the text that it parses.

VPL also hands kept files to a student's own Run, so none is kept: vpl_evaluate.sh, which only an
evaluation starts, sets aside what vpl_execution needs before VPL deletes the teacher's files.
"""

from __future__ import annotations

import base64
import re

from grader.ci.hosted._shared import IS_EMPTY, HostedFeedback, script
from grader.core.results import CheckScore, Mark, Results, RunInfo
from grader.core.texts.numbers import format_points
from grader.reports.terminal import SYMBOLS
from grader.reports.visible import visible

NEXT_STEP = (
    'Unzip it and upload both files under "Execution files". Mark neither to be kept when running,'
    " and raise the memory limit to 512 MiB."
)
PACKAGES = (
    "An activity cannot install packages, so ask the jail server's administrator to run: "
    "python3 -m pip install {packages}. Until then nobody gets a mark. Large ones need a memory limit of 1 GiB."
)

_GRADE = "Grade :=>>"
_INSIDE_A_MARKER = re.compile(r"(?<=:=)(?=>>)|(?<=<\|)(?=--)|(?<=--)(?=\|>)")

# Text, as VPL carries only a few extensions as binary. It gives ".b64" a meaning of its own.
_KIT = "grader_kit.txt"

_EVALUATE = """
rm -rf vpl_execution .grader
. ./vpl_environment.sh
set -e
python=$(find_python)
mkdir -p .grader/submission
"$python" -I -m base64 -d "$kit" >.grader/kit.pyz

while IFS= read -r name; do
    # VPL lists a student's file even when one of the teacher's has taken its place.
    case $name in "" | "$kit" | vpl_* | common_script.sh | .grader/*) continue ;; esac
    mkdir -p ".grader/submission/$(dirname -- "$name")"
    cp -- "$name" ".grader/submission/$name"
done <<<"$VPL_SUBFILES"

lowest=${VPL_GRADEMIN:-0}
highest=${VPL_GRADEMAX:-$most}

evaluate() {
    cd .grader || { printf '%s' "$grader_failed"; return; }
    if is_empty submission; then
        printf '%s' "$nothing_handed_in"
        return
    fi
    # The student sees all that is printed here, and an error may quote a hidden case.
    report=$("$python" -I -X utf8 kit.pyz submission --format vpl </dev/null 2>/dev/null)
    if [ $? -gt 1 ] || [ -z "$report" ]; then
        printf '%s' "$grader_failed"
        return
    fi
    last=${report##*$'\\n'}
    if [[ $last != "$grade_tag"* ]]; then
        printf '%s\\n' "$report"
    elif grade=$("$python" -I -c "$rescale" "${last#"$grade_tag"}" "$most" "$lowest" "$highest"); then
        printf '%s\\n' "${report%$'\\n'*}" "$grade_tag$grade"
    else
        printf '%s' "$grader_failed"
    fi
}

{
    echo '#!/bin/bash'
    for name in python most lowest highest grade_tag rescale nothing_handed_in grader_failed; do
        printf '%s=%q\\n' "$name" "${!name}"
    done
    declare -f is_empty evaluate
    echo evaluate
} >vpl_execution
chmod +x vpl_execution
"""

# Moodle stores five decimal places.
_RESCALE = (
    "import sys; score, most, low, high = map(float, sys.argv[1:]); "
    'print(f"{low + (high - low) * score / most:.5f}".rstrip("0").rstrip("."))'
)


def files(run_info: RunInfo, kit: bytes) -> dict[str, bytes]:
    most = run_info.rubric.max_score
    evaluate = script(
        IS_EMPTY,
        _EVALUATE,
        kit=_KIT,
        most=f"{most:f}",
        grade_tag=_GRADE,
        rescale=_RESCALE,
        nothing_handed_in=render(Results(run_info, (Mark("", "", "absent", None, most),))),
        grader_failed=render(Results(run_info, (Mark("", "", "error", None, most),))),
    )
    return {"vpl_evaluate.sh": evaluate, _KIT: base64.encodebytes(kit)}


def render(results: Results) -> str:
    """The grade is the last line, on the course's scale. Without a mark there is no such line."""
    (mark,) = results.marks
    feedback = HostedFeedback(results.run_info, mark)
    if mark.score is None:
        return _comment_block(_quoted(feedback.summary()))
    lines = [
        "-" + feedback.say("mark", score=mark.score, most=mark.max_score),
        *_quoted(feedback.summary()),
    ]
    lines += ["-" + feedback.say("checks"), *_quoted([_check_line(check, feedback) for check in mark.checks])]
    for check in mark.checks:
        worth_telling = check.verdict.status != "blocked" or check.criterion.points
        if not check.criterion.hidden and worth_telling and (details := feedback.details(check)):
            lines += ["-" + _check_line(check, feedback), *_quoted(details)]
    return f"{_comment_block(lines)}{_GRADE}{mark.score:f}\n"


def _comment_block(lines: list[str]) -> str:
    """Markers are split wherever they stand, so that nothing rests on how strictly VPL looks for them."""
    return "\n".join(["<|--", *(_INSIDE_A_MARKER.sub(" ", line) for line in lines), "--|>", ""])


def _quoted(texts: list[str]) -> list[str]:
    return [f">{line}" for text in texts for line in visible(text).split("\n")]


def _check_line(check: CheckScore, feedback: HostedFeedback) -> str:
    criterion, language = check.criterion, feedback.run_info.language
    title = feedback.say("hidden") if criterion.hidden else feedback.title(criterion)
    points = f" [{'/'.join(format_points(value, language) for value in check.shown)}]"
    return f"{SYMBOLS[check.verdict.status]} {title}{points if criterion.points else ''}"
