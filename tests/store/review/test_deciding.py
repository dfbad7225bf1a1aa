"""list, show, status, accept and discard."""

import sys
import time

import pytest

from proposals_tui.model.records.clock import DAY, parse_time
from tests.support.records import days_from_now, proposal
from tests.support.repo import File


@pytest.fixture
def waves(repo):
    repo.queue.write(
        proposal("new", wave_id="W10", confidence=0.7499999999999999, created_at=days_from_now(-1)),
        proposal("mid", wave_id="W2", confidence=0.5, created_at=days_from_now(-2), type="fragile-file"),
        proposal("most", wave_id="W2", confidence=0.9, created_at=days_from_now(-3)),
    )
    return repo


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ((), ["most", "mid", "new"]),
        (("--wave", "W2"), ["most", "mid"]),
        (("--type", "fragile-file"), ["mid"]),
        (("--min-confidence", "0.75"), ["most", "new"]),
        (("--below", "0.75"), ["mid"]),
        (("--wave", "W9"), []),
    ],
)
def test_list_and_accept_choose_alike(waves, filters, ids, configure):
    configure("threshold = 0.95")  # is the screen's alone
    assert [record["id"] for record in waves.run("list", "--json", *filters).json] == ids
    assert waves.run("accept", "--json", *(filters or ["--all"])).json["done"] == waves.learnings.ids == ids


def test_status(waves):
    assert waves.run("status", "--json").json == {
        "elsewhere": 0,
        "root": str(waves.root),
        "pending": 3,
        "problems": 0,
        "oldest_created_at": days_from_now(-3),
        "waves": [{"wave_id": "W2", "pending": 2}, {"wave_id": "W10", "pending": 1}],
    }


def test_prefixes(waves):
    ran = waves.run("discard", "m", "x", "ne", "--json", code=1)
    assert (ran.json["done"], ran.skipped) == (["new"], {"m": "ambiguous", "x": "not-found"})
    assert waves.run("show", "n", "--json").json["state"] == "discarded"


def test_repeating_is_a_no_op_and_the_opposite_is_refused(waves):
    waves.run("accept", "new")
    waves.run("discard", "mid", "--reason", "Too vague")
    before = waves.all_bytes()
    for command, id_, code in (
        ("accept", "new", 0),
        ("discard", "mid", 0),
        ("discard", "new", 1),
        ("accept", "mid", 1),
    ):
        assert waves.run(command, id_, "--json", code=code).json["done"] == []
    assert waves.all_bytes() == before
    assert waves.rejected.records[0]["_rejected_note"] == "Too vague"


CHANGES = [
    ("accept", "--all"),
    ("discard", "mid"),
    ("edit", "mid", "--subject", "S"),
    ("undo",),
    ("learnings", "retire", "new"),
]


@pytest.mark.parametrize("command", CHANGES, ids=lambda command: command[0])
def test_neither_a_dry_run_nor_an_agent_changes_anything(waves, command, monkeypatch):
    waves.run("accept", "new")
    before = waves.all_bytes()
    planned = waves.run(*command, "--dry-run", "--json").json
    with monkeypatch.context() as patch:
        patch.setenv("SO_WAVE_AGENT", "1")
        assert "SO_WAVE_AGENT" in waves.run(*command, code=1).err
    assert waves.all_bytes() == before
    assert planned == waves.run(*command, "--json").json | {"dry_run": True}


@pytest.mark.parametrize(
    "command",
    [
        ("accept",),
        ("accept", "new", "--all"),
        ("list", "--below", "nan"),
        ("list", "--type", "x"),
        ("edit", "new"),
        ("nope",),
    ],
)
def test_usage_errors(waves, command):
    assert "Error:" in waves.run(*command, code=2).err


def test_without_a_terminal_the_screen_names_the_commands(repo):
    ran = repo.spawn()
    assert ran.code == 2 and "list, show, accept" in ran.err


