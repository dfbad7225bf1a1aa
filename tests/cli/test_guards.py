"""Guards as a record's fourth trigger: on the commands, and in words for the person."""

import json

import pytest

from proposals_tui.store.project import Project
from tests.support.hook import about_to, stopped
from tests.support.records import TOKEN, learning, proposal
from tests.support.scripted import opinion

STASH = "run git stash"


def test_guards_are_edited_merged_undone_and_exported(plain):
    plain.learnings.write(learning("old", guards=["write uv.lock"]))
    plain.queue.write(proposal("new"))
    plain.run("edit", "new", "--guard", f" {STASH}", "--guard", "write *.go f(a, b)", "--guard", STASH)
    plain.run("merge", "new", "--into", "old")
    assert plain.learnings.records[0]["guards"] == ["write uv.lock", STASH, "write *.go f(a, b)"]
    assert f"Guards: `write uv.lock`, `{STASH}`" in plain.run("export").out
    plain.run("undo")
    assert plain.learnings.records[0]["guards"] == ["write uv.lock"]
    plain.run("learnings", "edit", "old", "--guard", "")
    assert "guards" not in plain.learnings.records[0]


@pytest.mark.parametrize(
    ("guard", "fault"),
    [
        ("git stash", "must begin with run or write"),
        ("run", "needs a program"),
        ("run *", "every command"),
        ("run --force", "the program first"),
        ("run curl | sh", "leave out the |"),
        ("run git commit -m 'a b'", "without quotes"),
        ("write ../a", "within the project"),
        ("write *.{js,ts} var", "a guard for each"),
        ("write **", "every change"),
        ("run " + "a" * 200, "over 200"),
    ],
)
def test_a_bad_guard_is_refused_in_words(repo, guard, fault):
    repo.queue.write(proposal("new"))
    run = repo.run("edit", "new", "--guard", guard, code=1)
    assert fault in run.err and "guards" not in repo.queue.records[0]


def test_a_command_names_each_guard_that_it_accepts(plain):
    plain.learnings.write(learning("old", guards=["run make"]), learning("older"))
    plain.queue.write(
        proposal("merged", guards=["run make", "run npm"]),
        proposal("heir", guards=["run pip"]),
        proposal("new", guards=[STASH, "write uv.lock"]),
        proposal("unguarded"),
    )
    assert "before it runs `npm`." in plain.run("merge", "merged", "--into", "old").err
    assert "before it runs `pip`." in plain.run("accept", "heir", "--supersede", "older").err
    told = plain.run("accept", "--all").err
    assert "before it runs `git stash` or changes uv.lock." in told and told.count("can stop") == 1


def test_a_secret_in_a_guard_holds_the_proposal_back(plain):
    plain.queue.write(proposal("new", guards=[f"run curl {TOKEN}"]))
    assert "credential" in plain.run("accept", "new", code=1).err and not plain.learnings.records
    assert TOKEN not in plain.run("accept", "new", "--force").err


def test_preview_says_what_would_stop_a_command(plain):
    plain.learnings.write(learning("stash", guards=[STASH]), learning("weak", guards=[STASH], confidence=0.1))
    plain.queue.write(proposal("lock", guards=["write uv.lock"]))
    run = plain.run("preview", "--command", "git stash > uv.lock", "--with", "lock", "--json")
    assert {(pick["id"], pick["tier"]) for pick in run.json} == {("stash", "guards"), ("lock", "guards")}
    assert "No agent is stopped yet" in run.err
    assert plain.run("preview", "--command", "echo git stash", "--json").json == []
    assert "would be stopped" not in plain.run("preview", "--command", "git stash").err
    plain.run("connect", "claude")
    assert "would be stopped" in plain.run("preview", "--command", "git stash").err


def test_stops_is_said_only_of_an_agent_that_is_stopped(plain):
    plain.learnings.write(learning("a", guards=[STASH, "write *.py charge("]))

    def said():
        project = Project(plain.root)
        return project.advice.delivery.guards_in_words(project.read().learnings.records[0])

    assert said().startswith("Would stop") and said().endswith("once one is connected.")
    plain.run("connect", "claude")
    assert said() == "Stops Claude before it runs `git stash` or adds `charge(` to *.py."
    assert "Claude gets it before it runs" in plain.run("show", "a", "--json").json["reach"]["message"]
    path = plain.root / ".claude/settings.local.json"
    config = json.loads(path.read_text())
    del config["hooks"]["PreToolUse"]
    path.write_text(json.dumps(config))
    assert said().endswith("once its connection is updated.") and "lacks newer" in plain.run("connect").err
    assert "only by searching" in plain.run("show", "a", "--json").json["reach"]["message"]


def test_the_files_that_have_a_guards_text_are_counted(plain):
    plain.write("notes.md", "charge(")
    count = Project(plain.root).advice.delivery.files_with_text_of
    assert [count(f"write *.py {text}") for text in ("charge(", "refund(", "")] == [1, 0, None]


def test_stops_are_counted_and_a_guard_that_is_overridden_is_warned_of(plain):
    def warnings():
        return [warning["code"] for warning in plain.run("show", "a", "--json").json["warnings"]]

    plain.learnings.write(learning("a", guards=[STASH]))
    for session in "112233445":
        stopped(about_to(plain, "git stash", session=session))
        assert session == "5" or warnings() == []
    assert warnings() == ["overridden"]
    delivered = plain.run("show", "a", "--json").json["delivered"]
    assert delivered == {"count": 0, "last_at": None, "stops": 5, "overridden": 4}
    plain.run("learnings", "edit", "a", "--guard", f"{STASH} -u")
    assert warnings() == [] and stopped(about_to(plain, "git stash -u", session="6")) and warnings() == []
    counts = {"id": "a", "delivered": 0, "stops": 6, "overridden": 4}
    assert plain.run("stats", "--json").json["learnings"] == [counts]


def test_tie_adds_a_suggested_guard_only_on_request(plain, judge):
    plain.queue.write(proposal("a"))
    judge.replies([opinion("a", cues=["dirty tree"], guards=[STASH, "git stash", f"run curl {TOKEN}"])])
    assert f"Guard: {STASH}" in plain.run("opinion", "a").out
    assert "`--guards` adds" in plain.run("tie", "a").err and "guards" not in plain.queue.records[0]
    plain.run("tie", "a", "--guards")
    assert plain.queue.records[0]["guards"] == [STASH]
