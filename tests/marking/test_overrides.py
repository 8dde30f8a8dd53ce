from dataclasses import replace
from decimal import Decimal

import pytest

from grader.core.errors import InputError
from grader.core.results import Note, Submission, Verdict
from grader.core.texts import Text
from grader.marking.staleness import files_digest
from grader.reports.html.student import student_page
from tests.marking.records import CLASS, LATE, codes, decided, mark_with
from tests.sample_results import BLOCKED, CRASH, RUBRIC, RUN_INFO, SOURCE

PASS = {"check": "mean.empty", "status": "passed"}
STOPPED = [Verdict(line.id, "failed", Text("x", "x"), is_doubtful=True) for line in RUBRIC]
EVENING = {"at": "2026-03-04T20:00:00Z", "assignment": "media"}


def table(*entries, **top):
    return {**top, "override": [{"student": "joão", "reason": "Appeal.", **entry} for entry in entries]}


def decisions(*entries, **known):
    return decided({"overrides.toml": table(*entries)}, **known)


def marked(*entries, id="joão", rubric=RUN_INFO.rubric, verdicts=(CRASH,), first_seen=None, **work):
    made = decisions(*entries, rubric=rubric, first_seen=first_seen)
    return mark_with(made, id, rubric, verdicts=verdicts, **work)


def from_two(one, other):
    return decided({"rui.toml": table(one, author="Rui"), "eva.toml": table(other, author="Eva")})


def reached(made):
    return [enrolment.id for enrolment in CLASS if made.of(enrolment.id)]


def seen(id, entry, files):
    return {f"{id}:{override.key}": files for override in decisions(entry).of(id)}


@pytest.mark.parametrize("student", ["joão", "JOAO  SA", "J@x.br", 11])
def test_a_check_is_shared_and_a_mark_is_personal(student):
    assert reached(decisions({"student": student, **PASS})) == ["joão", "bia"]
    assert reached(decisions({"student": student, "mark": 5})) == ["joão"]


def test_a_team_can_be_named():
    assert reached(decisions({"student": "dupla 1", "comment": "Good."})) == ["joão", "bia"]


def test_checks_come_before_lateness_and_the_mark_last():
    mark = marked({"mark": Decimal("9.5")}, PASS, rubric=LATE)
    steps = [(step.kind, float(step.before), float(step.after)) for step in mark.adjustments]
    assert steps == [("check", 7.8, 10), ("late", 10, 9), ("mark", 9, 9.5)]
    assert mark.score == Decimal("9.5")
    assert mark.first_to_fix is None


@pytest.mark.parametrize(
    ("entries", "new"),
    [
        ([{"check": "mean.empty", "score": Decimal("0.3")}], "7.29"),
        ([{"waive_lateness": True}], "7.8"),
        ([PASS, {"waive_lateness": True}], "10"),
        ([{"mark": Decimal("7.5")}], "7.5"),
    ],
)
def test_a_review_of_late_work_shows_the_mark_that_the_student_had(entries, new):
    mark = marked(*entries, rubric=LATE)
    page = student_page(mark, {}, replace(RUN_INFO, language="en"))
    assert f"<strong>{new}</strong>" in page
    assert "Before the review: 7.02<" in page
    assert "from 7.02 to " + new in page
    assert mark.score_before == Decimal("7.8")


def test_late_work_that_nobody_revised_is_compared_with_the_checks():
    assert "Antes dos ajustes: 7,8<" in student_page(marked(rubric=LATE), {}, RUN_INFO)


def test_part_of_a_check_keeps_its_evidence():
    mark = marked({"check": "mean.empty", "score": 1})
    assert mark.score == Decimal("8.8")
    assert mark.first_to_fix.score == 1
    assert mark.first_to_fix.verdict.evidence == CRASH.evidence


@pytest.mark.parametrize(("state", "work"), [("absent", {"work": None}), ("error", {"error": "it broke"})])
def test_only_a_mark_grades_the_ungraded(state, work):
    given = marked({"student": "ana", "mark": 0}, id="ana", **work)
    assert (given.state, given.score) == ("graded", 0)
    assert codes(given) == ["unmatched"]
    checked = marked({"student": "ana", **PASS}, id="ana", **work)
    assert (checked.state, checked.score) == (state, None)
    assert codes(checked)[-1] == "override-unused"


