"""Decisions that were made for other files than those that count now."""

from __future__ import annotations

import hashlib
import json

from grader.core.results import Mark, Note
from grader.core.texts import OwnCatalogue
from grader.marking.decisions import Decisions
from grader.marking.doubts import doubt
from grader.marking.overrides import Override
from grader.marking.record import SHORT_HASH, Record
from grader.marking.saved_comments import is_on_a_repair

say = OwnCatalogue("attempts")


def files_digest(mark: Mark, kind: str = "") -> str:
    """Returns a digest of the files' contents that a decision of that kind is about, whatever their names."""
    about = [one.name for one in mark.attempts] if kind == "attempt" else mark.handed_in
    return hashlib.sha256(json.dumps(about).encode()).hexdigest()


def is_stale(override: Override, mark: Mark, record: Record, decisions: Decisions) -> bool:
    """Returns whether the decision was made for other files than those that count now."""
    if override.submission:  # a choice of attempt is made with the last one in view
        current = record.last_name if override.kind == "attempt" else record.attempt_name
        has_changed = override.submission != current
    else:
        first_seen = decisions.first_seen.get(f"{mark.id}:{override.key}")
        has_changed = first_seen not in (None, files_digest(mark, override.kind))
    if not override.sha256:
        return has_changed
    if is_on_a_repair(override, mark):
        return False
    is_other_work = not mark.identifier.startswith(override.sha256)
    if module := _module_digest(override, mark):
        return not module.startswith(override.sha256) and (is_other_work or has_changed)
    return is_other_work


def doubt_about(override: Override, mark: Mark) -> Note:
    """Returns what the teacher is told of a stale decision."""
    if override.kind == "attempt":
        return Note("stale-override", say("stale"), place=override.place)
    digest = (_module_digest(override, mark) or mark.identifier)[:SHORT_HASH]
    key = "stale-review" if override.kind == "reviewed" else "stale-override"
    if override.line and digest:
        key = "stale-line"
    return doubt("stale-override", key if digest else f"{key}.no-file", override, digest=digest)


def _module_digest(override: Override, mark: Mark) -> str:
    """Returns the hash of the module that a comment is on, of which the entry's hash says nothing."""
    if not override.file_name or mark.sections:
        return ""
    return dict(mark.hashes[1:]).get(override.file_name, "")
