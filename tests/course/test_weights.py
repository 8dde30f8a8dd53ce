from decimal import Decimal

import pytest

from grader.core.results import Person
from grader.core.texts import Text
from grader.term import patterns
from tests.course.terms import column, group, marks_of, row

ANA = [Person("Ana")]


def ana_with(scores, groups, **more):
    """A score may be a row. None is for work that she did not hand in, and ... for an assignment to come."""
    columns = []
    for name, score in scores.items():
        own = score if isinstance(score, tuple) else row("Ana", score)
        columns.append(column(name, *([] if score is ... else [own]), **more))
    return marks_of(columns, groups, roster=ANA)[0]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"a": 10, "b": 4, "c": 7, "p": 5}, "6.4"),  # (8.5 * 40 + 5 * 60) / 100
        ({"a": 10, "b": None, "c": None, "p": 5}, "5"),
        ({"a": 10, "b": 4, "c": 7, "p": ...}, "8.5"),
        ({"a": 4, "b": ..., "c": ..., "p": ...}, "4"),
        ({"a": ..., "b": ..., "c": ..., "p": None}, "0"),
        ({"a": "6.67", "b": "6.66", "c": 0, "p": ...}, "6.67"),
    ],
)
def test_the_mark_is_the_weighted_mean_of_what_has_been_graded(scores, expected):
    mark = ana_with(scores, [group("listas", "a b c", 40, drop_lowest=1), group("provas", "p", 60)])
    assert mark.score == Decimal(expected)
    assert not mark.is_provisional


def test_nothing_graded_is_no_mark():
    assert ana_with({"a": ...}, [group("listas", "a")]).score is None


def test_each_assignment_is_brought_to_ten():
    assert ana_with({"a": 2, "b": 3}, [group("listas", "a b")], max_score=Decimal(3)).score == Decimal("8.33")


@pytest.mark.parametrize(
    ("own", "score", "is_provisional"),
    [
        (row("Ana", 4, pending="by-hand"), 7, True),
        (row("Ana", 0, pending="held-back"), 5, True),
        (row("Ana", None, pending="error"), 10, True),
        (row("Ana", None, pending="elsewhere"), 10, True),
        (row("Ana", None, pending="typed"), 10, True),
        (row("Ana", None, pending="excused"), 10, False),
    ],
)
def test_only_work_that_is_known_to_be_missing_counts_zero(own, score, is_provisional):
    mark = ana_with({"a": 10, "b": own}, [group("listas", "a b")])
    assert mark.score == score
    assert mark.is_provisional == is_provisional


def test_a_provisional_mark_that_is_dropped_may_still_rise():
    assert ana_with({"a": 8, "b": row("Ana", 7, pending="by-hand")}, [group("l", "a b", 1, 1)]).is_provisional


def test_a_group_of_no_weight_changes_nothing():
    mark = ana_with(
        {"a": 8, "b": row("Ana", 0, pending="by-hand")}, [group("l", "a"), group("treino", "b", 0)]
    )
    assert mark.score == 8
    assert not mark.is_provisional


def week_by_week(**scores):
    columns = []
    for week in range(4):
        columns.append(column(f"l{week}", *(row(name, own[week]) for name, own in scores.items())))
    return marks_of(columns, roster=()), patterns.latest(columns)


def test_who_missed_or_fell_lately():
    marks, recent = week_by_week(
        steady=[5, 4, 5, 4],
        early=[None, 1, 9, 9],
        gone=[9, 9, None, None],
        once=[9, 9, None, 9],
        fell=[9, 8, 10, 5],
    )
    missed = [(mark.student.person.name, names) for mark, names in patterns.missed(marks, recent)]
    assert missed == [("gone", ["l2", "l3"]), ("once", ["l2"])]
    assert [(one.mark.student.person.name, one.before, one.now) for one in patterns.fell(marks, recent)] == [
        ("fell", 9, 5)
    ]


def test_a_mistake_is_repeated_only_across_assignments():
    labels = {name: Text(en=name) for name in ("prints", "boundary")}
    columns = [
        column("a", row("Ana", causes=("prints", "boundary")), labels=labels),
        column("b", row("Ana", causes=("prints",)), labels=labels),
    ]
    assert patterns.repeated_mistakes(marks_of(columns, roster=ANA)[0]) == [(Text(en="prints"), ["a", "b"])]


def test_pairs_that_are_similar_twice_are_not_a_team_or_in_one_list():
    rows = [*(row(name) for name in "abcde"), row("f", work="team"), row("g", work="team")]
    columns = [
        column("l1", *rows, similar=["abc", "de", "de", "fg"]),
        column("l2", *rows, similar=["ab", "cd", "efg"]),
        column("l3", *rows, similar=["abe"]),
    ]
    found = patterns.similar_again(marks_of(columns, roster=()), columns)
    assert [[mark.student.person.name for mark in one.marks] for one in found] == [["a", "b"]]
    assert [one.name for one in found[0].columns] == ["l1", "l2", "l3"]