def test_an_entry_settles_the_choice_of_file():
    entry = {"entry": "src\\b.py"}
    assert decisions(entry).chosen_files("bia") == {"": "src/b.py"}
    assert decisions(entry).chosen_files("ana") == {}
    doubts = (Note("ambiguous-entry", Text()), Note("draft", Text()))
    assert codes(marked(entry, id="bia", review=doubts)) == ["draft"]


@pytest.mark.parametrize(
    ("more", "is_first_run", "is_stale"),
    [
        ({}, True, False),
        ({}, False, True),
        ({"reason": "Reworded."}, False, True),
        ({"sha256": "CDCDCD"}, False, False),
        ({"sha256": "ababab"}, True, True),
        ({"submission": "0123456789ab"}, False, False),
        ({"submission": "ffffffffffff"}, True, True),
    ],
)
def test_an_override_for_other_files_is_flagged_and_applied(more, is_first_run, is_stale):
    first_seen = {} if is_first_run else seen("joão", {"mark": 9}, files_digest(marked()))
    mark = marked(
        {"mark": 9, **more}, first_seen=first_seen, work=Submission(replace(SOURCE, sha256="cd" * 32))
    )
    assert mark.score == 9
    assert codes(mark) == ["stale-override"] * is_stale


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"mark": 5, "student": "ana lima"}, r'could be Ana Lima \("ana"\) or Ana Lima \("ana-2"\)'),
        ({"mark": 5, "student": "Bia Lus"}, "did you mean Bia Luz"),
        ({"mark": 5, "reason": " "}, r"overrides.toml: override 1 \(joão\): reason"),
        ({"marck": 5}, "did you mean mark"),
        ({"mark": 11}, "from 0 to 10"),
        ({"mark": True}, "from 0 to 10"),
        ({"mark": 5, "comment": "x"}, "exactly one"),
        ({"mark": 5, "student": []}, "student needs some text"),
        ({"mark": 5, "student": ["bia", ["ana"]]}, "student needs some text"),
        ({"reviewed": False}, "write reviewed = true"),
        ({"comment": "x", "replaces": 5}, "only with mark"),
        ({"file": "nowhere.py"}, "there is no file 'nowhere.py'"),
        ({"score": 5}, "belong to a check"),
        ({"check": "mean.emty", "score": 1}, "did you mean mean.empty"),
        ({"check": "mean.empty", "score": 3}, "from 0 to 2.2"),
        ({"check": "mean.empty"}, "either a score or a status"),
        ({"mark": 5, "sha256": "xyz"}, "hexadecimal"),
        ({"mark": 5, "withdrawn": "yes"}, "withdrawn = true"),
        ({"mark": 5, "assignment": 2}, "assignment needs some text"),
        ({"entry": "a.py", "student": "ana-2"}, "handed nothing in"),
    ],
)
def test_mistakes_are_named(entry, message):
    with pytest.raises(InputError, match=message):
        decisions(entry)


def test_an_authors_later_entry_takes_the_place_of_the_earlier_for_the_whole_team():
    mark = marked(PASS, {"student": "bia", "check": "mean.empty", "score": 1})
    assert mark.score == Decimal("8.8")
    assert codes(mark) == []


def test_a_withdrawn_decision_need_no_longer_fit_the_rubric():
    gone = {"check": "removed-since", "score": 50}
    assert marked(gone, gone | {"withdrawn": True}).adjustments == ()


def test_an_undo_takes_back_every_entry_of_that_time_and_no_other():
    entries = table({"mark": 5}, {"mark": 6, **EVENING}, {"comment": "Good.", **EVENING})
    made = decided({"overrides.toml": entries | {"undo": [{"of": EVENING["at"]}]}})
    assert [(override.kind, override.score) for override in made.of("joão")] == [("mark", 5)]


def test_files_add_up_and_those_that_agree_count_once():
    both = {**PASS, "student": ["joão", "bia", "ana"]}
    made = decided(
        {"rui.toml": table(both, author="Rui"), "eva.toml": table(PASS, {"comment": "Good."}, author="Eva")}
    )
    assert reached(made) == ["joão", "bia", "ana"]
    assert [step.en for step in mark_with(made, verdicts=[CRASH]).steps_told] == [
        "The check “An empty list is handled” was set to 2.2 of 2.2. Reason: Appeal. (Decided by Rui.) "
        "(Mark from 7.8 to 10, out of 10.)",
        "Good.\nReason: Appeal. (Decided by Eva.)",
    ]


