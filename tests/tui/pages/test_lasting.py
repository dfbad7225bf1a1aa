"""Settling a dispute, and keeping learnings from expiring, on the screen."""

import pytest

from tests.store.review.test_expiry import TEN_YEARS, days_left
from tests.support.records import days_from_now, learning, proposal

SMALL = (80, 24)


@pytest.fixture
def disputed(plain):
    plain.run("connect", "codex")
    plain.learnings.write(learning("old", insight="Deploy on Fridays.", cues=["release"]))
    plain.queue.write(proposal("fix", insight="Freeze before weekends.", replaces="old"), proposal("plain"))
    return plain


def test_each_way_to_settle_a_dispute(disputed, screen):
    before = disputed.shared_bytes()
    terminal = screen(size=SMALL).see("Deploy on Fridays.", "X retires it")
    assert any("Freeze before weekends." in row and "Deploy on Fridays." in row for row in terminal.rows)

    terminal.press("a").see("in place of")
    assert [(one["id"], one["cues"]) for one in disputed.learnings.records] == [("fix", ["release"])]
    terminal.press("u").see("Undid supersede")

    terminal.press("X").see("Retired the learning")
    assert (disputed.learnings.ids, disputed.rejected.ids) == ([], ["fix"])
    terminal.press("u").see("Undid").see("X retires it")
    assert disputed.shared_bytes() == before

    terminal.press("c").see("drop both").press("b").see("stays")
    assert disputed.learnings.ids == ["old", "fix"]


@pytest.mark.exhaustive
def test_a_fixed_correction_supersedes(disputed, screen):
    leaky = proposal("fix", insight="Freeze\u200b before weekends.", replaces="old")
    disputed.queue.write(leaky)
    screen().see("hidden text taken out").press("a").see("Accepted", "in place of")
    (stored,) = disputed.learnings.records
    assert (stored["insight"], stored["cues"]) == ("Freeze before weekends.", ["release"])


@pytest.mark.exhaustive
def test_a_bulk_accept_leaves_a_correction(disputed, screen):
    terminal = screen().press("A").see("Accept 1 proposal?", "(replaces)").press("y").see("stays pending")
    assert (disputed.pending(), disputed.learnings.ids) == (["fix"], ["old", "plain"])
    terminal.press("2j").press("c").see("correction", "drop both").press("X").see("Retired the learning")
    assert (disputed.pending(), disputed.learnings.ids) == ([], ["plain"])


@pytest.mark.exhaustive
def test_one_key_renews_them_all(plain, screen):
    plain.run("connect", "codex")
    plain.learnings.write(learning("soon"), learning("expired", expires_at=days_from_now(-1)))
    before = plain.shared_bytes()
    terminal = screen(size=SMALL).press("V").see("Renewed 2 learnings. They do not expire.")
    assert days_left(plain) == {"soon": TEN_YEARS, "expired": TEN_YEARS}
    terminal.press("u").see("Undid")
    assert plain.shared_bytes() == before
    assert "Expir" not in terminal.press("V2").see("Active 2").text
