"""The History page."""

import random

import pytest

from proposals_tui.model.codes import State
from proposals_tui.model.reports.decision_log import stats
from proposals_tui.store import Project
from proposals_tui.tui.pages import history
from proposals_tui.tui.preferences import load_preferences
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.open_project import OpenProject
from tests.support.records import days_from_now, learning, proposal


def open_page(repo):
    opened = OpenProject(Project(repo.root))
    opened.review.start(opened.snapshot, None)
    page = history.HistoryPage(Context(opened, *load_preferences()))
    page.reload()
    return page


def view(page):
    listing = page.listing
    rows = [[(row.key, row.tabs) for row in rows] for rows in (listing.rows, listing.shown)]
    return rows, listing.open_shown, +listing.confidences, [page.tab_label(tab).plain for tab in listing.tabs]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.exhaustive
def test_a_page_that_is_kept_up_shows_what_a_fresh_one_and_the_command_do(repo, seed):
    rng, ids = random.Random(seed), [f"p{number:02}" for number in range(20)]
    repo.queue.write(*(proposal(id_, confidence=rng.randint(5, 9) / 10) for id_ in ids))
    repo.learnings.write(learning("old"))
    repo.rejected.write(proposal("theirs", _rejected_at=days_from_now(-1)))
    other = Project(repo.root)
    other.accept(*ids[:6])
    other.discard(*ids[6:12])
    page = open_page(repo)
    assert [row.key for row in page.listing.rows[:2]] == ["p11", "p10"]
    steps = [
        lambda: other.accept(rng.choice(ids)),
        lambda: other.discard(rng.choice(ids)),
        lambda: other.store.confirm("old"),
        lambda: other.undo(rng.choice([None, *ids[:12], "theirs"])),
        lambda: repo.learnings.write(*repo.learnings.records[:-1] or [learning("old")]),
        lambda: page.opened.write(page._take_back([rng.choice(page.listing.rows)])),
    ]
    for _ in range(40):
        rng.choice(steps)()
        page.opened.poll()
        page.follow(ours=False)
        assert view(page) == view(open_page(repo))
        decided = other.changes.decisions(other.read())
        listed = {row.key: "Lost" in row.tabs for row in page.listing.rows if row.item.action.decides}
        assert listed == {one.id: one.state is State.LOST for one in decided}
        assert page._stats == stats(decided)


def test_it_starts_again_when_the_journal_is_deleted(repo):
    repo.queue.write(proposal("a"), proposal("b"))
    repo.run("discard", "a")
    page = open_page(repo)
    repo.journal.path.unlink()
    repo.run("discard", "b")
    page.opened.poll()
    page.follow(ours=False)
    assert [(row.key, row.item.via) for row in page.listing.rows] == [
        ("b", "cli"),
        ("a", "host"),
    ]


@pytest.mark.exhaustive
def test_upkeep_is_listed_and_taken_back_and_older_changes_follow(repo, screen):
    repo.queue.write(*(proposal(f"p{number:03}") for number in range(500)))
    store = [learning("one"), learning("two"), learning("three")]
    repo.learnings.write(*store)
    repo.run("discard", "--all")
    repo.run("learnings", "edit", "one", "--subject", "reworded")
    repo.run("learnings", "confirm", "two")
    repo.run("learnings", "retire", "three")
    assert len(repo.run("history", "--json").json) == repo.run("stats", "--json").json["total"] == 500
    terminal = (
        screen().press("3").see("All 503", "Discarded 500", "Edited 1", "Upkeep 2", "retire", "Accepted by")
    )
    terminal.press("bbb").see("All 500").quit()
    assert repo.learnings.records == store
