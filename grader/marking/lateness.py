"""What the deadline does to a grade."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from grader.core.dates import is_stated, readings, time_text
from grader.core.deadline import Deadline
from grader.core.results import Adjustment, Enrolment, Mark, Note, Person, Rubric, Sheet
from grader.core.texts import OwnCatalogue, Text, join
from grader.core.texts.names import first_few
from grader.core.texts.numbers import number_text
from grader.marking.directory import words
from grader.marking.doubts import doubt
from grader.marking.scoring import rounded

say = OwnCatalogue("adjusting")
say_of_people = OwnCatalogue("enrolment")


def with_lateness(
    mark: Mark, stated: str, partners: Sequence[Enrolment], extension: datetime | None, rubric: Rubric
) -> Mark:
    """Returns the mark with any penalty for work that came in at the `stated` time.

    `partners` share the work, and `extension` is the one in the settings.
    """
    score, deadline = mark.score, rubric.deadline
    if score is None or deadline is None:
        return mark
    times = [deadline.moment(time) for time in readings(stated)]
    if times and not any(deadline.periods(time, deadline.due) for time in times):
        return mark
    due = extension or deadline.due
    for own in _own_dues(mark, partners):
        if len(readings(own)) != 1:
            return _remarked(
                mark,
                say_of_people("own-due-unclear"),
                _unknown(say_of_people("own-due-unreadable", stated=own)),
            )
        due = max(due, deadline.moment(readings(own)[0]))
    if len(times) == 1:
        periods = deadline.periods(times[0], due)
        slots = {"submitted": time_text(deadline.local(times[0])), "due": time_text(deadline.local(due))}
        text = say("late" if periods else "extended", **slots)
        if not periods:
            return _remarked(mark, text)
    elif is_stated(stated):
        why = say("time-ambiguous" if times else "time-unreadable", stated=stated)
        return _remarked(mark, say("no-time"), _unknown(why))
    elif not mark.origin.late:
        return _remarked(mark, say("no-time" if mark.origin.late is None else "canvas-on-time"))
    elif deadline.per != "once" or deadline.grace or extension:
        return _remarked(mark, say("canvas-no-time"), doubt("late-unknown", "canvas-review"))
    else:
        periods, text = 1, say("canvas-late")
    cost = deadline.cost(score, periods)
    after = min(score, rounded(score - cost, rubric)) if cost else score
    step = Adjustment("late", join([text, _rule(deadline, periods)]), score, after)
    return replace(mark, state="graded", score=after, adjustments=(*mark.adjustments, step))


def with_own_dues(sheet: Sheet, deadline: Deadline) -> tuple[Sheet, Text | None]:
    """The sheet with only those due dates that are a person's own, and a warning if the class's is not ours."""
    counts = Counter(person.due for _, person in sheet.people if person.due)
    ours = time_text(deadline.local(deadline.due))
    if not counts:
        names = [person.name for _, person in sheet.people if _disagrees(person, deadline)]
        warning = say_of_people("other-lateness", ours=ours, count=len(names), names=first_few(names, 5))
        return sheet, warning if names else None
    minute = deadline.due.replace(second=0, microsecond=0)
    agreeing = [due for due in counts if minute in map(deadline.moment, readings(due))]
    commonest = min(counts, key=lambda due: (-counts[due], due not in agreeing, readings(due)))
    of_the_class = agreeing or [commonest]  # a large group may have a date of its own
    people = []
    for row, person in sheet.people:
        people.append((row, replace(person, due="") if person.due in of_the_class else person))
    warning = say_of_people("other-due", theirs=commonest, ours=ours)
    return replace(sheet, people=tuple(people)), None if commonest in agreeing else warning


def _disagrees(person: Person, deadline: Deadline) -> bool:
    """Most worksheets have no due date, but the status says whom Moodle takes to be late."""
    times, status = [deadline.moment(time) for time in readings(person.submitted)], words(person.status)
    if len(times) != 1 or person.extension or status[:1] not in (("submitted",), ("enviado",)):
        return False
    return abs(times[0] - deadline.due) > timedelta(minutes=1) and person.is_late != (times[0] > deadline.due)


def _own_dues(mark: Mark, partners: Sequence[Enrolment]) -> list[str]:
    people = [person for person in (mark.person, *(enrolment.person for enrolment in partners)) if person]
    return [stated for person in people for stated in (person.due, person.extension) if stated]


def _unknown(why: Text) -> Note:
    return Note("late-unknown", why)


def _remarked(mark: Mark, text: Text, note: Note | None = None) -> Mark:
    """The student reads `text`, and the teacher is asked about `note`."""
    review = (*mark.review, note) if note else mark.review
    return replace(mark, adjustments=(*mark.adjustments, Adjustment("late", text)), review=review)


def _rule(deadline: Deadline, periods: int) -> Text:
    if not deadline.penalty:
        return say("rule.none")
    amounts = [
        say("percent" if amount.percent else "points", value=number_text(amount.value))
        for amount in (deadline.penalty, deadline.max_penalty)
        if amount
    ]
    rule = say(f"rule.{deadline.per}", amount=amounts[0], count=periods)
    return join([rule, *(say("rule.most", amount=amount) for amount in amounts[1:])])
