"""The execution files of a Moodle VPL activity.

VPL also hands kept files to a student's own Run, so none is kept: vpl_evaluate.sh, which only an
evaluation starts, sets aside what vpl_execution needs before VPL deletes the teacher's files.
"""

from __future__ import annotations

import base64

from grader.platforms._shell import IS_EMPTY, script
from grader.reports.vpl import GRADE, vpl_text
from grader.results import Conditions, Grade, Results

NEXT_STEP = (
    'Unzip it and upload both files under "Execution files". Mark neither to be kept when running,'
    " and raise the memory limit to 512 MiB."
)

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
    report=$("$python" -I -X utf8 kit.pyz submission --format vpl </dev/null 2>errors)
    if [ $? -gt 1 ] || [ -z "$report" ]; then
        printf '%s' "$grader_failed"
        sed 's/^/>/; s/:=>>/:= >>/g' errors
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


def files(conditions: Conditions, kit: bytes) -> dict[str, bytes]:
    most = conditions.max_score
    evaluate = script(
        IS_EMPTY,
        _EVALUATE,
        kit=_KIT,
        most=f"{most:f}",
        grade_tag=GRADE,
        rescale=_RESCALE,
        nothing_handed_in=vpl_text(Results(conditions, (Grade("", "", "absent", None, most),))),
        grader_failed=vpl_text(Results(conditions, (Grade("", "", "error", None, most),))),
    )
    return {"vpl_evaluate.sh": evaluate, _KIT: base64.encodebytes(kit)}
