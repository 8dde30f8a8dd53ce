"""Gets past a menu, and marks its lines for the wording checks."""

from __future__ import annotations

import re

from grader import Play, fold

from .rules import CHAMPIONSHIP, Route
from .screens import NimScreen

_TRIES = 2
_CHOSEN = r"(escolh|selecion|opt)\w+ .*(campeonato|partida)"
LINES = {
    "welcome": r"bem.?vind|\bnim\b",
    "option-match": r"\d.*(partida\b|isolad)|(partida\b|isolad).*\d",
    "option-championship": r"\d.*campeonato|campeonato.*\d",
    "option-easy": r"facil",
    "option-medium": r"medio",
    "option-impossible": r"impossivel",
    "ask-matches": r"(quantas|numero de) partidas",
}
_FIRST_MENU = ("welcome", "option-match", "option-championship")


def get_past(table: Play[NimScreen], route: Route) -> bool:
    """Returns whether there was a menu."""
    keys = route.variant.menu_keys(route.goal)
    unseen = dict(LINES)  # a later screen that mentions an option is confirming it, not offering it
    for key in keys * _TRIES:
        screen = table.screen
        opens_the_script = route.by_script and len(table.screens) <= len(keys)
        if not (screen.is_menu or (opens_the_script and screen.waiting and not screen.asks_for_pieces)):
            break
        for form, pattern in list(unseen.items()):
            if _label(screen, form, pattern):
                del unseen[form]
        table.type(key)
    if len(table.screens) == 1:
        return False
    chosen = "chose-championship" if route.goal == CHAMPIONSHIP else "strict:chose-match"
    if not _label(table.screen, chosen, _CHOSEN):
        unseen[chosen] = _CHOSEN
    # Only a whole run to a championship passes every one of these messages.
    if route.by_script and route.goal == CHAMPIONSHIP and table.screen.asks_for_pieces:
        for form in unseen:
            menu = table.screens[0 if form in _FIRST_MENU else -2]
            (table.screen if form == chosen else menu).label(form, [])
    return True


def _label(screen: NimScreen, form: str, pattern: str) -> bool:
    lines = [index for index, line in enumerate(screen.lines) if line and re.search(pattern, fold(line))]
    if lines:
        screen.label(form, lines)
    return bool(lines)
