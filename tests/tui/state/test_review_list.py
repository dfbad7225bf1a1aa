"""The review list, without Textual."""

import random

from proposals_tui.store import Project
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Request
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
