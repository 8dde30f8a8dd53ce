"""What the WebAssembly sandbox can serve, and the words for what it cannot."""

from __future__ import annotations

import os
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from grader.core.errors import CannotConfine
from grader.core.limits import Limits
from grader.core.texts import OwnCatalogue, Text
from grader.runner.frames import Noted

if TYPE_CHECKING:
    from grader.runner.packages import Offer

say = OwnCatalogue("sandbox")

LACKS = "lacks"  # the code of a `Noted` frame
TOOLS = ("wasmtime", "componentize_py")
_BUILT_IN = ("pytest",)  # the packages that a build can hold
_NEEDS = ("threads", "module", "size", "depth")


def is_installed() -> bool:
    """A kit has no sandbox, and pip leaves its tools out on a processor for which they are not made."""
    return all(map(find_spec, ("grader.runner.backends.wasm", *TOOLS)))


def is_chosen() -> bool:
    return os.environ.get("GRADER_BACKEND") == "wasm"


def why_not_served(limits: Limits, offer: Offer | None) -> Text | None:
    """Returns what the sandbox lacks for such an assignment, if anything."""
    if not is_installed():
        return say("not-installed")
    if packages := [name for name in (offer.preloaded if offer else ()) if name not in _BUILT_IN]:
        return say("packages", names=", ".join(packages))
    return say("processes") if limits.processes > 1 else None


def require_served(limits: Limits, offer: Offer | None) -> None:
    if reason := why_not_served(limits, offer):
        raise refusal(reason)


def refusal(reason: Text) -> CannotConfine:
    return CannotConfine(say("refused.desk", reason=reason), in_terminal=say("refused", reason=reason).en)


def lack_in(noted: Iterable[Noted]) -> Text | None:
    """Returns what a program needed and the sandbox does not have, if its runs met any such thing."""
    for code, need, name in noted:
        if code == LACKS:
            is_known = need in _NEEDS and (not name or name.isidentifier())
            return say(f"lacks.{need}", name=name[:40]) if is_known else say("lacks.system")
    return None
