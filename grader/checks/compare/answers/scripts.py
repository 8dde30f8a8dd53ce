"""Holds a script's runs to the reference's answers, and says what is amiss in each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.checks.compare.answers.commands import Commands
from grader.checks.compare.answers.key import AnswerKey, Finding
from grader.checks.compare.answers.responses import ResponseKey
from grader.checks.compare.answers.sheets import Fault, early_text, readings, sheet_of
from grader.core.texts import OwnCatalogue, join
from grader.feedback.diagnoses import cause
from grader.feedback.failure import Diagnosis, Doubtful, Failure
from grader.runner.run import Run, keys_of

say = OwnCatalogue("answers")
say_of_runs = OwnCatalogue("judging")


class ScriptKey:
    def __init__(self, references: Sequence[Run], tolerance: float | None, has_other_results: bool) -> None:
        """With `has_other_results`, such as a file, a message that never changes is not an answer."""
        self._commands = Commands(references)
        responses = ResponseKey(references, self._commands, tolerance) if self._commands.loops else None
        # A script that only asks until it has what it needs is judged by its final answer.
        self._responses = responses if responses and responses.are_early else None
        early, ends = {early_text(run) for run in references}, {sheet_of(run, 1).text for run in references}
        is_wording = len(early) == 1 < len(ends) or bool(responses and not responses.are_early)
        self._is_at_the_end = not any(early) or is_wording
        has_output = any(sheet_of(run).text for run in references)
        sheets = [
            sheet_of(run, int(is_wording), errors=not has_output or run.ending == "exited")
            for run in references
        ]
        self._whole = AnswerKey(sheets, tolerance, has_other_results)
        self._case_of = {id(run): case for case, run in enumerate(references)}
        self._has_a_sentinel = len({run.typed[-1:] for run in references}) == 1
        self._reads_a_fixed_count = len({len(run.typed) for run in references}) == 1

    @property
    def loops(self) -> bool:
        return self._commands.loops

    def has_answer(self, reference: Run) -> bool:
        case = self._case_of.get(id(reference))
        return case is not None and bool(self._responses or (self._whole.sheets[case].text))

    def failures(self, runs: Sequence[Run], references: Sequence[Run]) -> list[Failure | None]:
        # Where there is no menu, a program may read all of its input before it answers.
        if self._responses and (self._commands.is_a_menu or any(map(early_text, runs))):
            findings = self._responses.findings(runs, references)
        else:
            cases = [self._case_of[id(reference)] for reference in references]
            findings = self._whole.findings(readings(runs, self._is_at_the_end), cases)
        return list(map(self._failure, findings, runs, references))

    def _failure(self, finding: Finding | None, run: Run, reference: Run) -> Failure | None:
        failure = _explained(finding, run, reference, int(self._is_at_the_end)) if finding else None
        if not self.loops:
            return failure
        # A wrong response comes before a wrong ending, unless it is the last: then the ending is its cause.
        if not (
            finding and finding.step and not finding.fault.is_a_doubt and finding.step.screen < len(run.typed)
        ):
            failure = self._ended_early(run, reference, finding) or self._commands.asked_again(run) or failure
        # Where every case has as many keys, a question more or less shows at the end.
        has_the_count = self._reads_a_fixed_count and (run.typed, run.ending) == (
            reference.typed,
            reference.ending,
        )
        if not failure or (has_the_count and not self._responses) or self._commands.lines_up(run, reference):
            return failure
        if strayed := self._commands.strayed(run, reference):
            return strayed
        # It may only ask in another order, or for a name first.
        doubt = Doubtful(failure.message, run, diagnosis=failure.diagnosis)
        vars(doubt).update(vars(failure))
        return doubt

    def _ended_early(self, run: Run, reference: Run, finding: Finding | None) -> Failure | None:
        keys, wanted = keys_of(run), len(keys_of(reference))
        if len(keys) >= wanted or (self._reads_a_fixed_count and not self._responses):
            return None
        if not keys:
            return Doubtful(say_of_runs("reads-fewer", count=0, expected=wanted), run)
        failure = Failure(say("ended-early", key=keys[-1], count=len(keys), expected=wanted), run)
        # Given a count or a final 0, it may have seen that the other keys could not change its right answer.
        is_announced = (
            self._has_a_sentinel or self._commands.steps(reference)[0].question != self._commands.main
        )
        failure._is_unread = is_announced and not finding and not self._responses
        return failure


def _explained(finding: Finding, run: Run, reference: Run, last: int) -> Failure:
    fault, step = finding.fault, finding.step
    expected, actual = finding.expected, finding.actual
    if not step:
        expected = sheet_of(reference, last, errors=True).text
        actual = sheet_of(run, last, errors=True).text or sheet_of(run, errors=True).text
    shown = " ".join(actual.split())[:200]
    diagnosis: Diagnosis | None = None
    has_said_enough = bool(actual) or fault is Fault.UNSAID
    if fault is Fault.UNSAID:
        message = say("unsaid", remark=finding.remark)
        diagnosis = Diagnosis("answer-unsaid", say("answer-unsaid"))
    elif not actual:
        message, diagnosis = say("missing") if step else say_of_runs("answer.missing"), cause("no-answer")
    elif fault is Fault.REFUSED:
        message = say("refused")
    elif fault is Fault.UNITS:
        message, diagnosis = say("units", shown=shown), Diagnosis("answer-units", say("answer-units"))
    elif fault is Fault.WRONG:
        message = say("wrong") if step else say_of_runs("answer.wrong")
    else:
        name = "unread" if fault is Fault.UNCLEAR else fault.value
        message, diagnosis = say_of_runs(f"answer.{name}", shown=shown), cause(f"answer-{name}")
    message = join([step.place if step else None, message])
    screen = step.screen if step else None
    failure = Failure(message, run, expected=expected, actual=actual, diagnosis=diagnosis, screen=screen)
    failure._evidence = (replace(failure._evidence[0], words_are_free=True),)
    failure._is_unread = fault.is_a_doubt and has_said_enough
    failure._other_words = finding.pairs if has_said_enough else ()
    return failure
