"""Criteria that the teacher marks, comments on lines and the bank, with no program run."""

import csv
import json
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.cli.console import exit_code
from grader.core.errors import InputError
from grader.core.results import (
    Criterion,
    Note,
    Results,
    Rubric,
    SourceFile,
    Submission,
    Verdict,
)
from grader.core.settings import Settings, read_settings
from grader.core.texts import Text
from grader.grading.problem_set import ProblemSet
from grader.lms._uploads import uploaded_score
from grader.marking.changes import changes, summarise
from grader.reports.formats import json as json_format
from grader.reports.formats import junit
from grader.reports.html.student import student_page
from grader.reports.spreadsheets import grades_csv
from tests.marking.records import CLASS, LATE, WORK, codes, decided, mark_with
from tests.sample_results import CRASH, RUBRIC, RUN_INFO, SOURCE

D = Decimal
STYLE = Criterion("estilo", Text("Clareza", "Clarity"), D(2), by_hand=True)
HAND = replace(RUN_INFO, rubric=Rubric((*RUBRIC, STYLE), D(12)), language="en")
BANK = [{"id": "nomes", "text": "Name <things>.", "deduction": D("0.5")}, {"id": "bom", "text": "Good."}]
MARKED = {"check": "estilo", "score": D("1.5")}
HAND_LATE = replace(HAND, rubric=replace(HAND.rubric, deadline=LATE.deadline))
STOPPED = [Verdict(line.id, "failed", Text("x", "x"), is_doubtful=True) for line in RUBRIC]


def decisions(*entries, run_info=HAND, bank=BANK, **known):
    table = {"bank": bank, "override": [{"student": "joão", **entry} for entry in entries]}
    return decided({"overrides.toml": table}, run_info.rubric, **known)


def grade(*entries, verdicts=(), enrolment=0, work=WORK, review=(), run_info=HAND, **options):
    made = decisions(*entries, run_info=run_info, **options)
    return mark_with(made, CLASS[enrolment].id, run_info.rubric, verdicts=verdicts, work=work, review=review)


def page(graded, *sources):
    return student_page(graded, {"": sources}, HAND)


def test_an_unmarked_criterion_is_no_zero_and_its_mark_is_not_uploaded():
    waiting = grade()
    assert (waiting.score, waiting.unmarked, waiting.first_to_fix) == (10, [STYLE], None)
    assert uploaded_score(waiting, D(12)) is None
    results = Results(HAND, (waiting,))
    (row,) = csv.DictReader(grades_csv(results).splitlines())
    assert (row["estilo"], row["provisional"]) == ("", "yes")
    (found,) = json.loads("".join(json_format.render(results)))["submissions"]
    assert found["provisional"]
    assert (found["checks"][-1]["status"], found["checks"][-1]["score"]) == ("unmarked", None)
    assert 'failures="0" errors="0" skipped="1"' in "".join(junit.render(results))
    shown = page(waiting, SOURCE)
    assert "Provisional mark" in shown and "worth 2" in shown and "0 of 2" not in shown


@pytest.mark.parametrize("enrolment", [0, 1])
def test_a_hand_mark_reaches_the_team_and_is_neither_an_appeal_nor_a_failure(enrolment):
    marked = grade(MARKED | {"reason": "Good names."}, enrolment=enrolment)
    assert uploaded_score(marked, D(12)) == marked.score_before == D("11.5")
    assert (marked.adjustments, marked.first_to_fix, marked.is_provisional) == ((), None, False)
    shown = page(marked, SOURCE)
    assert "1.5 of 2" in shown and "Good names." in shown and "Failed" not in shown


def test_only_marking_or_a_whole_mark_ends_a_provisional_one():
    whole = {"mark": 9, "reason": "Talked."}
    assert grade({"reviewed": True, "reason": "Seen."}).is_provisional
    assert not grade(whole).is_provisional and not grade(work=None).is_provisional
    assert codes(grade(MARKED, whole)) == []
    assert codes(grade({"bank": "nomes"}, whole)) == ["mark-hides"]


