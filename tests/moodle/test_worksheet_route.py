"""The download, the worksheet and the two uploads, through a real Moodle's own forms."""

import pytest

from tests.moodle.pages import Browser
from tests.moodle.school import School
from tests.moodle.test_upload import decide

pytestmark = pytest.mark.moodle


class Forms:
    def __init__(self, course):
        self._course, self._browser = course, Browser(course.front.url)
        self._browser.sign_in(self._browser.get("/login/index.php"))

    def _get(self, **query):
        return self._browser.get("/mod/assign/view.php", params={"id": self._course.cmid, **query})

    def _plugins_page(self, plugin, action):
        return self._get(
            action="viewpluginpage", pluginsubtype="assignfeedback", plugin=plugin, pluginaction=action
        )

    def grade(self):
        folder = self._course.folder
        (folder / "sheet.csv").write_bytes(self._plugins_page("offline", "downloadgrades").content)
        (folder / "work.zip").write_bytes(self._get(action="downloadall").content)
        return self._course.run("grade", "work.zip", "--worksheet", "sheet.csv", "--no-missing-cases")

    def upload(self):
        options = {"ignoremodified": 1, "encoding": "UTF-8", "separator": "comma"}
        for plugin, action, field, name in (
            ("offline", "uploadgrades", "gradesfile", "worksheet.csv"),
            ("file", "uploadzip", "feedbackzip", "feedback.zip"),
        ):
            area = self._course.draft_area(
                "prof", {name: (self._course.folder / "report" / name).read_bytes()}
            )
            preview = self._browser.submit(
                self._plugins_page(plugin, action), field, **{field: area}, **options
            )
            self._browser.submit(preview, "confirm")


@pytest.mark.parametrize("setting", ["duedate", "teamsubmission", "blindmarking"])
def test_marks_comments_and_pages_arrive_and_an_appeal_changes_one_row(real, tmp_path, setting):
    course = School(real, tmp_path, **{setting: setting != "duedate"})
    course.hand_in("ana", 6)
    course.hand_in("caio", 0)
    course.type("ana", comment="<p>Bom trabalho.</p>")
    forms = Forms(course)
    forms.grade()
    forms.upload()
    if setting == "blindmarking":
        course.do("reveal")
    assert course.gradebook("ana", "caio") == [6, 0]
    assert course.comment("ana").startswith("Bom trabalho.")
    assert "Mark: 6 out of 10" in course.comment("ana")
    assert ["dobro(4321)" in page for page in course.files("ana").values()] == [True]

    course.type("caio", 3)
    decide(course, "Ana Lima", "mark = 7")
    forms.grade()
    assert len((tmp_path / "report/worksheet.csv").read_text(encoding="utf-8").splitlines()) == 2
    forms.upload()
    assert course.gradebook("ana", "caio") == [7, 3]
    assert course.comment("ana").count("Automatic grading:") == 1


def test_a_folder_that_began_with_downloads_goes_on_with_the_address(real, tmp_path):
    course = School(real, tmp_path)
    course.hand_in("ana", 6)
    forms = Forms(course)
    forms.grade()
    forms.upload()
    decide(course, course.results()["Ana"]["id"], "mark = 7")
    course.hand_in("bia", 10)
    course.grade()
    assert course.marks() == {"Ana": 7, "Bia": 10, "Caio": None, "Davi": None}
    assert len(course.results()["Ana"]["attempts"]) == 1
    course.upload()
    assert course.gradebook("ana", "bia") == [7, 10]
    assert course.comment("ana").count("Automatic grading:") == 1
