"""Gradescope: the autograder zip that it expects, and the results.json that it reads."""

from __future__ import annotations

import json
from typing import Any

from grader.ci.hosted._shared import IS_EMPTY, HostedFeedback, script
from grader.core.results import CheckScore, Mark, Results, RunInfo

NEXT_STEP = 'Upload it under "Configure Autograder", and set the autograder\'s points to {most}.'
PACKAGES = "Its setup.sh installs {packages}."

_SETUP = """
set -e
# Gradescope's harness runs on the system's python3, so a newer one only ever goes beside it.
if ! find_python; then
    if command -v apt-get >/dev/null; then
        apt-get update && apt-get install -y python3.11 || true
    else
        dnf install -y python3.11 || true
    fi
    find_python || { echo "Choose Ubuntu 22.04 or later as the base image." >&2; exit 1; }
fi
command -v setpriv || { echo "setpriv is missing: choose Ubuntu 22.04 or later as the base image." >&2; exit 1; }
"""

_INSTALL = """
python=$(find_python)
"$python" -m pip --version || { apt-get update && apt-get install -y python3-pip; } || "$python" -m ensurepip
PIP_BREAK_SYSTEM_PACKAGES=1 "$python" -m pip install $packages
"""

_RUN = """
set -eu
root=${AUTOGRADER_ROOT:-/autograder}
results=$root/results/results.json
rm -f "$results"
if is_empty "$root/submission"; then
    printf '%s' "$nothing_handed_in" >"$results"
    exit
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$root/source/kit.pyz" "$work/"
cp -RP "$root/submission/." "$work/submission"
chmod -R a+rX "$work"
cd "$work"

unprivileged=(env)
if [ "$(id -u)" = 0 ]; then
    # The metadata holds earlier results, with their hidden checks.
    chmod go-rwx "$root/source" "$root/results"
    [ ! -e "$root/submission_metadata.json" ] || chmod go-rwx "$root/submission_metadata.json"
    unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups --no-new-privs env)
fi
python=$(find_python "${unprivileged[@]}")

# The results stay in memory until the kit, and with it the student's program, has ended.
status=0
report=$("${unprivileged[@]}" "$python" -I -X utf8 kit.pyz submission --format gradescope </dev/null) || status=$?
if [ "$status" -gt 1 ] || [ -z "$report" ]; then
    # Without a results.json Gradescope reports an autograder failure, not a mark.
    printf 'The grader failed with status %s, so there is no mark.\\n%s\\n' "$status" "$report" >&2
    exit 3
fi
printf '%s\\n' "$report" >"$results"
"""


def files(run_info: RunInfo, kit: bytes) -> dict[str, bytes]:
    absent = Results(run_info, (Mark("", "", "absent", None, run_info.rubric.max_score),))
    packages = " ".join(run_info.packages)
    return {
        "setup.sh": script(_SETUP, _INSTALL, packages=packages) if packages else script(_SETUP),
        "run_autograder": script(IS_EMPTY, _RUN, nothing_handed_in=render(absent)),
        "kit.pyz": kit,
    }


def render(results: Results) -> str:
    """After a failure of the grader it has no score, which Gradescope takes for an autograder failure."""
    (mark,) = results.marks
    feedback = HostedFeedback(results.run_info, mark)
    document: dict[str, Any] = {
        "output": "\n\n".join(feedback.summary()),
        "output_format": "text",  # the default would render a student's HTML
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {
            "seed": None,  # this file may reach the student
            "grader_version": results.run_info.grader_version,
            "review": [note.text.get(results.run_info.language) for note in mark.review],
            "missing_protections": results.run_info.missing_protections,
            "error": mark.error,
        },
    }
    if mark.state != "error":
        document["score"] = float(mark.score or 0)  # Gradescope has no way to say "nothing handed in"
        document["execution_time"] = round(mark.seconds)
        document["tests"] = [_test(check, feedback) for check in mark.checks]
    return json.dumps(document, indent=2) + "\n"


def _test(check: CheckScore, feedback: HostedFeedback) -> dict[str, Any]:
    criterion, status = check.criterion, check.verdict.status
    title = feedback.title(criterion)
    # A check that is worth nothing and waits for another has nothing to be blamed for.
    fine = status in ("passed", "advice") or (status == "blocked" and not criterion.points)
    return {
        "name": f"{feedback.say('advice')}: {title}" if fine and status != "passed" else title,
        "score": float(check.score),
        "max_score": float(criterion.points),
        "status": "passed" if fine else "failed",
        "output": "\n".join(feedback.details(check)),
        "visibility": "after_published" if criterion.hidden else "visible",
        "tags": [criterion.id],
    }
