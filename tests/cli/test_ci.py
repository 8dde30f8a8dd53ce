import json
import random
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from grader.ci.github import annotation_commands, class_summary, student_summary
from grader.core.results import Results, Verdict
from grader.core.texts import Text
from grader.reports.formats import junit
from tests.programs import grader
from tests.sample_results import BLOCKED, RUN_INFO, graded, large_class, sample_class

FORGED = "##[error]forged"
CRASHING = f'def to_celsius(f):\n    print("::error::forged")\n    raise ValueError("{FORGED}")\n'


@pytest.fixture
def repository(tmp_path):
    grader("new", tmp_path / "tiny")
    (tmp_path / "a,b").mkdir()
    (tmp_path / "a,b/temperatures.py").write_text(CRASHING)
    return tmp_path


def on_github(repository, *args):
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(repository / "summary.md")}
    return grader(*args, "-a", "tiny", cwd=repository, env=variables)


def obeyed(log):
    """The lines that the Actions runner would take for commands."""
    commands, token = [], None
    for line in log.splitlines():
        if token:
            token = None if line == f"::{token}::" else token
        elif line.startswith("::stop-commands::"):
            token = line.split("::")[2]
        elif line.lstrip().startswith("::") or "##[" in line:
            commands.append(line)
    assert token is None
    return commands


def parsed(results):
    return ElementTree.fromstring("".join(junit.render(results)).encode())


def test_check_annotates_the_line_and_obeys_nothing_else(repository):
    (repository / "summary.md").write_text("earlier\n")
    first, second = (on_github(repository, "check", "a,b") for _ in range(2))
    (command,) = obeyed(first.stdout)
    assert command.startswith("::error file=a%2Cb/temperatures.py,line=3,title=") and "##[" not in command
    assert FORGED in first.stdout and first.returncode == 1
    assert first.stdout.splitlines()[0] != second.stdout.splitlines()[0]
    assert (repository / "summary.md").read_text("utf-8").startswith("earlier\n\n<h2>Temperatures: 0 / 10")


def test_documents_stay_pure_and_harmless(repository):
    as_json, as_xml = (on_github(repository, "check", "a,b", "--format", f).stdout for f in ("json", "junit"))
    assert FORGED in str(json.loads(as_json))
    assert FORGED in ElementTree.fromstring(as_xml.encode()).find(".//failure").text
    assert not obeyed(as_json + as_xml)


@pytest.mark.slow
def test_names_are_not_obeyed(repository):
    shutil.copytree(repository / "a,b", repository / "class/ana")
    (repository / "class" / FORGED).mkdir()
    done = on_github(repository, "grade", "class")
    assert FORGED in done.stdout and not obeyed(done.stdout + done.stderr)
    assert "<code>ana</code></td><td>0 / 10" in (repository / "summary.md").read_text("utf-8")
    assert ElementTree.parse(repository / "report/junit.xml").find(".//failure") is not None
    missing = on_github(repository, "check", FORGED)
    assert missing.returncode == 2 and not obeyed(missing.stderr)


@pytest.mark.slow
def test_the_page_is_opened_and_never_replaces_a_program(repository):
    browser = repository / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o755)
    options = {"cwd": repository, "env": {"BROWSER": str(browser), "TMPDIR": str(repository)}}
    done = grader("check", "a,b", "-a", "tiny", "--open", "--junit", "out/j.xml", **options)
    (page,) = repository.glob("grader-page-*/feedback.html")
    assert (repository / "opened").read_text().strip() == page.as_uri()
    assert "ValueError" in page.read_text("utf-8") and "stop-commands" not in done.stdout
    assert ElementTree.parse(repository / "out/j.xml").getroot()[0].get("failures") == "1"
    for target in ("a,b/temperatures.py", "tiny"):
        assert grader("check", "a,b", "-a", "tiny", "--page", target, **options).returncode == 2
    assert (repository / "a,b/temperatures.py").read_text() == CRASHING


def test_each_verdict_has_its_element():
    *_, mixed, absent, broken = parsed(sample_class())
    elements = [[child.tag for child in case] for case in mixed]
    assert elements == [[], [], ["failure"], ["skipped"], ["failure"], ["system-out"]]
    assert [mixed.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["6", "2", "0", "1"]
    assert (absent[0][0].tag, broken[0][0].tag) == ("failure", "error")
    assert parsed(Results(RUN_INFO, (graded("Ana", BLOCKED),)))[0].get("failures") == "1"


def test_any_text_is_legal_xml_and_inert_markdown(monkeypatch):
    chance = random.Random(7)
    pieces = [*"\0\x1b\r\n\t\udc80\uffff&<>\"'`*|%é😀", "\n\n", "</pre>", "]]>", "[a](b)", "::", "##[", "# "]
    for _ in range(100):
        monkeypatch.setattr(junit, "_TEXT_BYTES", chance.randrange(400))
        text = "".join(chance.choices(pieces, k=20))
        grade = replace(graded("Ana", Verdict("mean.value", "failed", Text(text, text))), id=text, name=text)
        results = Results(RUN_INFO, (grade, grade))
        cases = [(case.get("classname"), case.get("name")) for case in parsed(results).iter("testcase")]
        assert len(set(cases)) == 12
        for summary in (class_summary(results), student_summary(grade, RUN_INFO)):
            assert [token.type for token in MarkdownIt().parse(summary)] == ["html_block"]
            assert ElementTree.fromstring(f"<all>{summary}</all>").find(".//pre/*") is None
        (command,) = annotation_commands(grade, lambda _, text=text: text, "en")
        assert re.fullmatch(r"::error file=[^,:\r\n]*,title=[^,:]*::[^\r\n]*", command)


@pytest.mark.slow
def test_a_large_class_fits_the_platforms_limits():
    results = large_class(5000)
    assert sum(len(piece.encode()) for piece in junit.render(results)) < 20_000_000
    summary = class_summary(results, 100_000)
    assert 99_000 < len(summary.encode()) <= 100_000 and "</table>\n<p>The rest did not fit" in summary
    assert max(len(annotation_commands(grade, lambda _: "a.py", "en")) for grade in results.marks[:100]) == 10
