"""What is worked out under the lock when the files change between planning and taking it."""

import pytest

from proposals_tui.model.actions import decisions
from proposals_tui.store.commit import draft
from proposals_tui.store.review import intake
from tests.support.records import proposal

NEW = ("--type", "convention", "--subject", "new", "--insight", "I", "--evidence", "E", "--confidence", "0.9")


@pytest.fixture(params=["accept", "propose"])
def race(request, repo, monkeypatch):
    """Runs a command whose first plannings each see an arrival. Says which plannings had the lock."""
    module, name, command = {
        "accept": (decisions, "holding_warnings", ("accept", "a")),
        "propose": (intake, "already_held", ("propose", *NEW)),
    }[request.param]
    real, locked = getattr(module, name), []

    def run(arrivals, *, slow):
        def planning(*arguments):
            locked.append(repo.lock.exists())
            if len(locked) <= arrivals and not locked[-1]:
                repo.queue.append(proposal(f"late{len(locked)}", wave_id="W2"))
            return real(*arguments)

        monkeypatch.setattr(module, name, planning)
        monkeypatch.setattr(draft, "SLOW_SECONDS", 0 if slow else 3600)
        repo.queue.write(proposal("a"))
        repo.run(*command)
        late = [id_ for id_ in repo.queue.ids if id_.startswith("late")]
        assert len(late) == min(arrivals, locked.count(False))
        assert len(repo.queue.ids) - len(late) == (0 if request.param == "accept" else 2)
        return locked

    return run


def test_unchanged_files_are_planned_for_once(race):
    assert race(0, slow=False) == [False]


def test_a_quick_plan_is_made_again_under_the_lock(race):
    assert race(1, slow=False) == [False, True]


def test_a_slow_plan_is_made_again_without_it(race):
    assert race(2, slow=True) == [False] * 3


def test_busy_writers_do_not_keep_a_slow_plan_out(race):
    assert race(100, slow=True) == [False] * 4 + [True]
