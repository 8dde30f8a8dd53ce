"""The statement that students are given, as Markdown and as a page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from html import escape
from typing import TYPE_CHECKING, Any

from grader.core.results import Event, RunInfo, Statement
from grader.core.texts import OwnCatalogue
from grader.core.texts.numbers import format_points
from grader.reports import by_hand

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

say_of_lists = OwnCatalogue("lists")
say = OwnCatalogue("statement")

_STYLE = (
    ":root{color-scheme:light dark}body{font:1rem/1.55 system-ui,sans-serif;max-width:48rem;margin:auto;padding:1rem}"
    "table{border-collapse:collapse;width:100%}td,th{border-bottom:1px solid #8888;padding:.3rem .5rem;text-align:left}"
    "pre,code{white-space:pre-wrap;overflow-wrap:anywhere}pre{border:1px solid #8888;border-radius:.4rem;padding:.8rem}"
    "kbd{font:inherit;padding:0 .25em;border:1px solid;border-radius:.25em;background:#8882}"
    "@media screen and (max-width:40rem){pre code{font-size:.8rem}}"
    "@page{margin:16mm}@media print{:root{font-size:10pt}h2,p:has(+pre){break-after:avoid}}"
)
_COMMENT = re.compile(
    r"""
      <!-- (?: -?> | .*? (?: --> | \Z ) )
    | <\? .*? \?>
    | (?<!!) \[\]\( (?: [^()] | \([^()]*\) )* \)    # a link with no text
    | ^[ >]* \[ [^\]]* \]: [ \t]* (?: \# | <> )     # a link definition that leads nowhere,
      (?: [ \t]* [("'] (?: (?!\n\n) . )*? [)"'] [ \t]* $ | [ \t] [^\n]* | $ )  # with the note after it
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Of these three, the one that starts first hides the others.
_INLINE_CODE = re.compile(r"(?s)(?P<code>\\.|(?<!`)(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`))|<!--.*?-->")
_NO_OPENERS = str.maketrans("<[", "__")
_CUT = "\0"
# Common words of each language that the other does not have.
_SMALL_WORDS = {
    "pt": re.compile(r"(?i)\b(?:que|de|da|dos|das|um|uma|para|por|com|em|na|se|ou|não|é|são|seu|sua|cada)\b"),
    "en": re.compile(r"(?i)\b(?:the|that|of|and|to|is|are|it|an|with|which|each|your|from|must|should)\b"),
}


def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # slow to import, and in no kit

    return MarkdownIt("commonmark").enable("table")


def without_comments(markdown: str) -> str:
    """The Markdown less its author's notes: comments, and link definitions that nothing uses. Code is kept."""
    for comment in reversed(list(_COMMENT.finditer(_with_code_masked(markdown)))):
        markdown = markdown[: comment.start()] + _CUT + markdown[comment.end() :]
    # A blank line in a comment's place would end a table or a paragraph.
    markdown = re.sub(rf"(?m)^[ \t]*(?:{_CUT}[ \t]*)+\n", "", markdown).replace(_CUT, "")
    return _without_unused_definitions(markdown)


def _with_code_masked(markdown: str) -> str:
    """A text of the same length, in which no comment can start inside code."""

    def mask(span: re.Match[str]) -> str:
        return span[0].translate(_NO_OPENERS) if span["code"] else span[0]

    lines = markdown.split("\n")
    for token in _parser().parse(markdown):
        if token.map and token.type in ("fence", "code_block", "inline"):
            start, end = token.map
            block = "\n".join(lines[start:end])
            masked = _INLINE_CODE.sub(mask, block) if token.type == "inline" else block.translate(_NO_OPENERS)
            lines[start:end] = masked.split("\n")
    return "\n".join(lines)


def _without_unused_definitions(markdown: str) -> str:
    parser = _parser()
    parser.options["store_labels"] = True
    found: dict[str, Any] = {"references": {}, "duplicate_refs": []}
    used: set[str | None] = set()
    for token in parser.parse(markdown, found):
        used.update(child.meta.get("label") for child in token.children or ())
    unused = [definition for label, definition in found["references"].items() if label not in used]
    numbers: set[int] = set()
    for definition in unused + found["duplicate_refs"]:
        numbers.update(range(*definition["map"]))
    return "\n".join(line for number, line in enumerate(markdown.split("\n")) if number not in numbers)


def statement_markdown(statement: Statement) -> str:
    title, *rest = _of_a_list(statement) if statement.exercises else _sections(statement)
    return "\n\n".join([title, *_language_notice(statement), *rest]) + "\n"


def _language_notice(statement: Statement) -> Iterator[str]:
    """Says that the author's text, or a part of it, is not in the reader's language."""
    language = statement.run_info.language
    written = {_language_of(part.text) for part in (statement, *statement.exercises)}
    if written - {language, None}:
        yield "*{}*".format(say("untranslated.part" if language in written else "untranslated").get(language))


def _language_of(markdown: str) -> str | None:
    """Returns the language of the prose, if it is clear. Nothing declares that of a plain `statement.md`."""
    prose = []
    for token in _parser().parse(markdown):
        prose += [child.content for child in token.children or () if child.type == "text"]
    counts = {language: len(words.findall(" ".join(prose))) for language, words in _SMALL_WORDS.items()}
    return next((language for language, count in counts.items() if count > 0.8 * sum(counts.values())), None)


def _of_a_list(statement: Statement) -> Iterator[str]:
    run_info, language = statement.run_info, statement.run_info.language
    yield f"# {run_info.title.get(language)}"
    yield from [statement.text.strip()] if statement.text.strip() else ()
    rows = []
    for section, exercise in zip(run_info.rubric.sections, statement.exercises, strict=True):
        title, *rest = _sections(exercise)
        file = say_of_lists("file", file=section.file).get(language)
        yield _one_level_down("\n\n".join([title, file, *rest]))
        rows.append(
            (section.title.get(language), format_points(exercise.run_info.rubric.max_score, language))
        )
    yield from _table(run_info, say_of_lists("exercise").get(language), rows)


def _one_level_down(markdown: str) -> str:
    lines = markdown.split("\n")
    for token in _parser().parse(markdown):
        if token.type == "heading_open" and token.map and 0 < token.markup.count("#") < 6:
            lines[token.map[0]] = lines[token.map[0]].replace("#", "##", 1)
    return "\n".join(lines)


def _sections(statement: Statement) -> Iterator[str]:
    run_info = statement.run_info
    language = run_info.language

    def words(key: str, **slots: object) -> str:
        return say(key, **slots).get(language)

    yield f"# {run_info.title.get(language)}"
    yield statement.text.strip()
    if statement.messages:
        yield f"## {words('messages')}\n\n{words(f'wording.{run_info.wording}')} {words('numbers')}"
        for title, lines in statement.messages:
            yield f"{title.get(language)}:\n\n{_fenced(chr(10).join(lines))}"
    for number, events in enumerate(statement.sample_runs, 1):
        yield f"## {words('sample')}" + (f" {number}" if len(statement.sample_runs) > 1 else "")
        if any(event.kind == "typed" for event in events):
            yield words("typed")
        yield _screen(events)
    rows = []
    for line in run_info.rubric.criteria:
        if not line.hidden and not line.by_hand and (line.points or not line.is_compiles):
            points = format_points(line.points, language) if line.points else words("advice")
            rows.append((line.title.get(language), points))
    hidden = sum(criterion.points for criterion in run_info.rubric.criteria if criterion.hidden)
    rows += [(words("hidden"), format_points(Decimal(hidden), language))] if hidden else []
    yield from _table(run_info, words("check"), rows)


def _table(run_info: RunInfo, heading: str, rows: list[tuple[str, str]]) -> Iterator[str]:
    language = run_info.language
    rubric, points, total_is = (say(key).get(language) for key in ("rubric", "points", "total"))
    total = sum((criterion.points for criterion in run_info.rubric.criteria), Decimal(0))
    lines = [f"## {rubric}\n", f"| {heading} | {points} |", "|---|---|"]
    for line in run_info.rubric.by_hand:
        row = by_hand.say("row", title=line.title).get(language)
        rows = [*rows, (row, format_points(line.points, language))]
    for title, worth in [*rows, (f"**{total_is}**", f"**{format_points(total, language)}**")]:
        lines.append("| {} | {} |".format(title.replace("|", "\\|"), worth))
    yield "\n".join(lines)
    if total != run_info.rubric.max_score:
        yield say("scaled", most=format_points(run_info.rubric.max_score, language)).get(language)


def _screen(events: Iterable[Event]) -> str:
    """As HTML, since Markdown can mark nothing inside a fence. Bold survives where styles are stripped."""
    shown = ""
    for event in events:
        text = escape(event.text, quote=False)
        shown += f"<kbd><b>{text or '(Enter)'}</b></kbd>\n" if event.kind == "typed" else text
    return "<pre><code>{}</code></pre>".format(shown.rstrip("\n"))


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}\n{text}\n{fence}"


def _as_html(markdown: str) -> str:
    html: str = _parser().render(markdown)
    return html


def statement_body(statement: Statement) -> str:
    """For a page that already has its title."""
    return _as_html(statement_markdown(statement).partition("\n")[2])


def statement_page(statement: Statement) -> str:
    run_info, body = statement.run_info, _as_html(statement_markdown(statement))
    return (
        f'<!doctype html>\n<html lang="{"pt-BR" if run_info.language == "pt" else "en"}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(run_info.title.get(run_info.language))}</title>\n"
        f"<style>{_STYLE}</style>\n<main>\n{body}</main>\n</html>\n"
    )
