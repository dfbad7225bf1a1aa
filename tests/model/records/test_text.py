import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.identity import canonical, content_hash
from proposals_tui.model.records.text import hidden_characters, strip_hidden, visible

TRICKY = st.text(st.characters() | st.sampled_from("İßẞﬁΣςͅ\u0301\u0323 \xa0\u2003¨ǰΐ\x1b\u202e\u200d"))


@given(TRICKY)
def test_canonicalising_twice_changes_nothing(text):
    assert canonical(canonical(text)) == canonical(text)


def test_identity_ignores_form_case_and_spacing_only():
    assert content_hash("t", "Café  STRASSE", " a\tb") == content_hash("t", "cafe\u0301 straße", "A b")
    assert content_hash("t", "a b", "c") != content_hash("t", "a", "b c")


@given(TRICKY)
def test_visible_text_holds_nothing_that_a_terminal_obeys(text):
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, visible(text)))
    assert not hidden_characters(visible(text))


@pytest.mark.parametrize("character", "\x00\x1b\x9b\xad\u200b\u200d\u202e\u2066\u3164\ufeff\ufe0f\U000e0041")
def test_hidden_characters(character):
    assert hidden_characters(f"a{character}b") == [character]
    assert strip_hidden(f"a{character}b") == "ab"


@pytest.mark.parametrize(
    "text", ["👩\u200d💻", "❤\ufe0f", "1\ufe0f\u20e3", "می\u200cخواهم", "क्\u200dष", "検索"]
)
def test_ordinary_joiners_are_not_hidden(text):
    assert visible(text) == text
    assert not hidden_characters(text)


@pytest.mark.parametrize("word", ["API", "commit", "ES6", "۱۴۰۲", "C++", "`hook`", "(PR)"])
def test_a_persian_ending_may_follow_any_word_after_one_half_space(word):
    assert not hidden_characters(f"{word}\u200cها")
    assert hidden_characters(f"{word}\u200c\u200cها")
    assert hidden_characters(f"{word}\u200cs") == ["\u200c"]


def test_waves_sort_naturally():
    assert sorted(["W10", "W2", "W0", "final"], key=natural_key) == ["W0", "W2", "W10", "final"]
