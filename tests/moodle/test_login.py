"""`grader login`, and where a token may go."""

import base64
import hashlib
import html
import os
import re
from pathlib import Path

import pytest

from grader.core.errors import InputError
from grader.moodle.address import plain_address, site_of
from tests.moodle.pages import Browser
from tests.moodle.school import School


@pytest.fixture
def keyring(tmp_path_factory):
    file = tmp_path_factory.mktemp("keyring") / "keyring.json"
    backend = "tests.moodle.file_keyring.Keyring"
    return {"PYTHON_KEYRING_BACKEND": backend, "KEYRING_FILE": str(file), "GRADER_MOODLE_TOKEN": ""}


@pytest.mark.parametrize(
    ("pasted", "site"),
    [
        ("moodle.example.edu", "https://moodle.example.edu"),
        (" HTTPS://Moodle.Example.edu:443/ead/my/ ", "https://moodle.example.edu/ead"),
        ("https://example.edu/ead/course/view.php?id=3#section-2", "https://example.edu/ead"),
        ("https://example.edu:8443/login/index.php", "https://example.edu:8443"),
        ("http://[::1]:8080/", "http://[::1]:8080"),
    ],
)
def test_a_site_is_known_from_any_of_its_pages(pasted, site):
    assert site_of(pasted) == site


def test_an_assignment_is_known_from_any_of_its_tabs():
    address = "https://example.edu/mod/assign/view.php?id=12"
    assert plain_address(f"{address}&action=grading#top") == address


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("http://example.edu/mod/assign/view.php?id=1", "only over HTTPS"),
        ("http://127.0.0.1.example.edu/mod/assign/view.php?id=1", "only over HTTPS"),
        ("https://vera:secret@example.edu/mod/assign/view.php?id=1", "not a site's address"),
        ("https://example.edu:port/mod/assign/view.php?id=1", "not a site's address"),
        ("https://example.edu/course/view.php?id=1", "not an assignment's address"),
        ("https://example.edu/mod/assign/view.php?id=", "not an assignment's address"),
    ],
)
def test_another_address_is_refused(pasted, cause):
    with pytest.raises(InputError, match=cause) as raised:
        plain_address(pasted)
    assert "secret" not in str(raised.value)


def test_a_password_gives_a_token_for_that_site_alone(school, keyring):
    course = school()
    course.hand_in("ana", 10)
    assert f"run: grader login {course.front.url}" in course.grade(exit_code=2, **keyring)
    assert "refused that user name" in course.run(
        "login", course.address, typed="prof\nno\n", exit_code=2, **keyring
    )
    said = course.run("login", course.address, typed="prof\nSenha-1\n", **keyring)
    assert "as Vera Prado" in said
    assert "Senha-1" not in said
    course.grade(**keyring)
    assert course.marks()["Ana"] == 10

    course.front.reset()
    elsewhere = course.address.replace("127.0.0.1", "localhost")
    assert "have not signed in" in course.run("grade", elsewhere, "-o", "other", exit_code=2, **keyring)
    course.run("login", course.front.url, "--forget", **keyring)
    assert "have not signed in" in course.upload(exit_code=2, **keyring)
    assert course.front.requests == []


def signed_on(course, keyring, link_for, *arguments):
    with course.start("login", course.front.url, *arguments, **keyring) as process:
        address = next(line.strip() for line in process.stdout if line.startswith("http"))
        return process.communicate(link_for(address.removeprefix(course.front.url)) + "\n")[0]


@pytest.mark.moodle
@pytest.mark.parametrize(
    "arguments", [[], ["--browser"]], ids=["as the site says", "on a site with passwords"]
)
def test_single_sign_on_through_the_link_on_moodles_own_page(real, tmp_path, keyring, arguments):
    course, browser = School(real, tmp_path), Browser(real.url)

    def link_for(path):
        browser.get(path)
        page = browser.sign_in(browser.get("/login/index.php"))
        return html.unescape(re.search(r'href="(moodlemobile://[^"]+)"', page.text)[1])

    if (
        arguments
        and "tool_mobile_launch" not in Path(os.environ["MOODLE"], "admin/tool/mobile/launch.php").read_text()
    ):
        pytest.skip("this Moodle forgets the launch while one signs in with a password")
    course.do("set_login", by_browser=not arguments)
    try:
        assert "as Vera Prado" in signed_on(course, keyring, link_for, *arguments)
    finally:
        course.do("set_login", by_browser=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("passport", "said"), [(None, "as Vera Prado"), ("another", "not the link that Moodle gave")]
)
def test_a_link_counts_only_for_the_sign_on_that_asked_for_it(stand_in, tmp_path, keyring, passport, said):
    course = School(stand_in, tmp_path)

    def link_for(path):
        signed = stand_in.url + (passport or re.search(r"passport=(\w+)", path)[1])
        content = f"{hashlib.md5(signed.encode()).hexdigest()}:::{course.token}:::private"
        return f"moodlemobile://token={base64.b64encode(content.encode()).decode()}"

    assert said in signed_on(course, keyring, link_for, "--browser")


@pytest.mark.slow
def test_with_no_keyring_no_password_is_asked_for(stand_in, tmp_path):
    course, none = School(stand_in, tmp_path), {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    assert "set GRADER_MOODLE_TOKEN" in course.run("login", stand_in.url, exit_code=2, **none)
    assert stand_in.requests == []
