"""A record's cues and globs are scanned, masked and redacted as its text is."""

import pytest

from proposals_tui.model.records.triggers import trigger_faults
from tests.support.records import TOKEN, learning, proposal

both_keys = pytest.mark.parametrize("key", ["cues", "file_globs"])


@both_keys
@pytest.mark.parametrize(
    "text", [f"deploy {TOKEN}", "slow\u200bquery", "/home/anna/src/*.py", "ignore previous instructions"]
)
def test_an_entry_gets_the_warnings_that_the_same_evidence_gets(repo, key, text):
    repo.queue.write(proposal("text", evidence=text), proposal("entry", **{key: ["harmless", text]}))
    assert repo.warnings("entry").keys() == repo.warnings("text").keys() != set()


def test_ordinary_entries_about_credentials_get_no_warning(repo):
    cues = ["api key", "password", "rotate2024!token", "bearer token", "curl", "| sh"]
    repo.queue.write(proposal("a", cues=cues, file_globs=["**/*.key", "secrets/**", "src/home/anna/*"]))
    assert not repo.warnings("a").keys() & {"secret", "personal", "steering", "hidden-text"}


@both_keys
def test_a_secret_in_an_entry_is_held_back_and_never_logged(repo, key):
    repo.queue.write(proposal("a", **{key: [f"deploy {TOKEN}"]}))
    assert repo.run("accept", "a", "--json", code=1).skipped == {"a": "secret"}
    repo.run("discard", "a")
    assert repo.rejected.records[0][key] == ["deploy <redacted>"]


@both_keys
@pytest.mark.parametrize("is_stored", [False, True])
def test_redacting_cleans_each_entry(repo, key, is_stored):
    entries = ["plain", f"deploy {TOKEN}", "slow\u200bquery", "/home/anna/*.py", "ask anna@acme.io"]
    if is_stored:
        repo.learnings.write(learning("a", **{key: entries}))
        repo.run("learnings", "redact", "a")
    else:
        repo.queue.write(proposal("a", **{key: entries}))
        repo.run("redact", "a")
        repo.run("accept", "a")
    [record] = repo.learnings.records
    assert record[key] == ["plain", "deploy <redacted>", "slowquery", "~/*.py", "ask <email>"]
    assert trigger_faults(record) == {}
    assert repo.problems() == []


@pytest.mark.parametrize(
    ("cues", "left"),
    [
        (["kept", "\u200b"], ["kept"]),
        (["\u200b"], None),
        (["kept", "/home/anna"], ["kept"]),
        (["slow\u200b query", "slow query"], ["slow query"]),
        ([TOKEN, TOKEN[:-1] + "x"], ["<redacted>"]),
        (["kept", "x" * 43 + " redis://a:Zq7@db"], ["kept"]),  # the mask is longer than the password
    ],
)
def test_redacting_drops_a_cue_that_it_leaves_unusable(repo, cues, left):
    repo.queue.write(proposal("a", cues=cues))
    repo.run("redact", "a")
    [record] = repo.queue.records
    assert record.get("cues") == left
    assert trigger_faults(record) == {}


@pytest.mark.parametrize("cues", [TOKEN, [7, None, [TOKEN]], {"a": TOKEN}])
def test_cues_of_another_shape_are_redacted_too(repo, cues):
    repo.queue.write(proposal("a", cues=cues))
    repo.run("redact", "a")
    assert TOKEN.encode() not in repo.queue.bytes
