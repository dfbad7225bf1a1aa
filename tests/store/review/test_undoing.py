"""Undo, after git or the host has rewritten the files."""

import shutil

import pytest

from proposals_tui.store import Project
from tests.support.records import TOKEN, days_from_now, learning, line, proposal, without

CHANGES = {
    "accept": ("accept", "a"),
    "discard": ("discard", "a"),
    "edit": ("edit", "a", "--subject", "changed"),
    "edit-confidence": ("edit", "a", "--confidence", "0.95"),
    "redact": ("redact", "leak"),
    "merge": ("merge", "a", "--into", "old"),
    "supersede": ("accept", "a", "--supersede", "old"),
    "edit-learning": ("learnings", "edit", "old", "--confidence", "0.9"),
    "confirm": ("learnings", "confirm", "old"),
    "contradict": ("learnings", "contradict", "old"),
    "extend": ("learnings", "extend", "old"),
    "retire": ("learnings", "retire", "old"),
    "restore": ("learnings", "restore", "gone"),
    "recover": ("recover",),
    "repair": ("check", "--repair"),
    "take-back": ("undo", "refused"),
}


def commit(repo):
    repo.git("add", "--all")
    repo.git("commit", "-m", "work")


@pytest.fixture
def tracked(repo):
    repo.queue.write(proposal("first"), proposal("a"), proposal("leak", evidence=TOKEN))
    repo.learnings.write(learning("old", confidence=0.5), learning("other"))
    repo.archive.write(learning("gone", _archive_reason="pruned"))
    repo.rejected.write(proposal("refused", _rejected_at=days_from_now(-1)))
    repo.emptied.write(proposal("stranded"))
    repo.git("init", "--initial-branch=main")
    commit(repo)
    return repo


def rewrite(repo, id_, **fields):
    repo.learnings.write(*(one | fields if one["id"] == id_ else one for one in repo.learnings.records))


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.exhaustive
def test_a_stashed_change_is_passed_over_once_and_undone_by_id_when_it_is_back(tracked, name):
    if name == "repair":
        tracked.queue.append(b"null\n")
    tracked.run("discard", "first")
    commit(tracked)
    before = tracked.shared_bytes()
    tracked.run(*CHANGES[name])
    id_ = Project(tracked.root).changes.latest_changes()[0].id
    tracked.git("stash")
    untouched = tracked.all_bytes()
    assert tracked.run("undo", "--dry-run", "--json", code=1).skipped == {id_: "gone"}
    assert tracked.all_bytes() == untouched
    assert "The next undo goes on to the change before" in tracked.run("undo", code=1).err
    assert tracked.shared_bytes() == before
    assert tracked.run("undo", "--dry-run", "--json").json["done"] == ["first"]
    if name != "repair":
        assert "(undone)" not in tracked.run("show", id_).out
    tracked.git("stash", "pop")
    assert tracked.run("undo", id_, "--json").json["done"] == [id_]
    assert tracked.shared_bytes() == before


@pytest.mark.parametrize("name", ["discard", "merge", "supersede", "retire", "restore", "take-back"])
@pytest.mark.parametrize("file", ["queue", "learnings", "archive", "rejected"])
@pytest.mark.by_default("queue-merge", "learnings-supersede", "archive-retire", "rejected-discard")
def test_what_is_left_is_undone_when_git_puts_back_only_one_file(tracked, name, file):
    before = [sorted(data.splitlines()) for data in tracked.shared_bytes()]
    tracked.run(*CHANGES[name])
    tracked.git("checkout", "--", getattr(tracked, file).path)
    tracked.run("undo", code=None)
    assert [sorted(data.splitlines()) for data in tracked.shared_bytes()] == before


@pytest.mark.parametrize("name", ["confirm", "contradict", "edit-learning", "merge"])
def test_the_hosts_decay_is_kept(tracked, name):
    tracked.run(*CHANGES[name])
    rewrite(tracked, "old", confidence=tracked.learnings.records[0]["confidence"] - 0.05)
    tracked.run("undo")
    assert tracked.learnings.records[0] == learning("old", confidence=0.45)


