import pytest

from grader.intake import Wanted, find_handins
from tests.intake.handing import PROGRAM, WANTED, write


def handins(root, *names, wanted=WANTED):
    return find_handins(write(root, dict.fromkeys(names, PROGRAM)), wanted).handins


@pytest.mark.parametrize(
    ("name", "id", "attachment", "file"),
    [
        ("team_1_4521_99001_x.py", "team_1_4521", "99001", "x.py"),
        ("team_12_LATE_4521_99001_x.py", "team_12_4521", "99001", "x.py"),
        ("team_1_4521_99001_2_x.py", "team_1_4521", "99001", "2_x.py"),
        ("team_1_4521_text.html", "team_1_4521", "", "text.html"),
        ("limaana_4521_99001_2_ep.py", "limaana_4521", "99001", "2_ep.py"),
        ("limaana_4521_99001_20260302_ep.py", "limaana_4521", "99001", "20260302_ep.py"),
        ("limaana_45_901_2_ep.py", "limaana_45", "901", "2_ep.py"),
        ("limaana_LATE_45_901_2026_ep.py", "limaana_45", "901", "2026_ep.py"),
        ("LATE_anon_aB3x9_99001_2_ep.py", "anon_aB3x9", "99001", "2_ep.py"),
    ],
)
def test_the_ids_are_told_from_numbers_in_a_groups_or_a_files_name(tmp_path, name, id, attachment, file):
    (handin,) = handins(tmp_path, name)
    assert handin.id == id
    assert handin.origin.attachment == attachment
    assert [part.shown for part in handin.parts] == [file]


def test_numbered_groups_are_a_class(tmp_path):
    found = handins(tmp_path, "team_1_4521_99001_x.py", "team_1_4521_99002_y.py", "team_2_4530_99003_x.py")
    assert [(handin.name, handin.origin.number) for handin in found] == [
        ("team_1", "4521"),
        ("team_2", "4530"),
    ]


def test_a_persons_other_file_shows_that_they_are_no_group(tmp_path):
    found = handins(tmp_path, "ana_45_901_2026_ep.py", "ana_45_902_nim.py")
    assert [handin.id for handin in found] == ["ana_45"]


def test_the_name_asked_for_may_start_with_a_number(tmp_path):
    (handin,) = handins(tmp_path, "ana_45_901_101_soma.py", wanted=Wanted(("101_soma.py",), (), 1000))
    assert handin.id == "ana_45"


@pytest.mark.parametrize("prefix", ["ep1_2026_03_", "ep_1_2026_03_"])
def test_a_teachers_dated_names_are_not_canvass(tmp_path, prefix):
    found = handins(tmp_path, prefix + "ana.py", prefix + "bia.py")
    assert [handin.id for handin in found] == [prefix + "ana", prefix + "bia"]


def test_anonymous_grading_is_noticed(tmp_path):
    found = handins(tmp_path, "anon_aB3x9_99001_nim.py", "limaana_4521_99002_nim.py")
    assert [handin.origin.is_anonymous for handin in found] == [True, False]