def test_an_expired_proposal_gets_its_lifetime_from_now(repo):
    repo.queue.write(proposal("old", created_at=days_from_now(-91)), proposal("undated", created_at="soon"))
    assert repo.run("accept", "--all").err.count("lifetime runs from now") == 1
    for stored in repo.learnings.records:
        assert parse_time(stored["expires_at"]) == pytest.approx(time.time() + 90 * DAY, abs=600)


def test_record_text_never_reaches_the_terminal_as_control(repo):
    nasty = "a\x1b[2Jb\x9bc\u202ed"
    record = proposal(nasty, subject=nasty, wave_id=nasty) | {nasty: nasty}
    repo.queue.write(record, proposal("bad", type=nasty))
    assert repo.run("list", "--json").json == [record]
    commands = [
        ("list",),
        ("list", "--json"),
        ("show", "a"),
        ("status",),
        ("check",),
        ("accept", "a"),
        ("discard", "a"),
        ("history",),
    ]
    for command in commands:
        ran = repo.run(*command, code=None)
        assert "[2Jb" in ran.out + ran.err
        assert not set(ran.out + ran.err) & set("\x1b\x9b\u202e")


def test_the_project_is_found_from_a_subfolder_but_not_beyond_a_checkout(waves):
    deep = waves.root / "src/deep"
    deep.mkdir(parents=True)
    assert waves.run_inside("status", "--json", folder=deep).json["root"] == str(waves.root)
    (waves.root / "src/.git").mkdir()
    assert waves.run_inside("status", "--json", folder=deep).json["root"] == str(waves.root / "src")
    assert waves.run_inside("status", "--root", str(waves.root), "--json", folder=deep).json["pending"] == 3


def test_source_session_in_order_of_preference(repo):
    def session(*flags):
        repo.queue.write(proposal(f"p{len(repo.learnings.ids)}"))
        repo.run("accept", "--all", *flags)
        return repo.learnings.records[-1]["source_session"]

    lock = File(repo.root / ".orchestrator/session.lock")
    assert session() == "unknown"
    lock.write({"session_id": "raw"})
    assert session() == "raw"
    repo.state(session=None, session_id="raw-in-state", status="completed")
    assert session() == "raw-in-state"
    lock.write({"session_id": "raw", "semantic_session_id": "semantic"})
    assert session() == "semantic"
    repo.state(".codex", session='"named"', task="not: valid: yaml")
    assert session() == "named"
    assert session("--session", "given") == "given"


@pytest.mark.parametrize("command", ["status", "list"])
def test_quick_commands_import_neither_textual_nor_pydantic(waves, command):
    imports = waves.spawn(
        command, program=(sys.executable, "-X", "importtime", "-m", "proposals_tui.cli")
    ).err
    assert "click" in imports
    assert "textual" not in imports and "pydantic" not in imports


def test_completion_offers_commands_and_plain_pending_ids(waves, monkeypatch):
    def complete(words):
        monkeypatch.setenv("_PROPOSALS_TUI_COMPLETE", "bash_complete")
        monkeypatch.setenv("COMP_WORDS", f"proposals-tui {words}")
        monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
        return [offer.partition(",")[2] for offer in waves.spawn().out.split()]

    waves.queue.append(proposal("m$(reboot)"))
    assert sorted(complete("sta")) == ["stats", "status"]
    assert complete("accept m") == ["most", "mid"]


@pytest.mark.parametrize("command", [("list",), ("status",), ("accept", "--all")])
def test_an_empty_answer_from_the_wrong_folder_says_so(waves, command, home):
    assert "has no .orchestrator folder" in waves.run_inside(*command, folder=home).err
    assert f"--root {waves.root}" in waves.worktree().run(*command).err


def test_what_is_pending_or_stranded_is_named_when_nothing_matches(waves):
    waves.emptied.write(proposal("unseen"))
    assert "W2: 2, W10: 1" in waves.run("accept", "--wave", "w2").err
    assert "`recover` queues 1 stranded proposal" in waves.run("list", "--wave", "w2").err
