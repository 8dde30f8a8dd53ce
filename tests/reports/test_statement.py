from dataclasses import replace

import pytest

from grader.core.results import Event, Section, Statement
from grader.core.texts import Text
from grader.reports.statement import statement_markdown, statement_page, without_comments
from tests.sample_results import RUN_INFO


def test_a_sample_run_marks_what_was_typed_and_keeps_the_rest_as_text():
    run = (Event("output", "# <b>\n\n*n*? "), Event("typed", "</pre>"), Event("typed", ""))
    statement = Statement(RUN_INFO, "", (), (run,))
    screen = "# &lt;b&gt;\n\n*n*? <kbd><b>&lt;/pre&gt;</b></kbd>\n<kbd><b>(Enter)</b></kbd>"
    for document in statement_markdown(statement), statement_page(statement):
        assert f"<pre><code>{screen}</code></pre>" in document
        assert "negrito" in document


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("A\n\n<!-- note -->\n\nB", "A\n\n\nB"),
        ("A <!-- note --> B <!--- note --->", "A  B "),
        ("A <!-- note\n\n```py\nreturn 2 * n\n```\n\n-->B", "A B"),
        ("A <!-- a ` note --> `B`", "A  `B`"),
        ("- a ` b\n- <!-- note --> `c`", "- a ` b\n-  `c`"),
        ("| a |\n|---|\n<!-- note -->\n| b |", "| a |\n|---|\n| b |"),
        ("<div>\n`<!-- note -->`\n</div>", "<div>\n``\n</div>"),
        ("A\n\n<!-- a note that never ends\n\nnote", "A\n\n"),
        ("A <?note ?>B [](a note on f(n)) (C)", "A B  (C)"),
        ("A\n\n[//]: # (note)\nB", "A\n\nB"),
        ("A\n[//]: # (a note on f(n))\nB", "A\nB"),
        ('[comment]: <> (a note\non two lines)\n[//]: # "note"\n[a note]: #\n[//]: # note\nB', "B"),
        ('[x]: note\n[x]: again "note"\n\nB', "\nB"),
        ("- A\n\n  [//]: # (note)\n- B", "- A\n\n- B"),
    ],
)
def test_comments_are_taken_out(written, shown):
    assert without_comments(written) == shown


@pytest.mark.parametrize(
    "written",
    [
        "```html\n<!-- example -->\n[//]: # (example)\n```\n",
        "Print:\n\n    <!-- example -->\n",
        "Print `<!-- example -->`, ``a ` <!-- b -->`` or \\<!-- c -->.",
        "See [the guide][g], ![a tree][t] and ![](tree.png).\n\n[g]: https://example.org\n[T]: tree.png\n",
        "[Up][top]\n\n[top]: #messages\n",
    ],
)
def test_code_and_links_are_kept(written):
    assert without_comments(written) == written


PORTUGUESE = "Escreva um programa que leia a nota de cada aluno."
ENGLISH = "Print the mean, after `Média de um aluno que é da turma`.\n\n    Digite a nota de cada um"


@pytest.mark.parametrize(
    ("text", "language", "notice"),
    [
        (PORTUGUESE, "en", "*The text of this assignment is available in Portuguese only.*"),
        (ENGLISH, "pt", "*O texto deste enunciado está disponível apenas em inglês.*"),
    ],
)
def test_a_text_in_the_other_language_is_announced(text, language, notice):
    statement = Statement(replace(RUN_INFO, language=language), text, (), ())
    assert statement_markdown(statement).split("\n\n")[1] == notice


@pytest.mark.parametrize(("text", "language"), [(PORTUGUESE, "pt"), (ENGLISH, "en"), ("`f(n)`: n!", "en")])
def test_any_other_text_follows_the_title(text, language):
    statement = Statement(replace(RUN_INFO, language=language), text, (), ())
    assert statement_markdown(statement).partition("\n\n")[2].startswith(text)


@pytest.mark.parametrize(("second", "notice"), [(PORTUGUESE, "*The text"), (ENGLISH, "*Part of the text")])
def test_a_list_says_once_how_much_is_in_the_other_language(second, notice):
    run_info = replace(RUN_INFO, language="en")
    exercises = tuple(Statement(run_info, text, (), ()) for text in (PORTUGUESE, second))
    rubric = replace(run_info.rubric, sections=(Section("a", Text(), "a.py"), Section("b", Text(), "b.py")))
    markdown = statement_markdown(Statement(replace(run_info, rubric=rubric), "", (), (), exercises))
    assert notice in markdown
    assert markdown.count("Portuguese only") == 1
