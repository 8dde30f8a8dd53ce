import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from grader.core.settings import parse_toml, read_toml
from grader.grading.own_file import addition_for, append, text_of

TYPED = '''# Decisões de João
format = 1

[[override]]  # aceito
student = "ana"
mark = 7.5  # era 7
reason = """Duas linhas:
[[override]]
e nada mais."""
# Fim.'''
_TEXTS = st.text(st.characters(codec="utf-8"), max_size=8) | st.sampled_from(
    ['"""', "\n[[bank]]\n", "\\", "\x1b"]
)
_ENTRIES = st.fixed_dictionaries(
    {"student": _TEXTS, "mark": st.decimals(0, 10, places=2)},
    optional={"reason": _TEXTS, "reviewed": st.just(True)},
)


@given(
    st.lists(_ENTRIES, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_entries_are_read_back_and_what_was_typed_stays_as_it_was(entries, encoding, line_end):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "overrides.toml")
        file.write_bytes(raw := TYPED.replace("\n", line_end).encode(encoding))
        for entry in entries:
            raw = append(file, raw, addition_for(raw, [("override", entry)]))
        assert read_toml(file)["override"] == parse_toml(TYPED)["override"] + entries
        assert text_of(file.read_bytes()).startswith(TYPED)
