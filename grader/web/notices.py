"""What the desk says after an action: what was done, to whom, and whose marks it changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from textwrap import shorten

from grader.core.texts import Text, as_text, join
from grader.core.texts.names import first_few
from grader.core.texts.numbers import number_text
from grader.grading.own_file import NewEntry
from grader.marking.entries import KINDS, Table
from grader.web.open_class import OpenClass
from grader.web.refusals import say

_MOST_NAMED = 6
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Notice:
    """The next page shows it once. If the action needs a run, that is the page after the run."""

    text: Text
    before: Mapping[str, Decimal | None] = field(default_factory=dict)  # everyone's score
    is_failure: bool = False

    def changed(self, current: OpenClass) -> list[str]:
        """Returns those whose mark is no longer what it was before the action."""
        return [id for id, score in current.scores().items() if self.before and self.before.get(id) != score]


def described(entries: Sequence[NewEntry], current: OpenClass) -> Text:
    """Returns what one action's entries decide, each with the students whom it reaches."""
    reached: dict[Text, list[str]] = defaultdict(list)
    is_about_students = any(section == "override" for section, _ in entries)
    for section, fields in entries:
        if section == "override":
            reached[_decision(fields, entries, current)] += current.reached_by(fields)
        elif not is_about_students:  # or else it only serves those decisions
            reached[_about_the_class(section, fields, current)] = []
    sentences = []
    for what, ids in reached.items():
        sentences.append(say("told.whom", what=what, names=names_of(ids, current)) if ids else what)
    return join(sentences, "; ")


def names_of(ids: Sequence[str], current: OpenClass) -> Text:
    """Returns the first few, with their number if there are more."""
    names = [current.names[id] for id in dict.fromkeys(ids)]
    few = first_few(names, _MOST_NAMED)
    return say("told.many", count=len(names), names=few) if names[_MOST_NAMED:] else as_text(few)


def _decision(fields: Table, entries: Sequence[NewEntry], current: OpenClass) -> Text:
    kind = next((kind for kind in KINDS if kind in fields), "comment")
    value = fields.get(kind, "")
    if kind == "check":
        what = _result(fields, current)
    elif kind == "attempt":
        what = say("decided.attempt", text=current.attempt_number(fields))
    elif kind == "mark":
        what = say("decided.mark", score=number_text(value))
    elif kind in ("comment", "bank"):
        text = value if kind == "comment" else _bank_text(value, entries, current)
        what = say("told.comment", text=_quoted(text))
        what = join([what, say("on-line", line=fields["line"]) if "line" in fields else None], ", ")
    else:
        what = say(f"decided.{kind}", text=str(value).rpartition("/")[2])
    return say("told.removed", what=what) if fields.get("withdrawn") else what


def _result(fields: Table, current: OpenClass) -> Text:
    titles = {line.id: line.title for line in current.run_info.rubric.criteria}
    title = titles.get(fields["check"]) or as_text(fields["check"])
    if fields.get("withdrawn"):
        return title
    if fields.get("status") == "passed":
        return say("decided.passed", title=title)
    return say("decided.check", title=title, score=number_text(fields.get("score", 0)))


def _about_the_class(section: str, fields: Table, current: OpenClass) -> Text:
    key = f"told.{section}.withdrawn" if fields.get("withdrawn") else f"told.{section}"
    if section == "share":
        return say(key, name=fields["assistant"], count=len(fields.get("student", ())))
    if section == "bank":
        return say(key, text=_quoted(_bank_text(fields["id"], [(section, fields)], current)))
    return say(f"{key}.{fields['status']}" if section == "wording" else key)


def _bank_text(id: str, entries: Sequence[NewEntry], current: OpenClass) -> str:
    """Returns the comment's words, even if it is new or has been deleted."""
    known = [(entry.section, entry.fields) for entry in current.gradebook.decisions.entries]
    for section, fields in reversed([*known, *entries]):
        if section == "bank" and str(fields["id"]) == str(id) and "text" in fields:
            return str(fields["text"])
    return id


def _quoted(text: str) -> str:
    return shorten(text, _LONGEST_QUOTE, placeholder="…")
