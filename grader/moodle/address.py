"""The address of a Moodle site, or of an assignment's page, as a teacher pastes it."""

from __future__ import annotations

import ipaddress
import re
from urllib.parse import parse_qs, urlsplit

from grader.core.errors import InputError
from grader.core.texts import OwnCatalogue

say = OwnCatalogue("moodle")

# Where a site's own root ends, in the address of one of its pages.
_PAGE = re.compile(r"/(mod|course|my|login|user|grade|calendar|admin)(/.*)?$|/index\.php$")


def is_address(text: str) -> bool:
    return bool(re.match(r"(?i)\s*https?://", text))


def site_of(address: str) -> str:
    """Returns the site's root, with no slash at its end. Raises InputError if a token could not go there safely."""
    try:
        parts = urlsplit(address.strip() if is_address(address) else f"https://{address.strip()}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or "@" in parts.netloc or re.search(r"[\s\\]", address.strip()):
        raise InputError(say("not-an-address"))  # it is not repeated, since it may hold a password
    if parts.scheme != "https" and not is_loopback(host):
        raise InputError(say("not-https", host=host))
    usual = port in (None, 443 if parts.scheme == "https" else 80)
    place = (f"[{host}]" if ":" in host else host) + ("" if usual else f":{port}")
    return f"{parts.scheme}://{place}{_PAGE.sub('', parts.path).rstrip('/')}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def page_id(address: str) -> int:
    """Returns the number of the assignment's page, which Moodle calls its course module."""
    parts = urlsplit(address.strip())
    (number, *others) = parse_qs(parts.query).get("id", [""])
    if not parts.path.endswith("/mod/assign/view.php") or others or not re.fullmatch("[0-9]{1,18}", number):
        raise InputError(say("not-an-assignment"))
    return int(number)


def plain_address(address: str) -> str:
    """Returns the one spelling of an assignment's address, whichever of its tabs it was copied from."""
    return f"{site_of(address)}/mod/assign/view.php?id={page_id(address)}"
