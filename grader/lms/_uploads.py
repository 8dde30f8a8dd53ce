"""What goes back to any platform: the teacher's own sheet with the marks in, and names for the students' pages."""

from __future__ import annotations

import csv
import html
import io
import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import ROUND_HALF_UP, Decimal

from grader.core.digests import digest
from grader.core.errors import InputError, explain
from grader.core.results import Mark, Results, Sheet
from grader.core.texts import LANGUAGES, OwnCatalogue, Text
from grader.core.texts.names import first_free
from grader.core.texts.numbers import number_text
from grader.reports import by_hand
from grader.reports.sheet_files import as_text_cell
from grader.reports.visible import visible

say = OwnCatalogue("upload")

_LINE_END = re.compile(r"<br\s*/?>|</?p(?:\s[^<>]*)?>")
_CENT = Decimal("0.01")
_MAX_NAME = 50  # characters, so that a name in any script fits a file system's 255 bytes
_MAX_FINDING = 300  # characters: the student's page has the rest


def filled_rows(sheet: Sheet, results: Results, ids: Collection[str]) -> list[list[str]]:
    """Returns the headings and those students' rows. Even as it came, another's row would overwrite theirs."""
    marks, people = by_number(results.marks), dict(sheet.people)
    rows = []
    for index, cells in enumerate(sheet.rows):
        row = [cell if cell == "-" else as_text_cell(cell) for cell in cells]
        if index in people:
            mark = marks.get(people[index].number)
            maximum = sheet.maximum or results.run_info.rubric.max_score
            if not mark or mark.id not in ids or (score := uploaded_score(mark, maximum)) is None:
                continue
            row[sheet.grade_column] = format(score, "f").replace(".", sheet.decimal_mark)
            if (column := sheet.comment_column) is not None:
                ours = comment_for(mark, score, maximum, results.run_info.language)
                row[column] = _without_formulas(f"{_as_html(teachers_part(cells[column]))} {ours}".lstrip())
        rows.append(row)
    return rows


