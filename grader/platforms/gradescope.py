"""The autograder zip that Gradescope expects."""

from __future__ import annotations

from grader.platforms._shell import IS_EMPTY, script
from grader.reports.gradescope import gradescope_json
from grader.results import Conditions, Grade, Results

NEXT_STEP = 'Upload it under "Configure Autograder", and set the autograder\'s points to {most}.'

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


def files(conditions: Conditions, kit: bytes) -> dict[str, bytes]:
    absent = Results(conditions, (Grade("", "", "absent", None, conditions.max_score),))
    return {
        "setup.sh": script(_SETUP),
        "run_autograder": script(IS_EMPTY, _RUN, nothing_handed_in=gradescope_json(absent)),
        "kit.pyz": kit,
    }
