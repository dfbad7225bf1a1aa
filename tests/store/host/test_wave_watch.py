import json

import pytest

from proposals_tui.store.host import wave_watch
from proposals_tui.store.host.wave_watch import Ending, WaveWatch
from proposals_tui.store.host.worktrees import Worktrees


@pytest.fixture
def watch(repo):
    repo.state(current_wave=1)
    (repo.root / ".orchestrator/session.lock").write_text('{"semantic_session_id":"main-deep-1"}')
    return WaveWatch(repo.root)


def scope(repo, wave, session="main-deep-1"):
    file = repo.root / ".claude/wave-scope.json"
    file.write_text(json.dumps({"wave": wave, "semantic_session_id": session}))
    return file


@pytest.mark.parametrize(
    ("state", "ending"),
    [
        ({"current_wave": 2}, Ending(2)),
        ({"current_wave": 2, "status": "paused"}, Ending(2)),
        ({"current_wave": 1, "status": "paused"}, Ending(paused=True)),
        ({"current_wave": 1, "status": "completed"}, Ending()),
        ({"current_wave": 0, "session": "main-deep-2"}, Ending()),
        ({"current_wave": 1, "total_waves": 9}, None),
    ],
)
def test_each_end_is_told_once(repo, watch, state, ending):
    repo.state(**state)
    assert [watch.poll(), watch.poll()] == [ending, None]


def test_the_manifest_and_the_state_tell_of_one_end(repo, watch):
    scope(repo, 7, session="a-peer")
    assert (watch.poll(), watch.run.wave) == (None, 2)
    manifest = scope(repo, 3)
    assert (watch.poll(), watch.run.wave) == (Ending(2), 3)
    manifest.unlink()
    assert watch.poll() is None
    scope(repo, 3)
    repo.state(current_wave=2)
    assert watch.poll() is None


@pytest.mark.parametrize("meanwhile", ["", "---\nstatus: act", None])
def test_a_rewrite_is_no_end_even_beside_an_old_state(repo, watch, meanwhile):
    repo.state(".codex", status="completed", session="old")
    file = repo.root / ".claude/STATE.md"
    file.unlink() if meanwhile is None else file.write_text(meanwhile)
    assert (watch.poll(), watch.run.wave) == (None, 2)
    repo.state(current_wave=2)
    assert watch.poll() == Ending(2)


def test_a_state_that_stays_away_ends_the_run(repo, watch, monkeypatch):
    monkeypatch.setattr(wave_watch, "GONE_AFTER_SECONDS", 0)
    (repo.root / ".claude/STATE.md").unlink()
    assert (watch.poll(), watch.run.active) == (Ending(), False)


def test_a_run_that_starts_is_no_end(repo):
    repo.state(status="completed", current_wave=5, session="old")
    watch = WaveWatch(repo.root)
    repo.state()
    assert watch.poll() is None
    repo.state(current_wave=1)
    assert watch.poll() == Ending(1)


def test_a_worktree_is_watched_in_a_repository_that_was_made_later(repo):
    worktrees = Worktrees(repo.root)
    worktrees.signatures()
    linked = repo.worktree()
    before = worktrees.signatures()
    linked.queue.write(b"{}\n")
    assert worktrees.signatures() != before
