"""A real Moodle's own pages and forms, as a teacher's browser uses them."""

import html
import re

import requests


class Browser:
    def __init__(self, url):
        self._url, self._session = url, requests.Session()
        self._session.trust_env = False

    def get(self, path, **options):
        return self._session.get(self._url + path, timeout=300, **options)

    def sign_in(self, page):
        return self.submit(page, "logintoken", username="prof", password="Senha-1")

    def submit(self, page, field, **typed):
        """Sends the page's form that has that field, with its hidden fields and those that are typed."""
        form = next(
            form for form in re.findall(r"(?s)<form.*?</form>", page.text) if f'name="{field}"' in form
        )
        fields = {}
        for tag in re.findall(r'<input[^>]*type="hidden"[^>]*>', form):
            name, value = (re.search(rf'\b{key}="([^"]*)"', tag) for key in ("name", "value"))
            fields[name[1]] = html.unescape(value[1]) if value else ""
        action = html.unescape(re.search(r'action="([^"]*)"', form)[1])
        return self._session.post(action, data=fields | typed, timeout=300)
