"""Getting a teacher's token, and keeping it in the system's keyring. It can do all that the teacher can."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import secrets
from contextlib import suppress
from urllib.parse import unquote

import keyring
from keyring.errors import KeyringError, PasswordDeleteError

from grader.core.errors import InputError
from grader.moodle.address import say
from grader.moodle.site import Site, SiteError

VARIABLE = "GRADER_MOODLE_TOKEN"
_KEYRING, _SERVICE = "grader", "moodle_mobile_app"
_BY_PASSWORD = 1  # of a site's `typeoflogin`


def signed_in(root: str) -> Site:
    """Returns the site with the teacher's token. Raises SiteError if there is none."""
    token = os.environ.get(VARIABLE, "").strip()
    with suppress(KeyringError):
        token = token or keyring.get_password(_KEYRING, root) or ""
    if not token:
        raise SiteError(say("no-token", site=root))
    return Site(root, token)


def require_keyring() -> None:
    """Raises InputError before a password is asked for, if its token could not be kept."""
    try:
        keyring.get_password(_KEYRING, "")
    except KeyringError:
        raise InputError(say("no-keyring")) from None


def keep(root: str, token: str) -> None:
    try:
        keyring.set_password(_KEYRING, root, token)
    except KeyringError:
        raise InputError(say("no-keyring")) from None


def forget(root: str) -> None:
    with suppress(PasswordDeleteError):
        keyring.delete_password(_KEYRING, root)


def has_single_sign_on(root: str) -> bool:
    """Returns False too where the site does not say, since a password's own error will then tell more."""
    call = [{"index": 0, "methodname": "tool_mobile_get_public_config", "args": {}}]
    try:
        return bool(
            Site(root).post("/lib/ajax/service-nologin.php", json=call)[0]["data"]["typeoflogin"]
            != _BY_PASSWORD
        )
    except (SiteError, LookupError, TypeError):
        return False


def token_by_password(root: str, user: str, password: str) -> str:
    answer = Site(root).post(
        "/login/token.php", data={"username": user, "password": password, "service": _SERVICE}
    )
    if not isinstance(answer, dict) or not answer.get("token"):
        raise SiteError(say("not-moodle", site=root))
    return str(answer["token"])


class SingleSignOn:
    """The teacher opens `address`, signs in, and copies the link that would start Moodle's app."""

    def __init__(self, root: str) -> None:
        passport = secrets.token_hex(8)
        self.address = (
            f"{root}/admin/tool/mobile/launch.php?service={_SERVICE}&passport={passport}&confirmed=1"
        )
        self._signature = hashlib.md5((root + passport).encode(), usedforsecurity=False).hexdigest()

    def token_in(self, link: str) -> str:
        """Raises InputError unless the link is this site's answer to this very request."""
        match = re.search(r"://token=([A-Za-z0-9+/=]+)", unquote(link))
        with suppress(ValueError):
            signature, token, *_ = base64.b64decode(match[1] if match else "").decode().split(":::")
            if signature == self._signature:
                return token
        raise InputError(say("wrong-link"))
