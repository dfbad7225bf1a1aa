"""A draft from private text reaches a commit only if a person accepts it."""

import json

import pytest

from tests.support.branches import commit, diverge
from tests.support.finding import SAID, answer, lesson, type_to_claude
from tests.support.records import learning
from tests.support.repo import Repo

PRIVATE = "I have asthma, so fix src/pay.py early."
DRAFTED = lesson("asthma", insight=PRIVATE, cues=["asthma attack"], paths=["src/pay.py"])


@pytest.fixture
def draft(request, plain, memory, home, judge):
    """Queues one private draft, and returns the command that found it."""
    source = getattr(request, "param", "memory")
    note = f"- {PRIVATE} {SAID}\n"
    plain.write(".gitignore", "CLAUDE.local.md\n")
    plain.run("connect", "codex")
    judge.replies(answer(DRAFTED))
    command = ["import"]
    if source == "prompts":
        type_to_claude(home, SAID, folder=plain.root)
        command += ["--sessions", "claude", "--force"]
    elif source == "outside":
        (home / "asthma.md").write_text(note)
        command.append(str(home / "asthma.md"))
    elif source == "ignored":
        plain.write("CLAUDE.local.md", note)
        command.append(str(plain.root / "CLAUDE.local.md"))
    else:
        memory("asthma.md", note)
        command += ["--distil"] * (source == "distilled")
    plain.run(*command)
    return command


def staged(repo):
    repo.git("add", "--all")
    return repo.git("diff", "--cached").stdout


@pytest.mark.parametrize("draft", ["prompts", "memory", "distilled", "outside", "ignored"], indirect=True)
def test_a_discard_shares_no_text_and_undo_brings_all_of_it_back(plain, draft):
    [id_] = plain.queue.ids
    plain.run("edit", id_, "--evidence", "My asthma.")
    [queued] = plain.queue.records
    assert "asthma" in plain.run("discard", "--all", "--reason", "asthma is private").err
    assert id_ in staged(plain) and "asthma" not in staged(plain) and "pay.py" not in staged(plain)
    assert plain.run(*draft, "--json").json["done"] == [] and plain.problems() == []
    [row] = plain.run("history", "--json").json
    assert (row["proposal"], row["note"]) == (queued, "asthma is private")
    assert queued.items() < plain.run("show", id_, "--json").json["proposal"].items()
    assert "asthma" in plain.run("undo").err
    assert plain.queue.records == [queued] and not plain.rejected.records


def test_a_draft_that_an_earlier_release_queued_is_private_too(plain, draft):
    [record] = plain.queue.records
    del record["_private"]
    plain.queue.write(record)
    plain.run("discard", record["id"])
    assert "asthma" not in staged(plain)


def test_with_the_host_git_is_kept_from_the_drafts(repo, memory):
    repo.commit()
    memory("a.md", PRIVATE)
    repo.run("import")
    assert "asthma" not in staged(repo)
    repo.git("add", "--force", repo.queue.path)
    memory("b.md", SAID)
    repo.run("import")
    assert len(repo.pending()) == 2 and SAID not in staged(repo)


def test_a_note_that_the_project_commits_is_discarded_whole(plain):
    plain.write("lessons.md", "- Charge once.\n")
    plain.run("import", str(plain.root / "lessons.md"))
    plain.run("discard", "--all")
    assert plain.rejected.records[0]["insight"] == "Charge once."


@pytest.mark.parametrize("draft", ["distilled"], indirect=True)
def test_a_merge_only_confirms_the_learning(plain, draft):
    plain.learnings.write(learning("old"))
    [queued] = plain.queue.records
    plain.run("merge", queued["id"], "--into", "old")
    assert "asthma" not in staged(plain) and plain.learnings.records[0]["occurrences"] == 2
    assert "private draft" in plain.run("learnings", "restore", queued["id"], code=1).err
    plain.run("undo")
    assert plain.queue.records == [queued]
    plain.run("accept", queued["id"])
    assert PRIVATE in staged(plain) and "_private" not in staged(plain)


@pytest.mark.parametrize("draft", ["distilled"], indirect=True)
def test_a_later_search_is_told_of_the_discard(plain, draft):
    plain.run("discard", "--all", "--reason", "Not for the team")
    [prompt] = plain.run(*draft, "--dry-run", "--json").json["prompts"]
    discard = json.loads(prompt.partition("reviewer's note\n\n")[2].splitlines()[0])
    assert (discard["insight"], discard["note"]) == (PRIVATE, "Not for the team")


def test_a_teammate_counts_the_discard_and_cannot_take_it_back(plain, draft):
    [id_] = plain.queue.ids
    plain.git("branch", "--move", "main")
    plain.run("merge-driver", "--install")
    diverge(plain, lambda: plain.run("discard", id_), lambda: plain.rejected.write(learning("other")))
    plain.git("merge", "side")
    commit(plain)
    plain.git("clone", ".", "../clone")
    clone = Repo(plain.root.parent / "clone")
    assert "A private draft" in clone.run("history").out and "discarded" in clone.run("show", id_).out
    assert "imported" in clone.run("stats").out and clone.problems() == []
    assert "private draft" in clone.run("undo", id_, code=1).err
    assert set(clone.rejected.ids) == {id_, "other"} and not clone.queue.records


def test_only_the_persons_own_prompts_give_a_lesson_for_them(plain, home, judge):
    plain.write("notes.md", f"- {SAID}\n")
    judge.replies(answer(lesson("shipped", for_user=True)))
    plain.run("import", "--distil", str(plain.root / "notes.md"))
    type_to_claude(home, SAID, folder=plain.root)
    judge.replies(answer(lesson("typed", for_user=True)))
    plain.run("import", "--sessions", "claude", "--force")
    assert {one["subject"]: one.get("for_user") for one in plain.queue.records} == {
        "shipped": None,
        "typed": True,
    }
