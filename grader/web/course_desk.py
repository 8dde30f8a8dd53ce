"""A course's desk: the term at its root, and each assignment's own desk under it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flask import Flask, abort, g, request

from grader.core.files import explained
from grader.core.texts import Text
from grader.grading.own_file import History
from grader.term.assignments import assignment_folders, folder_of, groups_of, output_of
from grader.term.course import read_course
from grader.web import course_views
from grader.web.auth import Auth
from grader.web.course_views import ASSIGNMENTS, slug_of
from grader.web.frame import new_app
from grader.web.notices import Notice

if TYPE_CHECKING:  # slow to import, and the term opens without it
    from grader.web.app_state import AppState


class CourseDesk:
    """A WSGI application. To the pages' layout it is like the state of an assignment that has no class."""

    current = job = failure = None

    def __init__(
        self, folder: Path, auth: Auth, spoken: str | None, author: str, no_confinement: bool
    ) -> None:
        self.folder, self.author = folder, author
        self.notice: Notice | None = None
        self.remembered: dict[str, Any] = {}
        self.opened: dict[str, AppState] = {}  # each assignment's, by its name in an address
        self._auth, self._spoken, self._no_confinement = auth, spoken, no_confinement
        self._app = new_app(auth, spoken)
        self._app.before_request(self._enter_course)
        self._app.register_blueprint(course_views.blueprint)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if not path.startswith(f"{ASSIGNMENTS}/"):
            return self._app(environ, start_response)
        slug, slash, rest = path.removeprefix(f"{ASSIGNMENTS}/").partition("/")
        inner = {"SCRIPT_NAME": f"{ASSIGNMENTS}/{slug}", "PATH_INFO": slash + rest}
        return self._assignments_app(environ | inner, start_response)

    def history(self) -> History:
        return History()

    def tell(self, text: Text) -> None:
        self.notice = Notice(text)

    @cached_property
    def _assignments_app(self) -> Flask:
        from grader.web.app import make_app

        return make_app(self._enter_assignment, self._auth, self._spoken)

    def _enter_course(self) -> None:
        g.state, g.current, g.is_in_course = self, None, True
        os.chdir(self.folder)

    def _enter_assignment(self) -> AppState:
        self._enter_course()  # so that a refusal has a page
        slug = request.script_root.rpartition("/")[2]
        if slug not in self.opened:
            self.opened[slug] = self._open(slug)
        os.chdir(self.opened[slug].working_folder)
        return self.opened[slug]

    def _open(self, slug: str) -> AppState:
        from grader.web.app_state import AppState

        course = read_course(self.folder)
        folders = assignment_folders(course)
        names = [name for group in groups_of(course, folders) for name in group.assignments]
        name = next((name for name in names if slug_of(name) == slug), None) or abort(404)
        folder = self.folder / folder_of(name, folders)
        with explained(folder):
            folder.mkdir(exist_ok=True)  # course.toml may list one that is still to come
        os.chdir(folder)
        return AppState.opened(output_of(folder), self.author, (), self._no_confinement)