def test_points_by_hand_neither_raise_nor_settle_a_doubt_about_the_checks():
    assert codes(grade(review=(Note("import-failed", Text()),))) == []
    blocked = Verdict("mean.value", "blocked", blocked_by="mean.empty", is_doubtful=True)
    heavy = replace(HAND, rubric=Rubric((*RUBRIC, replace(STYLE, points=D(90))), D(100)))
    assert codes(grade(verdicts=[CRASH, blocked], run_info=heavy)) == ["much-blocked"]
    appeal = {"check": "input.text", "status": "passed", "reason": "Fine."}
    stopped = grade(MARKED, appeal, verdicts=STOPPED)
    assert (stopped.score, codes(stopped), stopped.is_held_back) == (D("1.5"), ["zero"], True)
    assert "mark is zero" not in stopped.review[0].text.en
    assert not grade(MARKED, {"reviewed": True, "reason": "Seen."}, verdicts=STOPPED).is_held_back


def test_a_provisional_mark_is_below_the_bar_only_if_it_cannot_reach_it():
    late = grade(run_info=HAND_LATE)
    assert [exit_code([late], D(bar)) for bar in ("10.8", "10.9")] == [0, 1]


def test_the_first_marking_is_no_change_but_a_correction_is():
    def listed(before, now):
        return [why.en for _, why in changes([now], {now.id: summarise(before)}, [])]

    assert listed(grade(), grade(MARKED, {"bank": "nomes"})) == []
    assert listed(grade(MARKED), grade(MARKED | {"score": 2})) == ["11.5 → 12 (the teacher's marking)"]
    assert listed(grade(MARKED | {"score": 0}), grade()) == ["10 → 10, provisional (the teacher's marking)"]


def test_a_deduction_is_taken_once_between_the_checks_and_the_penalty():
    uses = [{"bank": "nomes", "line": 1}, {"bank": "nomes", "line": 3}, {"bank": "nomes"}]
    marked = grade(*uses, MARKED, enrolment=1, run_info=HAND_LATE)
    steps = [(step.kind, float(step.before), float(step.after)) for step in marked.adjustments]
    assert steps == [("deduction", 11.5, 11), ("late", 11, 9.9)]
    assert [comment.line for comment in marked.comments] == [1, 3]


@given(st.lists(st.integers(0, 60), max_size=5), st.integers(0, 4))
def test_deductions_add_up_before_rounding_and_stop_at_zero(tenths, halves):
    bank = [{"id": f"b{n}", "text": "x", "deduction": D(cost) / 10} for n, cost in enumerate(tenths)]
    uses = [{"bank": entry["id"]} for entry in bank]
    stepped = replace(HAND, rubric=replace(HAND.rubric, round_to=D("0.5"), rounding="down"))
    marked = grade(*uses, MARKED | {"score": D(halves) / 2}, bank=bank, run_info=stepped)
    assert marked.score == D(max(100 + 5 * halves - sum(tenths), 0) // 5) / 2


def with_banks(*banks):
    uses = {"overrides.toml": {"override": [{"student": "bia", "bank": "nomes"}]}}
    made = decided(uses | {f"{n}.toml": {"bank": bank} for n, bank in enumerate(banks)}, HAND.rubric)
    return mark_with(made, "bia", HAND.rubric)


def test_banks_add_up_and_a_later_entry_changes_or_deletes_every_use():
    assert with_banks(BANK, BANK).score == D("9.5")
    assert with_banks([*BANK, BANK[0] | {"deduction": 2}]).score == 8
    assert with_banks([*BANK, {"id": "nomes", "withdrawn": True}]).adjustments == ()


@pytest.mark.parametrize("edit", [{"text": "Other."}, {"deduction": 1}])
def test_two_banks_that_disagree_send_those_with_that_comment_to_review(edit):
    mark = with_banks(BANK, [BANK[0] | edit])
    assert (mark.score, codes(mark)) == (10, ["disagreement"])
    assert "in 0.toml and in 1.toml" in mark.review[0].text.en


@pytest.mark.parametrize(("given", "share"), [("1.5", "1.25"), ("1", "0.83")])
@pytest.mark.parametrize("verdicts", [(), (CRASH,)])
def test_under_a_scale_a_student_reads_the_points_that_the_teacher_gave(given, share, verdicts):
    out_of_ten = replace(HAND, rubric=replace(HAND.rubric, max_score=D(10)))
    marked = grade(MARKED | {"score": D(given)}, verdicts=verdicts, run_info=out_of_ten)
    shown = student_page(marked, {"": [SOURCE]}, out_of_ten)
    assert f">{given} of 2<" in shown
    assert f"that comes to {share}." in shown
    assert marked.shown[1] == 10


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"bank": "nome"}, "nomes"),
        ({"comment": "x", "line": 0}, "from 1"),
        ({"comment": "x", "line": "3"}, "without quotes"),
        ({"comment": "x", "source": "a.py"}, "add line"),
        ({"comment": "x", "line": 1, "exercise": "a"}, "take it out"),
        (MARKED | {"line": 3}, "only with comment or bank"),
        (MARKED | {"score": 3}, "from 0 to 2"),
        ({"check": "mean.empty", "score": 1}, "reason"),
    ],
)
def test_a_mistaken_entry_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        decisions(entry)