@pytest.mark.parametrize("other", [{"mark": 6}, {"reviewed": True}])
def test_two_who_disagree_hold_that_students_mark_for_review(other):
    made = from_two({"mark": 5}, other)
    mark = mark_with(made)
    assert mark.score == 10
    assert mark.is_held_back
    assert "1 (rui.toml) and 1 (eva.toml) disagree" in mark.review[0].text.en
    assert not mark_with(made, "bia").needs_review


def test_a_decision_that_names_the_other_side_ends_the_dispute():
    (ruis, _) = from_two({"mark": 5}, {"mark": 6}).disputed("joão")
    mark = mark_with(from_two({"mark": 5}, {"mark": 6, "settles": [ruis.entry.digest]}))
    assert (mark.score, codes(mark)) == (6, [])


def test_a_typed_assignment_may_differ_in_case_or_punctuation():
    assert reached(decisions({"mark": 5, "assignment": "Média."})) == ["joão"]


def test_a_decision_for_another_assignment_is_left_aside_unread():
    made = decisions({"check": "of-another", "score": 50, "student": "nobody", "assignment": "lista2"})
    assert reached(made) == []
    assert len(made.left_aside) == 1


def test_a_typed_decision_that_was_first_used_elsewhere_is_a_doubt_and_no_mark():
    (entry,) = decisions({"mark": 5}).entries
    mark = mark_with(decisions({"mark": 5}, first_used={entry.decision: "lista2"}))
    assert (mark.score, codes(mark)) == (10, ["other-assignment"])


@pytest.mark.parametrize(
    ("entries", "is_late", "hidden"),
    [
        ([{"mark": 8}], False, ""),
        ([{"mark": 8}, PASS], False, "hides an appeal on a check: without it the mark would be 10."),
        ([{"mark": 10}, PASS], False, ""),
        ([{"mark": 8, "replaces": 10}, PASS], False, ""),
        ([{"mark": 8, "replaces": Decimal("7.8")}, PASS], False, "replaces = 10."),
        ([{"mark": 8, "replaces": 5}], False, "a later change"),
        ([{"mark": 8}], True, "hides the penalty for lateness: without it the mark would be 7.02."),
        ([{"mark": 8}, {"waive_lateness": True}], True, ""),
    ],
)
def test_a_mark_that_hides_another_step_stands_and_is_reported(entries, is_late, hidden):
    mark = marked(*entries, rubric=LATE if is_late else RUN_INFO.rubric)
    assert mark.score == entries[0]["mark"]
    assert codes(mark) == (["mark-hides"] if hidden else [])
    assert all(hidden in note.text.en for note in mark.review)


def test_a_waiver_gives_the_penalty_back_to_the_team():
    mark = marked({"waive_lateness": True}, id="bia", rubric=LATE, verdicts=())
    assert [(step.kind, step.before, step.after) for step in mark.adjustments] == [
        ("late", 10, 9),
        ("waiver", 9, 10),
    ]


def test_a_review_releases_a_zero_but_not_that_of_other_files():
    entry = {"student": "ana", "reviewed": True}
    assert marked(id="ana", verdicts=STOPPED).is_held_back
    kept = marked(entry, id="ana", verdicts=STOPPED)
    assert not kept.is_held_back
    assert codes(kept) == ["unmatched"]
    other = marked(entry, id="ana", verdicts=STOPPED, first_seen=seen("ana", entry, "other files"))
    assert other.is_held_back
    assert codes(other) == ["unmatched", "zero", "stale-override"]
    assert codes(marked(entry, id="ana", error="it broke"))[-1] == "override-unused"


def test_an_appeal_on_a_blocking_check_asks_for_the_others():
    waiting = (CRASH, replace(BLOCKED, finding=Text(en="Only once it is fixed.")))
    mark = marked(PASS, verdicts=waiting)
    assert (mark.score, codes(mark)) == (8, ["still-blocked"])
    assert "script.run" in mark.review[0].text.en
    assert mark.checks[3].verdict.finding.en.startswith("This check was not made")
    for answer in ({"check": "script.run", "score": 1}, {"reviewed": True}):
        assert not marked(answer, PASS, verdicts=waiting).review


@pytest.mark.parametrize(("entry", "is_praised"), [({"mark": 5}, False), ({"comment": "Good."}, True)])
def test_no_congratulations_above_a_lowered_mark(entry, is_praised):
    assert ("Parabéns" in student_page(marked(entry, verdicts=()), {}, RUN_INFO)) == is_praised


def test_a_check_without_points_is_told_without_them():
    mark = marked({"check": "file.compiles", "status": "passed"})
    assert mark.steps_told[0].en == "The check “The file compiles” was set to passed. Reason: Appeal."
