from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from grader.core.settings import parse_toml
from grader.web.ledger import Change, changed, table_of, text_of

TYPED = '''# Decisões de João
format = 1

# Sobre a Ana.
[[override]]  # aceito
student = "ana"
mark = 7.5  # era 7
reason = """Duas linhas:
[[override]]
e nada mais."""

# Sobre a Bia.
  [[override]]
  student = 'bia'
  comment = "Use \'\'\' nas docstrings."
# Fim.'''
COMMENTS = ["# Decisões de João", "# Sobre a Ana.", "# aceito", "# era 7", "# Sobre a Bia.", "# Fim."]
_TEXTS = st.text(st.characters(codec="utf-8"), max_size=8) | st.sampled_from(
    ['"""', "\n[[bank]]\n", "\\", "\x1b"]
)
_ENTRIES = st.fixed_dictionaries(
    {"student": _TEXTS, "mark": st.decimals(0, 10, places=2)},
    optional={"reason": _TEXTS, "reviewed": st.just(True)},
)


@given(
    st.lists(st.tuples(st.integers(0, 5), st.none() | _ENTRIES), max_size=6),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_edits_change_only_their_entries_and_keep_every_comment_in_order(edits, encoding, line_end):
    raw = TYPED.replace("\n", line_end).encode(encoding)
    entries = parse_toml(TYPED)["override"]
    assert entries[0]["mark"] == Decimal("7.5")
    for place, after in edits:
        before = entries[place] if place < len(entries) else None
        if before or after:
            raw = changed(raw, [Change("override", before, after)])
            place = entries.index(before) if before else len(entries)
            entries[place : place + 1] = [after] if after else []
    text = text_of(raw)
    assert parse_toml(text).get("override", []) == entries == table_of(raw).get("override", [])
    places = [text.index(comment) for comment in COMMENTS]
    assert places == sorted(places)