def plain_csv(rows: list[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def plain_names(marks: tuple[Mark, ...]) -> dict[str, Mark]:
    named: dict[str, Mark] = {}
    taken: set[str] = set()
    for mark in marks:
        number = mark.person.number if mark.person else mark.origin.number
        name = first_free(f"{safe_name(mark.name)} {number}".strip(), lambda tried: tried.casefold() in taken)
        taken.add(name.casefold())
        named[f"{name}.html"] = mark
    return named


def safe_name(name: str) -> str:
    """Moodle splits names at underscores, and skips those that start with a dot or a tilde."""
    kept = ""
    for letter in unicodedata.normalize("NFC", name):
        kept += letter if unicodedata.category(letter)[0] in "LMN" or letter in "',-" else " "
    words = kept.split()
    return " ".join(words)[:_MAX_NAME].strip() or "feedback"


def by_number(all_marks: Iterable[Mark]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for mark in all_marks:
        number = mark.person.number if mark.person else ""
        if number and marks.setdefault(number, mark) is not mark:
            both = explain("both", one=marks[number].id, other=mark.id)
            raise InputError(explain("sheet.two-in-a-row", both=both, number=number))
    return marks


def uploaded_score(mark: Mark, maximum: Decimal) -> Decimal | None:
    if mark.score is None or mark.is_held_back or mark.is_provisional:
        return None
    return scaled(mark.score, mark.max_score, maximum)


def scaled(score: Decimal, out_of: Decimal, maximum: Decimal) -> Decimal:
    if maximum != out_of and out_of:
        score = (score * maximum / out_of).quantize(_CENT, ROUND_HALF_UP)
    score = min(score, maximum)  # Moodle silently skips a grade above the maximum
    return score.quantize(_CENT) if score == score.quantize(_CENT) else score


def teachers_lines(mark: Mark) -> list[Text]:
    """Returns what they gave by hand, and where to read their comments."""
    lines = [by_hand.hand_score_told(check) for check in mark.hand_checks if not check.is_unmarked]
    if mark.comments:
        lines.append(by_hand.say("comments", count=len(mark.comments)))
    return lines


def comment_for(mark: Mark, score: Decimal, maximum: Decimal, language: str) -> str:
    """Returns our part of the student's comment, in HTML."""
    lines = [say("mark", score=number_text(score), maximum=number_text(maximum))]
    lines += [*_first_to_fix(mark, language), *teachers_lines(mark), *mark.steps_told]
    return _between_bounds([*lines, mark.revision_told] if mark.revision_told else lines, language)


def early_comment(open_checks: Mark, score: Decimal | None, maximum: Decimal, language: str) -> str:
    """Returns our part of it for work that may still be handed in again."""
    lines = [say("early.no-mark")]
    if score is not None:
        lines = [say("mark", score=number_text(score), maximum=number_text(maximum)), say("early.mark")]
    statuses = [check.verdict.status for check in open_checks.checks if check.verdict.status != "advice"]
    if statuses:  # counted as on the page
        lines.append(say("early.passed", passed=statuses.count("passed"), count=len(statuses)))
    return _between_bounds([*lines, *_first_to_fix(open_checks, language)], language)


def _first_to_fix(mark: Mark, language: str) -> list[Text]:
    if mark.state != "graded" or not (first := mark.first_to_fix):
        return []
    finding = "" if first.criterion.hidden or first.hidden_cause else _short(first.verdict.finding, language)
    return [say("first", title=first.criterion.title.get(language).rstrip("."), finding=finding)]


def _between_bounds(lines: list[Text], language: str) -> str:
    texts = [line.get(language).strip() for line in (say("opening"), *lines, say("closing"))]
    return "<p>" + html.escape(visible("\n".join(texts)), quote=False).replace("\n", " <br>") + "</p>"


def signed(comment: str) -> str:
    """Returns our part of a comment with a code for each line, by which `without_ours` knows it anywhere."""
    codes = "-".join(map(_code_of, _LINE_END.split(comment)[1:-1]))
    return comment.replace("<p>", f'<p class="grader-{codes}">', 1)


def without_ours(comment: str) -> str:
    """Returns the HTML less our part. A line of ours that the teacher has edited, or added to, is theirs."""
    codes = "-".join(re.findall(r'class="grader-([0-9a-f-]+)"', comment)).split("-")
    for language in LANGUAGES:
        opening, closing = say("opening").get(language), say("closing").get(language)
        part = rf"(?s)(<p[^<>]*>\s*)?{re.escape(opening)}.*?{re.escape(closing)}(\s*</p>)?"
        for found in [match[0] for match in re.finditer(part, comment)]:
            # A part that came through a worksheet has no codes.
            lines = [line for line in _LINE_END.split(found) if any(codes) and _code_of(line) not in codes]
            theirs = [line.replace(opening, "").replace(closing, "").strip() for line in lines]
            comment = comment.replace(found, "".join(f"<p>{line}</p>" for line in theirs if line), 1)
    return comment.strip()


def _code_of(line: str) -> str:
    """It depends only on what an editor leaves as it was."""
    return digest("".join(html.unescape(re.sub("<[^<>]*>", "", line)).split()))[:6]


def _short(finding: Text | None, language: str) -> str:
    text = " ".join(finding.get(language).split()) if finding else ""
    return text if len(text) <= _MAX_FINDING else text[: _MAX_FINDING - 1] + "…"


def announced_mark(comment: str) -> Decimal | None:
    """Returns the mark that an earlier upload stated in this comment."""
    for language in LANGUAGES if comment else ():
        opening, label = say("opening").get(language), say("mark", score="|", maximum="").get(language)
        pattern = rf"{re.escape(opening)}(?:\s|<br ?/?>)*{re.escape(label.partition('|')[0])}([0-9]+(?:[.,][0-9]+)?) "
        if match := re.search(pattern, comment):
            return Decimal(match[1].replace(",", "."))
    return None


def teachers_part(existing: str) -> str:
    """Returns what the teacher wrote in a comment, without the part from an earlier upload.

    Plain sentences bound that comment, because an editor or an export may drop its tags.
    """
    for language in LANGUAGES if existing else ():
        opening, closing = (re.escape(say(key).get(language)) for key in ("opening", "closing"))
        existing = re.sub(rf"(?s)\s*(<p>)?{opening}.*{closing}(</p>)?", "", existing)
    return existing.rstrip()


def _as_html(text: str) -> str:
    """Moodle exports a comment as text, but for a few entities, and stores the cell as HTML."""
    if re.fullmatch(r"(?s)\s*<(p|div)\b.*</\1>", text):
        return text
    text = re.sub(r"^'(?=[-=+@])", "", text)  # an export's guard against formulas
    return re.sub(r"&(?!#?\w+;)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")


def _without_formulas(comment: str) -> str:
    """Returns the same HTML, with nothing that a spreadsheet would run: it may split a row at each semicolon."""
    comment = re.sub(r'(?<=;)[\s"]*[-=+@＝＋－＠][-=+@＝＋－＠\s"]*', _as_entities, comment)
    return f"<span></span>{comment}" if as_text_cell(comment).startswith("'") else comment


def _as_entities(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(letter)};" for letter in match[0])
