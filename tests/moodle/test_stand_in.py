"""Whatever the stand-in says, a real Moodle says too, after the same steps."""

import pytest

from tests.moodle.school import School

pytestmark = pytest.mark.moodle

# Their values are the site's own, so only their types are compared.
_OWN = (
    "id cmid course userid groupid recordid grader itemid timemodified timecreated fileurl release fullname"
)
_RAW = {"moodlewssettingraw": 1, "moodlewssettingfileurl": 0}


def replies(front, folder, settings):
    course = School(front, folder, **settings)
    ana, found = course.people["ana"]["id"], {}
    ids, one = {"assignmentids[0]": course.id}, {"assignid": course.id, "userid": ana}
    place = course.call("prof", "core_course_get_course_module", cmid=course.cmid)["cm"]["course"]
    listed = {"groupid": 0, "filter": "", "skip": 0, "limit": 9, "onlyids": 0, "includeenrolments": 0}
    functions = {
        "core_webservice_get_site_info": {},
        "core_course_get_course_module": {"cmid": course.cmid},
        "gradereport_user_get_grade_items": {"courseid": place, "userid": ana},
        "mod_assign_get_assignments": {"courseids[0]": place},
        "mod_assign_list_participants": listed | {"assignid": course.id},
        "mod_assign_get_participant": one,
        "mod_assign_get_submissions": ids | {"since": 0},
        "mod_assign_get_grades": ids | {"since": 0},
        "mod_assign_get_user_flags": ids,
        "mod_assign_get_submission_status": one,
    }
    steps = {
        "marked": lambda: [
            course.hand_in("ana", 6, text="Olá"),
            course.type("ana", 6, "Bom.", {"a.txt": "a"}),
        ],
        "extended": lambda: [course.do("extend", time=2 * 10**9), course.do("lock_grade", locked=True)],
        "reopened": lambda: course.do("reopen"),
    }
    course.type("ana")  # so that every table has a row
    for name, step in steps.items():
        step()
        for function, fields in functions.items():
            found[name, function] = course.call("prof", function, **fields, **_RAW)
    return found


def differences(model, real, place=""):
    """Returns what the model's reply has and the real one lacks."""
    if isinstance(model, dict) and isinstance(real, dict):
        found = [f"{place}.{key} is missing" for key in model.keys() - real.keys()]
        for key in model.keys() & real.keys():
            both = [type(one[key]) if key in _OWN.split() else one[key] for one in (model, real)]
            found += differences(*both, f"{place}.{key}")
        return found
    if isinstance(model, list) and isinstance(real, list):
        nearest = (
            min((differences(one, other, place) for other in real), key=len, default=[place]) for one in model
        )
        return [difference for found in nearest for difference in found]
    return [] if model == real else [f"{place}: {model!r} is {real!r}"]


def has_grades(reply):
    return any(assignment["grades"] for assignment in reply["assignments"])


@pytest.mark.parametrize("setting", ["duedate", "teamsubmission", "blindmarking", "markingworkflow"])
def test_its_replies_are_a_real_moodles(stand_in, real, tmp_path, setting):
    model, theirs = (replies(front, tmp_path, {setting: 1}) for front in (stand_in, real))
    found = []
    for (step, function), reply in model.items():
        other, place = theirs[step, function], f"{step}: {function}"
        if function == "mod_assign_get_grades" and not has_grades(reply):
            found += differences(False, has_grades(other), place)
        else:
            found += differences(reply, other, place) + differences(
                "feedback" in reply, "feedback" in other, place
            )
    assert not found, "\n".join(found)
