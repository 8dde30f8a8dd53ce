"""The class page. Its grid travels as compact data, which `grid.js` draws a page at a time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from jinja2.utils import htmlsafe_json_dumps

from grader.core.errors import explain
from grader.core.results import Mark, Note, Results, RunInfo
from grader.core.texts import Text, join
from grader.core.texts.numbers import format_points
from grader.reports import by_hand, findings
from grader.reports.html import class_list, figures
from grader.reports.html.environment import SYMBOLS, check_anchor, render, say, shortened, student_url

_SYMBOLS = SYMBOLS | by_hand.SYMBOLS
_LETTERS = {status: status[0] for status in _SYMBOLS}
_NO_VERDICT = "-"
LONGEST_REASON = 300
LONGEST_OPTION = 70
_LOSSES = ("much-blocked", "zero")  # reasons that repeat the finding of a check


def class_page(results: Results) -> str:
    """To be saved beside a `students/` folder. It reads no dialogue."""
    run_info, marks, scores = results.run_info, results.marks, results.scores
    causes = figures.causes(marks, by_exercise=True)
    titles = {section.id: section.title for section in run_info.rubric.sections}
    doubts = [(mark, reasons_to_review(mark, run_info.language)) for mark in marks]
    by_id = {mark.id: mark for mark in marks}
    names, groupings = class_list.names(marks), class_list.groupings(marks)
    rows = []
    for row, (mark, reasons) in enumerate(doubts):
        groups = [grouping.values[row] for grouping in groupings]
        rows.append([names[mark.id], groups, *_row(mark, reasons, run_info)])
    grid = {
        **_labels(run_info),
        "rows": rows,
        "causes": {shortened(cause.key): list(cause.students) for cause in causes},
    }
    return render(
        "class",
        run_info,
        script="grid.js",
        marks=marks,
        names=names,
        groupings=groupings,
        ignored=results.ignored,
        by_id=by_id,
        copies=results.copies,
        missing_cases=results.missing_cases,
        wordings=findings.unsettled_wordings(marks),
        found=findings.say,
        wording_entry=partial(findings.wording_entry, language=run_info.language),
        case_command=partial(findings.case_command, output=results.folder),
        titles=titles,
        falls=results.falls,
        changes=[(by_id.get(who), who, why) for who, why in results.changes],
        adjusted=sum(bool(_overrides(mark, run_info.language)) for mark in marks),
        late=sum(bool(_lateness(mark, run_info.language)) for mark in marks),
        graded=len(scores),
        provisional=sum(mark.is_provisional for mark in marks),
        legend=_SYMBOLS | {"marked": "1"}
        if run_info.rubric.by_hand
        else SYMBOLS,  # such a cell has its score
        full_marks=sum(score >= run_info.rubric.max_score for score in scores),
        averages=results.averages,
        bands=figures.distribution(scores, run_info.rubric.max_score),
        most_failed=figures.most_failed(marks, run_info.rubric.criteria),
        causes=causes,
        cause_labels=[_option(cause, titles.get(cause.exercise), run_info.language) for cause in causes],
        doubts=[(mark, reasons) for mark, reasons in doubts if reasons],
        grid=htmlsafe_json_dumps(grid, ensure_ascii=False, separators=(",", ":")),
    )


def _option(cause: figures.Cause, exercise: Text | None, language: str) -> str:
    return shortened(join([exercise, cause.label], ": ").get(language), LONGEST_OPTION)


def reasons_to_review(mark: Mark, language: str) -> list[str]:
    """Why the instructor should look. Of a traceback, the last line says most."""
    told = [_for_the_teacher(note, mark, language) for note in mark.review if not _is_repeat(note, mark)]
    reasons = [reason for reason in told if not any(reason in other for other in told if other != reason)]
    if mark.state == "error":
        reasons.insert(0, _grader_error(mark).get(language))
    return [shortened(reason, LONGEST_REASON) for reason in dict.fromkeys(reasons)]


def _grader_error(mark: Mark) -> Text:
    """An error is stored in English, for whoever mends it. Only a damaged download is the teacher's to mend."""
    detail, damaged = (mark.error or "").strip().rpartition("\n")[2], explain("os.EILSEQ")
    if damaged.en in detail:
        return join([say("state.error"), damaged], ": ")
    return join([say("state.error"), detail and explain("technical", detail=detail)], ": ")