def test_an_earlier_confidence_that_git_brings_back_is_not_taken_for_decay(tracked):
    tracked.run(*CHANGES["edit-learning"])
    tracked.run(*CHANGES["contradict"])
    tracked.git("reset", "--hard")
    for _ in range(2):
        tracked.run("undo", code=1)
    assert tracked.learnings.records[0] == learning("old", confidence=0.5)


def test_paths_are_put_back_under_the_name_that_the_host_gave_them(repo, host):
    repo.learnings.write(learning("old", files=["a.py"]))
    repo.run("learnings", "edit", "old", "--file-paths", "b.py")
    host.sweep(repo)
    repo.run("undo")
    assert [list(one.file_paths) for one in Project(repo.root).learnings()] == [["a.py"]]


@pytest.mark.parametrize("kept", [[learning("old", confidence=0.45)], []], ids=["earlier-reading", "pruned"])
def test_a_merge_gives_the_proposal_back_and_leaves_a_learning_that_has_moved_on(tracked, host, kept):
    tracked.run(*CHANGES["merge"])
    files = {"filePath": tracked.learnings.path, "archivePath": tracked.archive.path, "dryRun": False}
    host.call("learnings/expiry-sweep", "pruneLearnings", files | {"entries": kept})
    store = tracked.learnings.bytes
    assert "“about-old” is left as it is" in tracked.run("undo").err
    assert (tracked.pending(), tracked.learnings.bytes) == (["first", "a", "leak"], store)
    assert "a" not in tracked.archive.ids


def test_what_someone_else_did_after_a_reset_is_not_ours_to_undo(tracked):
    tracked.run("discard", "a")
    tracked.run("learnings", "retire", "old")
    tracked.git("reset", "--hard")
    theirs = proposal("a", _provenance="agent-proposed@W1", source_session="theirs")
    tracked.queue.write(proposal("first"))
    tracked.learnings.write(theirs)
    tracked.archive.write(learning("old", confidence=0.5, _archived_at=days_from_now(-1)))
    before = tracked.shared_bytes()
    assert tracked.run("undo", "--json", code=1).skipped == {"old": "gone"}
    assert tracked.run("undo", "--json", code=1).skipped == {"a": "decided"}
    assert tracked.shared_bytes() == before
    tracked.run("undo", "a")
    assert tracked.queue.records[-1] == without(theirs, "_provenance", "source_session")


@pytest.fixture(params=["two-records", "ours-wins", "theirs-wins"])
def repaired(tracked, request):
    """A real conflict, repaired. Gives the file as git left it."""
    start = tracked.learnings.records
    ours, theirs = {
        "two-records": (learning("ours"), learning("theirs")),
        "ours-wins": (learning("new", confidence=0.9), learning("new")),
        "theirs-wins": (learning("new"), learning("new", confidence=0.9)),
    }[request.param]
    tracked.git("branch", "theirs")
    for branch, record in (("theirs", theirs), ("main", ours)):
        tracked.git("checkout", branch)
        tracked.learnings.write(*start, record)
        commit(tracked)
    tracked.git("merge", "theirs", check=False)
    conflicted = tracked.learnings.bytes
    assert b"<<<<<<<" in conflicted
    tracked.run("check", "--repair")
    return conflicted


def test_a_repair_is_undone_while_git_has_the_conflict(tracked, repaired):
    tracked.run("undo")
    assert (tracked.learnings.bytes, tracked.quarantine.bytes) == (repaired, b"")


@pytest.mark.parametrize("appended", [b"", line(learning("later"))], ids=["clean", "appended-to"])
@pytest.mark.by_default("two-records-clean", "theirs-wins-appended-to")
def test_conflict_markers_stay_out_of_a_file_that_git_has_reset(tracked, repaired, appended):
    tracked.git("reset", "--hard")
    tracked.learnings.append(appended)
    before = tracked.shared_bytes()
    assert tracked.run("undo", "--json", code=1).skipped == {"repair": "gone"}
    assert tracked.shared_bytes() == before


def test_a_recovered_proposal_stays_once_its_worktree_is_gone(repo):
    linked = repo.worktree()
    linked.queue.write(proposal("a"))
    repo.run("recover")
    repo.run("undo")
    repo.run("recover")
    shutil.rmtree(linked.root)
    assert "Discard it instead" in repo.run("undo", code=1).err
    assert repo.pending() == ["a"]


