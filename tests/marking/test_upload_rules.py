from decimal import Decimal

import pytest

from grader.core.results import SentMark
from grader.lms._plan import Action, RemoteMark, action_for

BEFORE, NOW = "an earlier sheet", "this sheet"
SEND, CURRENT, KEEP = Action.SEND, Action.UP_TO_DATE, Action.KEEP_TEACHERS_MARK

# Our mark, the platform's, what else it says, the marks that we sent with the sheet of each, and the action.
RULES = {
    "a blank cell": ("8", None, {}, [], SEND),
    "no mark of ours": (None, None, {}, [], Action.NO_MARK),
    "no mark of ours, and a typed one": (None, "5", {}, [], Action.NO_MARK),
    "typed, on a first run": ("8", "9.5", {}, [], KEEP),
    "a typed zero": ("8", "0", {}, [], KEEP),
    "typed over ours": ("8", "9.5", {}, [("8", BEFORE)], KEEP),
    "typed, and the same as ours": ("8", "8.00", {}, [], CURRENT),
    "ours has arrived": ("8", "8", {}, [("8", BEFORE)], CURRENT),
    "ours has changed": ("9", "8", {}, [("8", BEFORE)], SEND),
    "changed back after this sheet": ("8", "8", {}, [("8", BEFORE), ("9", NOW)], SEND),
    "changed back, and the other never went up": ("8", "8", {}, [("8", BEFORE), ("9", BEFORE)], CURRENT),
    "rounded by the platform": ("7.25", "7.3", {"decimals": 1}, [("7.25", BEFORE)], CURRENT),
    "rounded, and changed since": ("9", "7.3", {"decimals": 1}, [("7.25", BEFORE)], SEND),
    "changed by less than the sheet shows": ("7.4", "7", {"decimals": 0}, [("7.25", BEFORE)], SEND),
    "not rounded, so typed": ("7.25", "7.3", {}, [("7.25", BEFORE)], KEEP),
    "locked": ("8", None, {"is_locked": True}, [], Action.LOCKED),
    "locked, and the same": ("8", "8", {"is_locked": True}, [], CURRENT),
    "excused": ("8", None, {"is_excused": True}, [], KEEP),
    "late, and lower than we sent": ("8", "7", {"is_late": True}, [("8", BEFORE)], Action.PLATFORMS_PENALTY),
    "late, and higher than we sent": ("8", "9", {"is_late": True}, [("8", BEFORE)], KEEP),
    "late and lower, with nothing sent": ("8", "7", {"is_late": True}, [], KEEP),
    "late and lower, and ours has changed": ("9", "7", {"is_late": True}, [("8", BEFORE)], KEEP),
}


@pytest.mark.parametrize("case", RULES)
def test_what_is_done_with_one_mark(case):
    ours, theirs, more, sent, action = RULES[case]
    remote = RemoteMark(theirs and Decimal(theirs), NOW, **more)
    history = [SentMark(Decimal(mark), sheet) for mark, sheet in sent]
    assert action_for(ours and Decimal(ours), remote, history) is action
