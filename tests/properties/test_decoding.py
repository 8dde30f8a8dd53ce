"""Text comes back as it was written."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.core.texts.decoding import decode

# With a zero byte, a tiny file is UTF-16 as much as it is UTF-8. The other two are dropped at a file's ends.
any_text = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff\x1a"))
WORDS = "peça|peças|Você|João|é|só|nível|Ângela|À|Müller|D’Ávila|1º|—|“oi”|…|print(n)|Nome;RA|\n"
portuguese = st.lists(st.sampled_from(WORDS.split("|")), min_size=1).map(" ".join)


@given(any_text, st.sampled_from(["utf-8", "utf-8-sig"]))
@example("é", "utf-8")
@example("Ã©Ã§", "utf-8")
@example("\x1b\x01\x7f²½", "utf-8")
@example("# coding: cp1252\nç", "utf-8")
def test_utf8_is_never_misread(text, encoding):
    assert decode(text.encode(encoding)) == (text, "UTF-8")


@given(portuguese, st.sampled_from(["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]))
@example("À À À", "cp1252")
@example("nível", "cp1252")
def test_what_windows_saves_is_read(words, encoding):
    text = f"print('{words}')\n"
    assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
def test_the_names_in_a_short_roster_are_kept(encoding):
    roster = "Nome;RA\r\nAndré Pereira;2677288\r\nThaís Oliveira;2155046\r\nCaio Lima;1234567\r\n"
    assert decode(roster.encode(encoding))[0] == roster


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\xff\xfe\0\0"]), st.binary())
def test_any_bytes_give_text_that_can_be_saved(mark, rest):
    text, encoding = decode(mark + rest)
    assert text.encode().decode() == text
    assert encoding in ("UTF-8", "UTF-16", "UTF-32", "Windows-1252", "Mac Roman")
