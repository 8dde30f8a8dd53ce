"""Requests to one site. The token goes only in their bodies, only to that site, and into no message."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

import requests

from grader.core.errors import InputError
from grader.core.texts import Text
from grader.moodle.address import is_loopback, say

SECONDS = (15, 120)  # to connect, and to wait for each part of an answer
_MOST_ANSWER_BYTES = 200_000_000
_LONGEST_MESSAGE = 300
_KNOWN = {
    "invalidtoken": "token",
    "invalidtimedtoken": "token",
    "accessexception": "token",  # it is what an expired one gives, the first time
    "invalidlogin": "password",
    "enablewsdescription": "no-service",
    "servicenotavailable": "no-service",
    "sitemaintenance": "maintenance",
}


class SiteError(InputError):
    """The site cannot be used now: its network, its token or its service has failed."""


class Refused(SiteError):
    """Moodle answered this one request with an error."""

    code = ""


class Site:
    def __init__(self, root: str, token: str = "") -> None:
        self.root, self._token = root, token
        self._session = requests.Session()
        # A proxy would see a request to this computer in the clear.
        self._session.trust_env = not is_loopback(urlsplit(root).hostname or "")
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True  # with or without a proxy

    def call(self, function: str, **parameters: object) -> Any:
        """Returns the function's answer. Texts come as they are stored, so that one can be saved again unchanged."""
        form = {"wstoken": self._token, "wsfunction": function, "moodlewsrestformat": "json"}
        form |= {"moodlewssettingraw": "1", "moodlewssettingfileurl": "0"}
        answer = self.post("/webservice/rest/server.php", data=form | dict(_fields("", parameters)))
        if not isinstance(answer, (dict, list)) and not function.startswith("mod_assign_save_"):
            raise SiteError(say("not-moodle", site=self.root))
        return answer

    def post(self, path: str, **request: Any) -> Any:
        """Returns the JSON that it answers. Moodle's errors come under HTTP 200 too."""
        return self._parsed(self._body(self.root + path, _MOST_ANSWER_BYTES, **request))

    def download(self, file: Mapping[str, Any], most: int) -> bytes:
        """Returns its first `most` bytes. A failure may look like a file, so only the right size is believed."""
        if not file["fileurl"].startswith(f"{self.root}/webservice/pluginfile.php"):
            raise Refused(say("file-elsewhere", name=file["filename"]))
        content = self._body(file["fileurl"], most, data={"token": self._token})
        if content.startswith(b'{"error":') and b'"errorcode":' in content[:1000]:
            self._parsed(content)
        if len(content) != min(file["filesize"], most):
            raise Refused(say("short-file", name=file["filename"]))
        return content

    def upload(self, name: str, folder: str, content: bytes, draft_area: int) -> int:
        """Adds a file to the teacher's draft area, or to a new one if that is 0. Returns the area's id."""
        form = {"token": self._token, "itemid": draft_area, "filepath": folder}
        answer = self.post("/webservice/upload.php", data=form, files={"file": (name, content)})
        if not answer or "itemid" not in answer[0] or "error" in answer[0]:
            raise self._refusal(answer[0] if answer else {})
        return int(answer[0]["itemid"])

    def _body(self, address: str, most: int, **request: Any) -> bytes:
        content = bytearray()
        try:
            with self._session.post(
                address, timeout=SECONDS, allow_redirects=False, stream=True, **request
            ) as answer:
                if answer.status_code != 200:
                    raise self._http_error(answer.status_code, is_file="pluginfile.php" in address)
                for block in answer.iter_content(2**16):
                    content += block
                    if len(content) >= most:
                        break
        except requests.exceptions.SSLError:
            raise SiteError(say("certificate", site=self.root)) from None
        except requests.RequestException:
            raise SiteError(say("unreachable", site=self.root)) from None
        except OSError:  # the authority's file is missing
            raise SiteError(say("certificate", site=self.root)) from None
        return bytes(content[:most])

    def _http_error(self, status: int, is_file: bool) -> SiteError:
        if is_file:
            return Refused(say("http", site=self.root, status=status))
        key = "redirect" if 300 <= status < 400 else "no-service" if status == 403 else "http"
        return SiteError(say(key, site=self.root, status=status))

    def _parsed(self, content: bytes) -> Any:
        try:
            answer = json.loads(content)
        except (ValueError, RecursionError):
            raise SiteError(say("not-moodle", site=self.root)) from None
        if isinstance(answer, dict) and answer.keys() & {"exception", "errorcode", "error"}:
            raise self._refusal(answer)
        return answer

    def _refusal(self, answer: Mapping[str, Any]) -> SiteError:
        code = str(answer.get("errorcode") or answer.get("errortype") or "")
        if code in _KNOWN:
            error: SiteError = SiteError(say(_KNOWN[code], site=self.root))
            if code == "accessexception":  # which is also the answer for a function that the service lacks
                error = Refused(error.text)
                error.code = code
            return error
        refused = Refused(self._quoted(f"{answer.get('message') or answer.get('error') or ''} ({code})"))
        refused.code = code
        return refused

    def _quoted(self, message: str) -> Text:
        message = message.replace(self._token, "…") if self._token else message
        return say("refused", message=" ".join(message.split())[:_LONGEST_MESSAGE])


def _fields(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Yields the form's fields for a value, nested as PHP reads them: `assignmentids[0]`."""
    if isinstance(value, (dict, list)):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(f"{name}[{key}]" if name else str(key), part)
    else:
        yield name, str(int(value) if isinstance(value, bool) else value)
