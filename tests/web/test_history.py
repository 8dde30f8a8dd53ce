from datetime import datetime, timezone

from grader.grading.own_file import history


def at(second):
    return datetime(2026, 3, 1, second=second, tzinfo=timezone.utc)


def table(marks, undos):
    """Both are by the second at which they were saved."""
    return {
        "override": [
            {"student": "ana", "mark": mark, "assignment": "a", "at": at(n)} for n, mark in marks.items()
        ],
        "undo": [{"of": at(of), "assignment": "a", "at": at(n)} for n, of in undos.items()],
    }


def test_two_undos_are_redone_in_turn():
    undos = {3: 2, 4: 1}
    assert history(table({1: 5, 2: 6}, undos), "a").undone[0] == at(1)
    assert history(table({1: 5, 2: 6, 5: 5}, undos), "a").undone[0] == at(2)
    assert history(table({1: 5, 2: 6, 5: 5, 6: 6}, undos), "a").undone[0] is None


def test_a_new_decision_ends_the_redoing():
    assert history(table({1: 5, 3: 9}, {2: 1}), "a").undone[0] is None


def test_another_assignments_actions_are_not_offered():
    assert history(table({1: 5}, {}), "b").last[0] is None
