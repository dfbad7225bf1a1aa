"""The review list, without Textual."""

import random

import pytest

from proposals_tui.store import Project
from proposals_tui.tui.state.listing import ALL
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message, Request
from tests.support.records import proposal


def test_the_counts_after_a_decision_are_those_of_a_full_recount(repo):
    rng = random.Random(2)
    queued = [proposal(f"p{n}", wave_id=f"W{n % 3}", confidence=rng.randint(5, 9) / 10) for n in range(40)]
    repo.queue.write(*queued)
    opened = OpenProject(Project(repo.root))
    review = opened.review
    review.start(opened.snapshot, None)

    def counts():
        return (
            review.hidden,
            review.open_shown,
            dict(review.confidences),
            dict(review.pending_by_wave),
            review.tabs,
        )

    for _ in range(60):
        rng.choice([review.step_threshold, review.step_tab])(rng.choice([1, -1]))
        if row := review.current:
            opened.write(Request("Discard", "", opened.project.discard, [row.line]))
            kept = counts()
            review._recount()
            assert kept == counts()
    assert len(repo.rejected.ids) > 25


def opened_on(repo, *queued):
    repo.queue.write(*queued)
    opened = OpenProject(Project(repo.root))
    opened.review.start(opened.snapshot, None)
    return opened


def test_arrivals_add_up_while_their_announcement_stands(repo):
    opened, shown = opened_on(repo), None
    for number in range(7):
        repo.queue.append(proposal(f"p{number}", wave_id=f"W{1 + number // 6}"))
        shown = opened.poll(shown).message
    assert shown.text == "7 new proposals in W1, W2."
    repo.queue.append(proposal("after-a-key"))
    assert opened.poll(Message()).message.text == "1 new proposal in W1."


@pytest.mark.parametrize("ours", [True, False])
def test_a_wave_with_nothing_pending_is_not_new(repo, ours):
    opened = opened_on(repo, proposal("a"))
    repo.queue.append(proposal("b", wave_id="W2"))
    opened.poll()
    assert opened.review.new_waves == {"W2"}
    if ours:
        opened.review.show_tab(ALL)
        opened.review.go_to("b")
        opened.write(Request("Discard", "", opened.project.discard, [opened.review.current.line]))
    else:
        repo.run("discard", "b")
        opened.poll()
    assert opened.review.new_waves == set()


def test_a_refused_key_does_not_swallow_the_end_of_a_wave(repo):
    repo.state()
    opened = opened_on(repo, proposal("a"))
    repo.state(current_wave=1)
    assert opened.write(Request("Discard", "", opened.project.discard, ["nothing"])).is_refusal
    assert opened.poll().notification == "W1 has ended: 1 to review"