def _is_repeat(note: Note, mark: Mark) -> bool:
    """Another reason says the same in other words."""
    if note.code == "grader-error":
        return mark.state == "error"
    if note.code not in _LOSSES:
        return False
    verdicts = [check.verdict for check in mark.checks if check.criterion.section == note.section]
    stops = {verdict.diagnosis for verdict in verdicts if verdict.status == "failed" and verdict.is_doubtful}
    others = {other.code for other in mark.review if other.section == note.section}
    return stops == {"missing-module"} and "import-failed" in others


def _for_the_teacher(note: Note, mark: Mark, language: str) -> str:
    """Of an empty or refused file, the fact alone: the last sentence tells the student what to do."""
    empty = [own for own in mark.notes if own.code == "empty-file" and own.section == note.section]
    if empty and note.code in _LOSSES:
        note = empty[0]
    refusals = [check.verdict.diagnosis for check in mark.checks if figures.is_refusal(check)]
    text = note.text.get(language)
    fact, stop, _ = text.rpartition(". ")
    return fact + "." if stop and note.code in ("empty-file", *refusals) else text


def _overrides(mark: Mark, language: str) -> str:
    steps = zip(mark.adjustments, mark.steps_told, strict=True)
    texts = (told.get(language) for step, told in steps if step.kind != "late")
    return shortened("\n".join(texts))


def _lateness(mark: Mark, language: str) -> str:
    """Empty unless the work is known to be late: a step may also say that no time was stated."""
    for step, told in zip(mark.adjustments, mark.steps_told, strict=True):
        if step.kind == "late" and (step.after is not None or mark.origin.late):
            return shortened(told.get(language), LONGEST_REASON)
    return say("class.late").get(language) if mark.origin.late else ""


def _row(mark: Mark, reasons: Sequence[str], run_info: RunInfo) -> list[object]:
    """In the order in which `grid.js` unpacks it, after the name and the groups."""
    if mark.score is None:
        state = "elsewhere" if mark.is_elsewhere else mark.state
        score, shown, letters = None, say(f"state.{state}").get(run_info.language), {}
    else:
        score, shown = float(mark.score), format_points(mark.score, run_info.language)
        missing = {section.id for section in mark.sections if section.is_missing}
        judged = [check for check in mark.checks if check.score or check.criterion.section not in missing]
        letters = {check.criterion.id: _LETTERS[check.verdict.status] for check in judged}
    return [
        class_list.keys(mark),
        student_url(mark),
        score,
        shown,
        "".join(letters.get(line.id, _NO_VERDICT) for line in run_info.rubric.criteria),
        " ".join(reasons),
        shortened(mark.team, class_list.LONGEST_NAME),
        _overrides(mark, run_info.language),
        _lateness(mark, run_info.language),
        *_of_the_teacher(mark, run_info),
    ]


def _of_the_teacher(mark: Mark, run_info: RunInfo) -> list[object]:
    """Why the mark is provisional, if it is, and the teacher's score in each of their columns."""
    if not mark.hand_checks:
        return []
    language = run_info.language
    scores = {}
    for column, score in enumerate(mark.check_scores(run_info.rubric.criteria)):
        if run_info.rubric.criteria[column].by_hand and score is not None:
            scores[column] = [float(score), format_points(score, language)]
    why = by_hand.provisional_told(mark).get(language) if mark.is_provisional else ""
    return [shortened(why), scores]


def _labels(run_info: RunInfo) -> dict[str, object]:
    language = run_info.language
    return {
        "checks": [
            {"anchor": check_anchor(check.id), "title": shortened(check.title.get(language))}
            for check in run_info.rubric.criteria
        ],
        "statuses": {
            _LETTERS[status]: {"name": status, "symbol": sign, "label": say(f"status.{status}").get(language)}
            for status, sign in _SYMBOLS.items()
        },
        "range": say("grid.range", first="{first}", last="{last}", total="{total}").get(language),
        "none": say("grid.none").get(language),
        **{tag: say(f"class.{tag}").get(language) for tag in ("review", "adjusted", "late", "provisional")},
    }
