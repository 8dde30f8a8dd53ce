"""Holds a script's runs to the reference's answers, and says what is amiss in each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.checks.compare.answers.commands import Commands
from grader.checks.compare.answers.key import AnswerKey, Finding
from grader.checks.compare.answers.responses import ResponseKey
from grader.checks.compare.answers.sheets import Fault, answers_early, readings, sheet_of
from grader.core.texts import OwnCatalogue, join
from grader.feedback.diagnoses import cause
from grader.feedback.failure import Diagnosis, Doubtful, Failure
from grader.runner.run import Run, keys_of

say = OwnCatalogue("answers")
say_of_runs = OwnCatalogue("judging")


class ScriptKey:
    def __init__(self, references: Sequence[Run], tolerance: float | None, has_other_results: bool) -> None:
        """With `has_other_results`, such as a file, a message that never changes is not an answer."""
        has_output = any(sheet_of(run).text for run in references)
        sheets = [sheet_of(run, errors=not has_output or run.ending == "exited") for run in references]
        self._whole = AnswerKey(sheets, tolerance, has_other_results)
        self._case_of = {id(run): case for case, run in enumerate(references)}
        self._is_at_the_end = not any(map(answers_early, references))
        self._commands = Commands(references)
        responses = ResponseKey(references, self._commands, tolerance) if self._commands.loops else None
        self._responses = responses if responses and responses.responds_early else None

    @property
    def is_a_dialogue(self) -> bool:
        return self._responses is not None

    def has_answer(self, reference: Run) -> bool:
        case = self._case_of.get(id(reference))
        return case is not None and (self.is_a_dialogue or bool(self._whole.sheets[case].text))

    def failures(self, runs: Sequence[Run], references: Sequence[Run]) -> list[Failure | None]:
        # Where there is no menu, a program may read all of its input before it answers.
        if self._responses and (self._commands.is_a_menu or any(map(answers_early, runs))):
            findings = self._responses.findings(runs, references)
        else:
            cases = [self._case_of[id(reference)] for reference in references]
            findings = self._whole.findings(readings(runs, self._is_at_the_end), cases)
        return list(map(self._failure, findings, runs, references))

    def _failure(self, finding: Finding | None, run: Run, reference: Run) -> Failure | None:
        """A wrong response before the last key; else a wrong ending; else whatever was found."""
        read, wanted = len(keys_of(run)), len(keys_of(reference))
        strayed = self._commands.strayed(run, reference)
        if strayed and (finding or run.ending == "waiting"):
            return strayed
        is_certain = finding and not finding.fault.is_a_doubt
        if finding and finding.step and is_certain and finding.step.screen < read:
            return _explained(finding, run, reference)
        if self.is_a_dialogue and read < wanted:
            if not read:
                return Doubtful(say_of_runs("reads-fewer", count=read, expected=wanted), run)
            return Failure(say("ended-early", key=keys_of(run)[-1], count=read, expected=wanted), run)
        return self._commands.asked_again(run) or (_explained(finding, run, reference) if finding else None)


def _explained(finding: Finding, run: Run, reference: Run) -> Failure:
    fault, step = finding.fault, finding.step
    expected, actual = finding.expected, finding.actual
    if not step:
        expected = sheet_of(reference, errors=True).text
        only_last = not answers_early(reference)
        actual = sheet_of(run, only_last, errors=True).text or sheet_of(run, errors=True).text
    shown = " ".join(actual.split())[:200]
    diagnosis: Diagnosis | None = None
    if not actual:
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
    failure._is_unread = fault.is_a_doubt and bool(actual)
    failure._other_words = finding.pairs if actual else ()
    return failure
