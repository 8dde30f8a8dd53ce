from grader.core.results import Event, Statement
from grader.reports.statement import statement_markdown, statement_page
from tests.sample_results import RUN_INFO


def test_a_sample_run_marks_what_was_typed_and_keeps_the_rest_as_text():
    run = (Event("output", "# <b>\n\n*n*? "), Event("typed", "</pre>"), Event("typed", ""))
    statement = Statement(RUN_INFO, "", (), (run,))
    screen = "# &lt;b&gt;\n\n*n*? <kbd><b>&lt;/pre&gt;</b></kbd>\n<kbd><b>(Enter)</b></kbd>"
    for document in statement_markdown(statement), statement_page(statement):
        assert f"<pre><code>{screen}</code></pre>" in document and "negrito" in document
