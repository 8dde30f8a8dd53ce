from grader.core.results import Enrolment, Person, Work
from grader.marking.directory import ClassList
from grader.marking.shares import shared_out, shares_in_roster, with_latecomers


def student(id, team="", has_work=True, **columns):
    person = Person(id, team=team, columns=tuple(columns.items()))
    return Enrolment(id, id, person, Work(team or id, id) if has_work else None)


def class_of(ids, *others):
    return ClassList([*map(student, ids), *others])


def sizes(shares):
    return sorted(map(len, shares.values()))


def test_the_class_and_its_work_are_both_shared_evenly():
    absent = [student(id, has_work=False) for id in "wxyz"]
    shares = shared_out(["Rui", "Lia", "Gil"], class_of("abcdef", *absent), {})
    assert sizes(shares) == [3, 3, 4]
    assert [len(set(ids) & set("abcdef")) for ids in shares.values()] == [2, 2, 2]


def test_a_team_stays_together():
    shares = shared_out(["Rui", "Lia"], class_of("abc", *(student(id, "T1") for id in "xyz")), {})
    assert shares == {"Rui": ["x", "y", "z"], "Lia": ["a", "b", "c"]}


def test_a_new_assistant_takes_students_from_the_others_and_no_more_move():
    whole = class_of("abcdefghijkl")
    before = shared_out(["Rui", "Lia"], whole, {})
    after = shared_out(["Rui", "Lia", "Gil"], whole, before)
    assert sizes(after) == [4, 4, 4]
    assert set(after["Rui"]) < set(before["Rui"])
    assert set(after["Lia"]) < set(before["Lia"])


def test_sharing_again_among_the_same_assistants_moves_nobody():
    earlier = {"Rui": ["a", "b", "c"], "Lia": []}
    assert shared_out(["Rui", "Lia"], class_of("abcd"), earlier) == {"Rui": ["a", "b", "c"], "Lia": ["d"]}


def test_a_late_student_moves_nobody_not_even_an_earlier_latecomer():
    given, arrivals = {"Rui": ["m"], "Lia": ["n"]}, {"m": 1, "n": 2, "z": 3, "a": 4}
    assert with_latecomers(given, class_of("mnz"), arrivals) == {"Rui": ["m", "z"], "Lia": ["n"]}
    assert with_latecomers(given, class_of("amnz"), arrivals) == {"Rui": ["m", "z"], "Lia": ["n", "a"]}


def test_a_late_member_joins_their_team():
    whole = class_of("a", student("x", "T1"), student("y", "T1"))
    assert with_latecomers({"Rui": ["a", "x"], "Lia": []}, whole, {"y": 3}) == {
        "Rui": ["a", "x", "y"],
        "Lia": [],
    }


def test_a_rosters_column_gives_the_shares():
    people = [student("a", Monitor="Rui"), student("b", Monitor="rui"), student("c", Monitor="-", Turma="A")]
    assert shares_in_roster(ClassList(people)) == {"Rui": ["a", "b"]}