def placed(shown):
    """For each comment, the line that it follows, or None if it is below the code."""
    listing, _, loose = shown.partition('class="card rows loose"')
    found, line = [], None
    for anchor, text in re.findall(r'id="(f\d+-L\d+)"|</b>(.*?)</small>', listing):
        line = anchor or line
        found += [(text, line)] if text else []
    return found + [(text, None) for text in re.findall(r"</b>(.*?)</small>", loose)]


def test_a_comment_follows_its_line_or_is_listed_apart():
    module = SourceFile("util.py", "a = 1\nb = 2\nc = 3\n", "cd" * 32, cells=(1, 3))
    commented = grade(
        {"bank": "nomes", "line": 3},
        {"comment": "same line", "line": 3},
        {"comment": "module", "line": 3, "source": "util.py"},
        {"comment": "stale", "line": 1, "sha256": "ffffff"},
        {"comment": "far", "line": 99},
        {"comment": "no file", "line": 1, "source": "x.py"},
        work=Submission(SOURCE, modules=(module,)),
    )
    assert placed(page(commented, SOURCE, module)) == [
        ("Name &lt;things&gt;.", "f0-L3"),
        ("same line", "f0-L3"),
        ("module", "f1-L3"),
        ("stale", None),
        ("far", None),
        ("no file", None),
    ]
    assert placed(page(grade({"comment": "absent", "line": 1}, work=None))) == [("absent", None)]


def test_the_entrys_hash_does_not_vouch_for_a_module_that_changed():
    work = Submission(SOURCE, modules=(SourceFile("util.py", "a = 1\n", "cd" * 32),))
    entry = {"comment": "x", "line": 1, "source": "util.py", "sha256": SOURCE.sha256}
    seen = {f"joão:{one.key}": "other files" for one in decisions(entry).of("joão")}
    changed = grade(entry, work=work, first_seen=seen)
    assert changed.comments[0].is_stale and "cd" * 6 in changed.review[0].text.en
    assert not grade(entry | {"sha256": "cd" * 6}, work=work, first_seen=seen).comments[0].is_stale


def test_a_repair_that_moves_lines_unpins_the_comments_after_it():
    repair = SourceFile("media.py", SOURCE.text.replace("    return", "    pass\n    return"), "ef" * 32)
    entries = [{"comment": "above", "line": 1}, {"comment": "below", "line": 6}]
    entries.append({"comment": "on the repair", "line": 7, "sha256": "ef" * 6})
    repaired = grade(*entries, work=Submission(repair, original=WORK))
    assert placed(page(repaired, repair)) == [("above", "f0-L1"), ("on the repair", "f0-L7"), ("below", None)]
    assert not repaired.review


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[by_hand]\ntitle = "x"', "give each criterion an id"),
        ("[by_hand.a]\npoints = 1", "needs a title"),
        ('[by_hand.a]\ntitle = "x"', "what it is worth"),
        ('[by_hand.a]\ntitle = "x"\npoints = 0', "points must be"),
        ('[by_hand.a]\ntitle = "x"\npoint = 1', "points"),
        ('[by_hand.a]\ntitle = "x"\npoints = 1\nscale = 10', "move it above"),
        ('[by_hand.team]\ntitle = "x"\npoints = 1', "grades.csv"),
    ],
)
def test_a_mistaken_criterion_is_refused(tmp_path, text, message):
    (tmp_path / "grader.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_settings(tmp_path / "grader.toml")


def test_a_criterion_cannot_take_the_id_of_a_check_even_one_that_is_off():
    with pytest.raises(InputError, match="has the id of a check"):
        ProblemSet(Settings(off=("text.menu",), by_hand=(replace(STYLE, id="text.menu"),)))
