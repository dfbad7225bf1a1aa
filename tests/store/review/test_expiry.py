"""Where only connected agents read the store, the calendar ends no learning."""

import time

import pytest

from proposals_tui.model.records.clock import DAY, parse_time
from tests.support.records import days_from_now, learning, proposal, without

TEN_YEARS = 3650
CHANGES = {
    "accept": (("accept", "new"), "new"),
    "accept an old proposal": (("accept", "ancient"), "ancient"),
    "accept in bulk": (("accept", "--wave", "W2"), "ancient"),
    "accept a correction": (("accept", "fix"), "fix"),
    "supersede": (("accept", "new", "--supersede", "old"), "new"),
    "merge": (("merge", "new", "--into", "old"), "old"),
    "merge learnings": (("learnings", "merge", "expired", "--into", "old"), "old"),
    "confirm": (("learnings", "confirm", "old"), "old"),
    "extend": (("learnings", "extend", "old"), "old"),
    "restore": (("learnings", "restore", "gone"), "gone"),
}


def fill(repo):
    repo.queue.write(
        proposal("new"),
        proposal("ancient", created_at=days_from_now(-400), wave_id="W2"),
        proposal("fix", replaces="old"),
    )
    repo.learnings.write(learning("old"), learning("expired", expires_at=days_from_now(-1)))
    repo.archive.write(learning("gone", _archive_reason="pruned"))


def days_left(repo):
    expiries = {record["id"]: parse_time(record["expires_at"]) for record in repo.learnings.records}
    return {id_: round((expiry - time.time()) / DAY) for id_, expiry in expiries.items()}


@pytest.fixture
def connected(plain):
    plain.run("connect", "codex")
    fill(plain)
    return plain


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.by_default("accept an old proposal", "supersede", "merge", "confirm", "restore")
def test_it_lasts_ten_years(connected, name):
    command, id_ = CHANGES[name]
    said = connected.run(*command).err
    assert days_left(connected)[id_] == TEN_YEARS
    assert "does not expire" in said and "lifetime" not in said


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.by_default("accept an old proposal", "supersede", "merge", "confirm", "restore")
def test_beside_the_host_its_lifetimes_hold(repo, name):
    repo.run("connect", "codex")
    fill(repo)
    command, id_ = CHANGES[name]
    assert "does not expire" not in repo.run(*command).err
    assert days_left(repo)[id_] <= 150


def test_with_no_reader_the_hosts_lifetimes_hold(plain):
    fill(plain)
    plain.run("accept", "new")
    assert days_left(plain)["new"] == 90


def test_one_command_keeps_them_all_as_one_undo(connected):
    connected.learnings.append(learning("lasting", expires_at=days_from_now(3000)))
    before = connected.shared_bytes()
    assert connected.run("learnings", "extend", "--all", "--json").json["done"] == ["old", "expired"]
    assert days_left(connected) == {"old": TEN_YEARS, "expired": TEN_YEARS, "lasting": 3000}
    assert "No learning in" in connected.run("learnings", "extend", "--all").err
    assert connected.run("learnings", "extend", "old", "--json").skipped == {"old": "already-done"}
    connected.run("undo")
    assert connected.shared_bytes() == before


def test_a_number_of_days_is_taken_as_given(connected):
    connected.run("learnings", "extend", "old", "--days", "5")
    assert days_left(connected)["old"] == 65


def test_extend_takes_either_ids_or_all(connected):
    connected.run("learnings", "extend", code=2)
    connected.run("learnings", "extend", "old", "--all", code=2)


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        (("learnings", "confirm", "long"), "long"),
        (("merge", "new", "--into", "long"), "long"),
        (("learnings", "merge", "short", "--into", "long"), "long"),
        (("learnings", "merge", "long", "--into", "short"), "short"),
        (("accept", "fix"), "fix"),
        (("accept", "new", "--supersede", "long"), "new"),
    ],
)
def test_a_teammate_with_no_agent_shortens_no_lifetime(plain, command, kept):
    plain.queue.write(proposal("new"), proposal("fix", replaces="long"))
    plain.learnings.write(learning("long", expires_at=days_from_now(TEN_YEARS)), learning("short"))
    plain.run(*command)
    assert days_left(plain)[kept] == TEN_YEARS


def test_confirming_gives_no_end_to_a_learning_that_has_none(plain):
    plain.learnings.write(without(learning("endless"), "expires_at"))
    plain.run("learnings", "confirm", "endless")
    assert "expires_at" not in plain.learnings.records[0]


def test_the_correction_of_a_learning_without_an_end_lasts(plain):
    plain.learnings.write(without(learning("endless"), "expires_at"))
    plain.queue.write(proposal("fix", replaces="endless"))
    plain.run("accept", "fix")
    assert days_left(plain) == {"fix": TEN_YEARS}
