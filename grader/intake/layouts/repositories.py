"""Cloned repositories, each called `<assignment slug>-<login or team>`."""

from __future__ import annotations

import os
import re

_PARENT = re.compile(r"(.+)[-_]submissions(_.*)?")


def slug_prefix(parent: str, folders: list[str], cloned: bool) -> str:
    """What to take off each folder's name. Logins hold hyphens too, so the parent's word comes first."""
    stated = _PARENT.fullmatch(parent)
    if stated and any(folder.startswith(stated[1] + "-") for folder in folders):
        return stated[1] + "-"
    if not cloned or len(folders) < 2:
        return ""
    common = os.path.commonprefix(folders)  # noqa: RUF071 (names, not paths)
    return common[: common.rfind("-") + 1]
