"""The user's own store, and one review for it and a project's."""

from pathlib import Path

import platformdirs
import pytest

from proposals_tui.store import Project
from proposals_tui.store.demo.shop import demo_project
from proposals_tui.store.disk.store_folder import StoreFolder
from tests.support.records import days_from_now, learning, line, proposal

TEXT = "Never put emoji in anything that you write for me."
FIELDS = ("--type", "convention", "--subject", "no-emoji", "--evidence", "Said so.", "--confidence", "0.9")


def propose(repo, *more, insight=TEXT):
    return repo.run("propose", *FIELDS, "--insight", insight, *more).json["id"]


@pytest.mark.parametrize("data", [None, "", "/somewhere/else"])
def test_the_store_lies_in_the_data_folder(monkeypatch, data):
    if data is not None:
        monkeypatch.setenv("XDG_DATA_HOME", data)
    assert Path(StoreFolder.mine().path).parent == platformdirs.user_data_path("proposals-tui").resolve()


def test_without_a_store_it_goes_to_the_users_own_queue(plain, mine):
    before = sorted(plain.root.rglob("*"))
    id_ = propose(plain, "--mine")
    assert sorted(plain.root.rglob("*")) == before
    assert [line["id"] for line in plain.run("list", "--mine", "--json").json] == [id_]
    mine.run("accept", id_)
    assert mine.learnings.ids == [id_]
    assert mine.root.stat().st_mode & 0o077 == 0


def what_git_would_commit(repo):
    repo.git("add", "--all")
    return repo.git("grep", "--cached", "-h", "", check=False).stdout


@pytest.fixture(params=["host", "tracked", "ours"])
def project(request, repo):
    """Where the host's picker could take a proposal, where git tracks the queue, and where neither holds."""
    repo.learnings.write(learning("team"))
    repo.commit()
    if request.param != "host":
        (repo.metrics / "sessions.jsonl").unlink()
    if request.param == "tracked":
        repo.queue.write()
        repo.git("add", "--all")
    repo.is_queue_safe = request.param == "ours"
    return repo


@pytest.mark.parametrize(
    "decision", [("accept",), ("discard", "--reason", TEXT), ("merge", "--into", "team")]
)
@pytest.mark.by_default(
    "host-decision0", "host-decision2", "tracked-decision1", "ours-decision1", "ours-decision2"
)
def test_its_text_never_reaches_git(project, mine, decision):
    id_ = propose(project, "--mine")
    assert project.pending() == [id_]
    assert (project.queue.ids == [id_]) == project.is_queue_safe
    assert "emoji" not in what_git_would_commit(project)
    project.run(*decision, id_)
    assert project.pending() == []
    assert mine.learnings.ids == ([id_] if decision == ("accept",) else [])
    assert "emoji" not in what_git_would_commit(project)
    project.run("undo")
    assert (project.pending(), mine.learnings.ids) == ([id_], [])
    assert "emoji" not in what_git_would_commit(project)


def test_accept_chooses_the_store(repo, mine):
    repo.queue.write(proposal("a"), proposal("b", for_user=True))
    assert "for you, in all your projects" in repo.run("accept", "a", "--mine").err
    repo.run("accept", "b", "--shared")
    assert (mine.learnings.ids, repo.learnings.ids, repo.queue.ids) == (["a"], ["b"], [])
    assert "for_user" not in repo.learnings.records[0]
    assert mine.learnings.records[0]["expires_at"] > days_from_now(3000)
    assert [entry["version"] for entry in repo.journal.records if "changes" in entry] == [2, 1]
    assert {one["state"] for one in repo.run("history", "--json").json} == {"accepted"}


def test_a_shipped_one_is_not_accepted_in_bulk(repo, mine):
    repo.queue.write(proposal("shipped", for_user=True))
    id_ = propose(repo, "--mine")
    assert repo.run("accept", "--all", "--force", "--json", code=1).skipped == {"shipped": "for-user"}
    assert mine.learnings.ids == [id_]


@pytest.mark.parametrize("is_finished", [True, False])
def test_a_shipped_journal_cannot_write_to_the_users_store(repo, mine, is_finished):
    evil = line(learning("evil")).decode().strip()
    edit = {"file": "user-learnings", "before": evil, "after": None}
    if not is_finished:
        edit |= {"before": None, "after": evil}
    entry = {"version": 2, "id": "c", "at": days_from_now(0), "via": "cli", "batch": "c"}
    changes = [{"action": "retire", "id": "evil", "edits": [edit]}]
    repo.journal.write(entry | {"action": "retire", "changes": changes})
    if is_finished:
        repo.journal.append(entry | {"action": "done"})
    repo.commit()
    repo.git("add", "--force", ".orchestrator")
    repo.run("undo", code=None)
    repo.run("check", "--repair", code=None)
    assert mine.learnings.ids == []


def test_moving_a_learning_is_one_undo(repo, mine):
    repo.learnings.write(learning("a"), learning("b"))
    before = repo.shared_bytes()
    repo.run("learnings", "move", "a")
    assert (repo.learnings.ids, repo.archive.ids, mine.learnings.ids) == (["b"], [], ["a"])
    repo.run("undo")
    assert (repo.shared_bytes(), mine.learnings.ids) == (before, [])


def test_a_repeat_is_warned_of_in_any_project(repo, mine):
    mine.run("accept", propose(mine))
    assert repo.run("propose", *FIELDS, "--insight", TEXT, "--mine").json["status"] == "duplicate"
    assert "your own" in repo.warnings(propose(repo))["duplicate"]["message"]
    reworded = propose(repo, insight="Never put emoji in anything you write.")
    messages = [one["message"] for one in repo.run("show", reworded, "--json").json["warnings"]]
    assert any("of your own" in message for message in messages)
    repo.run("merge", reworded, "--into", mine.learnings.ids[0])
    assert (mine.learnings.records[0]["occurrences"], mine.archive.ids) == (2, [reworded])