def test_of_a_bulk_the_rest_is_undone_and_the_next_undo_goes_further_back(tracked):
    tracked.run("discard", "leak")
    tracked.run("accept", "--all")
    rewrite(tracked, "a", insight="Reworded by a teammate")
    ran = tracked.run("undo", "--json", code=1)
    assert (ran.json["done"], ran.skipped) == (["first"], {"a": "changed"})
    assert tracked.run("undo", "--json").json["done"] == ["leak"]
    assert next((one["id"], one["via"]) for one in tracked.run("history", "--json").json) == ("a", "cli")
    assert tracked.run("undo", "a", "--json", code=1).skipped == {"a": "changed"}


def test_a_pass_brings_back_no_wave_summary(repo):
    repo.queue.write(proposal("a"))
    summary = repo.summary("W1", queued=1)
    repo.run("accept", "a")
    rewrite(repo, "a", insight="Reworded")
    repo.run("undo", code=1)
    assert not summary.path.exists()


def test_scattered_discards_go_back_to_their_places_in_a_queue_that_has_shifted(repo):
    ids = [f"p{number:03}" for number in range(200)]
    repo.queue.write(*map(proposal, ids))
    project = Project(repo.root)
    project.discard(*(id_ for at, id_ in enumerate(ids) if at % 7 in (3, 4)))
    repo.queue.write(*(one for one in repo.queue.records if int(one["id"][1:]) % 7 != 0))
    project.undo()
    assert repo.queue.ids == [id_ for at, id_ in enumerate(ids) if at % 7]


@pytest.mark.parametrize("is_own", [False, True], ids=["made-outside", "made-here"])
@pytest.mark.exhaustive
def test_the_screen_passes_over_a_change_too(tracked, screen, is_own):
    tracked.run("discard", "leak")
    commit(tracked)
    if not is_own:
        tracked.run("accept", "first")
    terminal = screen()
    if is_own:
        terminal.press("a").see("Accepted")
    tracked.git("reset", "--hard")
    terminal.press("u").see("Can't undo accept", "tries this one again")
    terminal.press("u").see("discard of").press("y").see("Undid discard").quit()
    assert tracked.pending() == ["first", "a", "leak"]


def test_taking_back_the_last_decision_restores_the_summaries(repo):
    repo.queue.write(proposal("a"))
    summary = repo.summary("W1", dropped=3)
    before, project = summary.bytes, Project(repo.root)
    project.accept("a")
    assert not summary.path.exists()
    project.changes.take_back(*project.changes.decisions(project.read()))
    assert (repo.queue.ids, summary.bytes) == (["a"], before)


def test_undoing_a_kept_warning_names_the_learning(repo):
    repo.learnings.write(learning("l"))
    project = Project(repo.root)
    (line,) = project.read().learnings.records
    project.store.keep_quiet(line, fingerprints={line: ["0"]})
    assert project.undo().messages == ["Undid dismissal of “about-l”."]


@pytest.mark.parametrize(
    "command", [("accept", "new"), ("discard", "new"), ("learnings", "retire", "stored")]
)
@pytest.mark.parametrize("stashed", [False, True])
@pytest.mark.by_default("False-command0", "True-command1", "False-command2")
def test_a_record_stays_out_of_a_branch_that_never_had_it(tracked, command, stashed):
    tracked.git("branch", "earlier")
    tracked.queue.append(proposal("new"))
    tracked.learnings.append(learning("stored"))
    tracked.run(*command)
    if stashed:
        tracked.git("stash")
    else:
        commit(tracked)
        tracked.git("checkout", "earlier")
    before = tracked.shared_bytes()
    assert "on another git branch, or in the stash" in tracked.run("undo", code=1).err
    assert tracked.shared_bytes() == before
    tracked.git(*(("stash", "pop") if stashed else ("checkout", "main")))
    tracked.run("undo", command[-1])


def test_another_branchs_confidence_is_not_taken_for_decay(tracked):
    tracked.git("checkout", "-b", "other")
    rewrite(tracked, "old", confidence=0.7)
    commit(tracked)
    tracked.git("checkout", "main")
    tracked.run(*CHANGES["edit-learning"])
    commit(tracked)
    tracked.git("checkout", "other")
    tracked.run("undo", code=1)
    assert tracked.learnings.records[0]["confidence"] == 0.7
