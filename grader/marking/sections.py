"""One grade from the exercises of a list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from difflib import SequenceMatcher

from grader.core.results import (
    COMPILES,
    NOT_HANDED_IN,
    Answer,
    Answers,
    CheckScore,
    Judgement,
    Mark,
    Note,
    Rubric,
    Section,
    Submission,
    Verdict,
    prefix_of,
)
from grader.core.texts import OwnCatalogue, Text, join
from grader.marking.scoring import check_scores, doubts, mark_of, on_scale, score_of, sum_of, unmarked_lines

say = OwnCatalogue("lists")
say_of_marks = OwnCatalogue("marking")


def whole_mark(id: str, name: str, answers: Answers, rubric: Rubric) -> Mark:
    mark = _joined(id, name, answers, rubric)
    if mark.score is not None:  # after the doubts, which are about the checks alone
        mark = replace(mark, checks=(*mark.checks, *unmarked_lines(rubric)))
    mark = on_scale(mark, rubric)
    submissions = [answer.submission for answer in answers.by_exercise.values()]
    if not any(submission.original for submission in submissions):
        return mark
    own = [(file.name, file.sha256) for each in submissions for file in (each.original or each).sources]
    originals = tuple(digest for _, digest in dict.fromkeys(own))
    return replace(mark, originals=originals, repaired=tuple(_moved_lines(answers)))


def _moved_lines(answers: Answers) -> Iterator[tuple[str, str, int]]:
    """From where on a line's number may mean one line to the student and another in the repair."""
    for exercise, answer in answers.by_exercise.items():
        repair, original = answer.submission.entry, answer.submission.original
        if not (repair and original and original.entry):
            continue
        theirs, ours = original.entry.text.split("\n"), repair.text.split("\n")
        for change, start, end, new_start, new_end in SequenceMatcher(None, theirs, ours).get_opcodes():
            if change != "equal" and end - start != new_end - new_start:
                yield exercise, repair.name, start + 1
                break


def _joined(id: str, name: str, answers: Answers, rubric: Rubric) -> Mark:
    if not rubric.sections or not answers.by_exercise:
        only = answers.by_exercise.get("", Answer(Submission(), Judgement(error=answers.error)))
        mark = mark_of(id, name, only.submission, only.judgement, rubric)
        others = [note for note in answers.review if note not in mark.review]
        return replace(mark, review=(*others, *mark.review)) if others else mark
    mark = Mark(
        id, name, "graded", None, rubric.max_score, (), answers.notes, answers.review, path=answers.path
    )
    for section in rubric.sections:
        mark = _with_section(mark, section, answers.by_exercise[section.id], rubric)
    if mark.error:
        failed = Note("grader-error", say_of_marks("grader-error"))
        return replace(mark, state="error", review=(*mark.review, failed))
    return replace(mark, score=score_of(mark.checks, rubric))


def _with_section(mark: Mark, section: Section, answer: Answer, rubric: Rubric) -> Mark:
    submission, judgement = answer.submission, answer.judgement
    review = [*submission.review, *judgement.review]
    if submission.absent:
        checks = _not_handed_in(section, rubric)
    else:
        checks = check_scores(_prefixed(judgement, section.id), rubric)
        if checks and not judgement.error:
            earned = sum_of(check.score for check in checks)
            review += doubts(checks, earned, submission.refusal, "zero.exercise")
    hashes = [(source.name, source.sha256) for source in submission.sources]
    found = replace(section, path=submission.path, is_missing=submission.absent)
    return replace(
        mark,
        checks=(*mark.checks, *checks),
        notes=(*mark.notes, *_about(section, (*submission.notes, *judgement.notes))),
        review=(*mark.review, *_about(section, review)),
        error=mark.error or judgement.error,
        hashes=tuple(dict.fromkeys((*mark.hashes, *hashes))),
        seconds=mark.seconds + judgement.seconds,
        sections=(*mark.sections, found),
    )


def _about(section: Section, notes: Iterable[Note]) -> list[Note]:
    def titled(text: Text) -> Text:
        return join([section.title, text], ": ")

    return [
        Note(n.code, titled(n.text), section.id, n.at_desk and titled(n.at_desk))
        for n in dict.fromkeys(notes)
    ]


def _prefixed(judgement: Judgement, exercise: str) -> Judgement:
    prefix, verdicts = prefix_of(exercise), []
    for verdict in judgement.verdicts:
        cause = verdict.blocked_by and prefix + verdict.blocked_by
        verdicts.append(replace(verdict, id=prefix + verdict.id, blocked_by=cause))
    return replace(judgement, verdicts=tuple(verdicts))


def _not_handed_in(section: Section, rubric: Rubric) -> tuple[CheckScore, ...]:
    """The check that all others hang on says so, in its title too, since some formats show nothing else."""
    checks = []
    for criterion in rubric.criteria:
        if criterion.section != section.id:
            continue
        if criterion.is_compiles:
            criterion = replace(criterion, title=join([section.title, say("missing")], ": "))
            verdict = Verdict(criterion.id, "failed", None, NOT_HANDED_IN, say("missing.why"))
        else:
            cause = prefix_of(section.id) + COMPILES
            verdict = Verdict(criterion.id, "blocked", say("missing.why"), blocked_by=cause)
        checks.append(CheckScore(criterion, verdict, Decimal(0)))
    return tuple(checks)