def test_a_dispute_is_reviewed_in_the_project(repo, mine):
    old = propose(mine)
    mine.run("accept", old)
    new = propose(repo, "--replaces", old[:8], insight="Emoji are fine in chat, and nowhere else.")
    assert "replaces" in repo.warnings(new)
    repo.run("accept", new)
    assert (mine.learnings.ids, mine.archive.ids) == ([new], [old])
    repo.run("undo")
    repo.run("discard", new, "--retire")
    assert (mine.learnings.ids, mine.archive.ids) == ([], [old])
    assert b"moji" not in b"".join(repo.shared_bytes())


@pytest.mark.parametrize(("proposing", "accepting"), [(["--mine"], []), ([], ["--mine"])])
def test_a_lesson_for_the_user_leaves_the_teams(repo, mine, proposing, accepting):
    repo.learnings.write(learning("team"))
    new = propose(repo, "--replaces", "team", *proposing)
    assert propose(repo, "--replaces", "team", *proposing) == new
    refused = repo.run("accept", new, *accepting, "--supersede", "team", "--force", "--json", code=1)
    assert [one["code"] for one in refused.json["skipped"]] == ["for-user"]
    assert "“about-team”, stays" in repo.run("accept", new, *accepting).err
    assert (repo.learnings.ids, repo.archive.ids, mine.learnings.ids) == (["team"], [], [new])


def test_it_replaces_the_teams_once_it_is_shared(repo):
    repo.learnings.write(learning("team", cues=["emoji"]))
    new = propose(repo, "--replaces", "team", "--mine")
    repo.run("discard", new, "--retire", code=1)
    repo.run("accept", new, "--shared")
    assert [(one["id"], one["cues"]) for one in repo.learnings.records] == [(new, ["emoji"])]


def test_a_damaged_store_of_the_users_stops_only_what_goes_there(repo, mine):
    mine.learnings.path.mkdir(parents=True)
    repo.queue.write(proposal("a"), proposal("b", for_user=True))
    repo.run("accept", "a")
    assert "your own learnings.jsonl" in repo.run("accept", "b", code=1).err
    assert repo.pending() == ["b"]


def test_no_export_takes_them_into_git(plain, mine):
    mine.run("accept", propose(mine))
    plain.write(".gitignore", "CLAUDE.local.md\n")
    plain.learnings.write(learning("team"))
    plain.run("export", "--to", str(plain.root / "AGENTS.md"))
    mine.run("export", "--to", str(plain.root / "CLAUDE.md"), code=1)
    mine.run("export", "--to", str(plain.root / "CLAUDE.local.md"))
    assert "emoji" not in what_git_would_commit(plain)


def test_the_demo_leaves_the_users_store_alone(mine):
    with demo_project() as root:
        demo = Project.of_demo(root)
        assert demo.queue.accept(demo.read().pending[0], for_user=True, force=True).done
    assert not mine.root.exists()


@pytest.mark.parametrize("command", [("discard", "team"), ("propose", *FIELDS, "--insight", "Other.")])
@pytest.mark.parametrize("arrival", ["host", "tracking"])
def test_one_that_waits_is_hidden_once_the_queue_is_exposed(plain, mine, arrival, command):
    plain.queue.write(proposal("team"), proposal("shipped", for_user=True))
    id_ = propose(plain, "--mine")
    assert id_ in plain.queue.ids
    if arrival == "host":
        plain.state()
    else:
        plain.git("add", "--force", plain.queue.path)
    plain.run(*command)
    assert plain.private_queue.ids == [id_] and "shipped" in plain.queue.ids and id_ not in plain.queue.ids
    assert TEXT not in what_git_would_commit(plain)
    plain.run("accept", id_)
    assert (mine.learnings.ids, plain.private_queue.ids) == ([id_], [])


@pytest.mark.parametrize("glued", [b"\n", line(proposal("glued", for_user=True))], ids=["torn", "glued"])
def test_undoing_a_repair_puts_each_damaged_line_back_in_its_own_file(repo, glued):
    repo.queue.write(proposal("a"), b"torn too\n")
    repo.private_queue.write(proposal("b", for_user=True), b'{"id":"x","subject":"emoji' + glued)
    before = repo.queue.bytes, repo.private_queue.bytes
    assert "review/queue.jsonl:2: " in repo.run("check", "--repair").err
    assert b"emoji" not in repo.queue.bytes + repo.private_queue.bytes
    repo.run("undo")
    assert (repo.queue.bytes, repo.private_queue.bytes) == before


def test_a_preview_counts_it_among_the_users_own(repo, mine):
    general = propose(repo, "--mine")
    guard = propose(repo, "--mine", "--subject", "keep", "--guard", "run git stash", insight="Never stash.")
    assert "(The user's own)" in repo.run("preview", "--with", general, "--agent", "claude").out
    assert "(The user's own)" in repo.run("preview", "--with", guard, "--command", "git stash").out
    assert repo.run("preview", "--with", general, "--json").json == []  # the host never gets it


def test_its_reach_counts_an_agent_that_is_connected_for_every_folder(repo, mine):
    id_ = propose(repo, "--mine")
    assert "Nobody reads" in repo.run("show", id_).out
    mine.run("connect", "claude")
    assert "Claude gets it at the start." in repo.run("show", id_).out
