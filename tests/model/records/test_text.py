import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proposals_tui.model.advice.secrets import find_secrets, mask
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.identity import canonical, content_hash
from proposals_tui.model.records.text import hidden_characters, strip_hidden, visible
from tests.support.records import TOKEN

RANDOM = "Zx9Qk2Lm7Np4Rs6Tv8Wy1Ab3Cd5Ef0Gh2Jk4Mn6Pq8St0Uv1W"
SECRETS = [
    TOKEN,
    "AKIA" + "Q3EGRI7ZPK2M4XWB",
    "glpat-" + RANDOM[:20],
    "github_pat_" + RANDOM,
    "xoxb-" + "2841937465-1029384756102-" + RANDOM[:24],
    "sk-ant-" + "api03-" + RANDOM,
    "sk-proj-" + RANDOM,
    "sk_live_" + RANDOM[:24],
    "AIza" + RANDOM[:35],
    "hf_" + RANDOM[:34],
    "npm_" + RANDOM[:36],
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0NTY3ODkwIn0." + RANDOM[:43],
    "-----BEGIN RSA " + f"PRIVATE KEY----- {RANDOM} -----END RSA PRIVATE KEY-----",
]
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


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:8])
def test_a_secret_is_masked_whole(secret):
    assert mask(f"Found ({secret}) in the log") == "Found (<redacted>) in the log"


def test_a_password_in_a_url_and_a_token_split_by_a_hidden_character():
    assert mask("postgres://app:" + "s3cr3t!@db/shop") == "postgres://app:<redacted>@db/shop"
    assert mask(f"{TOKEN[:9]}\u200b{TOKEN[9:]}") == "<redacted>"


@pytest.mark.parametrize(
    "text",
    [
        "commit 4869b1589f08418ab856f95050e45f4f12345678",
        "id 4869b158-9f08-418a-b856-f95050e45f4f",
        "Set AWS_SECRET_ACCESS_KEY and GITHUB_TOKEN; api_key = config.apiKey",
        "postgres://app:${DB_PASSWORD}@db and https://host:8080/a@b",
        "task-proj-never-run-migrations-in-parallel-waves",
    ],
)
def test_not_secrets(text):
    assert find_secrets(text) == []


def test_waves_sort_naturally():
    assert sorted(["W10", "W2", "W0", "final"], key=natural_key) == ["W0", "W2", "W10", "final"]
