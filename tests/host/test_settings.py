"""The project's settings, the running wave and this machine's names, held against the host's own reading."""

import json
import os
import random
import subprocess
import time

import pytest

from proposals_tui.model.records.clock import DAY, parse_time
from proposals_tui.store.commit.lock import Holder
from proposals_tui.store.host.project_settings import read_project_settings
from tests.support.records import days_from_now, learning, proposal


def flags(subject, confidence=0.8):
    texts = ("--subject", subject, "--insight", "I", "--evidence", "E")
    return ("--type", "convention", *texts, "--confidence", str(confidence))


def limits(floor, quota):
    entries = f"    quota-per-wave: {quota}\n    confidence-floor: {floor}\n"
    return f"## Session Config\n\nmemory:\n  proposals:\n{entries}"


def parsed_by(host, repo):
    process = host.start(host.library.parent / "parse-config.mjs", cwd=repo.root, stderr=subprocess.DEVNULL)
    return json.loads(process.communicate()[0])


@pytest.mark.parametrize(("floor", "quota", "confidence"), [(0.8, 2, 0.7), (0.8, 2, 0.8), (0.3, 10, 0.3)])
@pytest.mark.exhaustive
def test_propose_takes_what_the_host_takes(host, repo, floor, quota, confidence):
    repo.state()
    (repo.root / "CLAUDE.md").write_text(limits(floor, quota))
    repo.queue.write(*map(proposal, "abcdef"[:quota]))
    queue = repo.queue.bytes
    code, theirs = host.propose(repo, *flags("S", confidence))
    repo.queue.write(queue)
    ours = repo.run("propose", *flags("S", confidence), code=code).json
    keys = ("status", "floor", "quota", "position")
    assert list(map(ours.get, keys)) == list(map(theirs.get, keys))


@pytest.mark.exhaustive
def test_the_same_limits_from_any_text(host, repo):
    rng = random.Random(1)
    values = ["0", "2", "0.8", ".3x", "1e-1", "-1", "'7'", '"0.9"', "9 # or 3", "many", "", "1.5", "+0.25"]
    others = ["memory:", "- **memory:**", "memory: # x", "  proposals:", "  **proposals**:", "  banner:", ""]
    others += [
        "<!--",
        "-->",
        "  <!-- a -->",
        "text",
        "  other: 1",
        "   proposals:",
        "    deeper:",
        "  # note",
    ]

    def line():
        key = rng.choice(["quota-per-wave:", "confidence-floor:", "- **quota-per-wave:**"])
        entry = f"{' ' * rng.choice([2, 3, 4, 4, 4, 6])}{key} {rng.choice(values)}"
        return entry if rng.random() < 0.6 else rng.choice(others)

    starts = [["memory:", "  proposals:"]] * 3 + [[]]
    texts = [
        rng.choice(["\n", "\r\n"]).join(rng.choice(starts) + [line() for _ in range(8)]) for _ in range(600)
    ]
    answers = host.call_each("config/memory", "_parseMemory", [[text] for text in texts])
    expected = [(a["proposals"]["confidence-floor"], a["proposals"]["quota-per-wave"]) for a in answers]
    assert len(set(expected)) > 15
    for text, theirs in zip(texts, expected, strict=True):
        (repo.root / "CLAUDE.md").write_text(text)
        _, floor, quota, _ = read_project_settings(repo.root)
        assert (0.5 if floor is None else floor, 5 if quota is None else quota) == theirs, text


@pytest.mark.parametrize(
    ("named", "files"),
    [("own.md", ["own.md", "CLAUDE.md"]), ("absent.md", ["CLAUDE.md", "AGENTS.md"]), ("", ["AGENTS.md"])],
)
@pytest.mark.exhaustive
def test_the_same_file(host, repo, monkeypatch, named, files):
    monkeypatch.setenv("SO_CONFIG_FILE", named)
    for quota, name in enumerate(files, 1):
        (repo.root / name).write_text(limits(0.5, quota))
    theirs = parsed_by(host, repo)["memory"]["proposals"]["quota-per-wave"]
    assert read_project_settings(repo.root).quota == theirs == 1


def test_the_same_expiry(host, repo):
    bodies = [
        "learning-expiry-days: 7",
        "- **learning-expiry-days:** 8 # short",
        '```yaml\n- learning-expiry-days: 1\n  learning-expiry-days: "9"\n```',
        "<!--\nlearning-expiry-days: 1\n-->",
        "## Other\nlearning-expiry-days: 1",
        "learning-expiry-days:1",
        "learning-expiry-days: 10 (deep: 60)",
    ]
    texts = [f"learning-expiry-days: 2\n## Session Config\n{body}\n" for body in bodies]
    answers = host.call_each("config", "parseSessionConfig", [[text] for text in texts])
    for text, answer in zip(texts, answers, strict=True):
        (repo.root / "CLAUDE.md").write_text(text)
        theirs = answer["learning-expiry-days"]
        theirs = theirs["default"] if isinstance(theirs, dict) else theirs
        assert read_project_settings(repo.root).expiry_days == (None if theirs == 30 else theirs), text


@pytest.mark.parametrize("command", [("learnings", "confirm", "it"), ("merge", "new", "--into", "it")])
@pytest.mark.parametrize(("entry", "days"), [("learning-expiry-days: 14", 14), ("", 90)])
def test_confirming_gives_the_projects_lifetime(repo, command, entry, days):
    (repo.root / "CLAUDE.md").write_text(f"## Session Config\n{entry}\n")
    repo.learnings.write(learning("it", expires_at=days_from_now(1)))
    repo.queue.write(proposal("new"))
    repo.run(*command)
    assert round((parse_time(repo.learnings.records[0]["expires_at"]) - time.time()) / DAY) == days


@pytest.mark.parametrize(
    ("variables", "manifest", "wave"),
    [
        ({"CLAUDE_CODE_SESSION_ID": "raw"}, {"wave": 4, "semantic_session_id": "ours"}, "W4"),
        ({"CLAUDE_CODE_SESSION_ID": "raw"}, {"wave": "0", "semantic_session": "ours"}, "W0"),
        ({"CLAUDE_CODE_SESSION_ID": "raw"}, {"wave": 4, "semantic_session_id": "peer"}, "W2"),
        ({"CLAUDE_CODE_SESSION_ID": "peer"}, {"wave": 4, "semantic_session_id": "ours"}, "W2"),
        ({}, {"wave": 4, "semantic_session_id": "ours"}, "W2"),
        (
            {"SO_PLATFORM": "codex", "CODEX_THREAD_ID": "raw"},
            {"wave": 4, "semantic_session_id": "ours"},
            "W7",
        ),
    ],
)
@pytest.mark.exhaustive
def test_the_same_running_wave(host, repo, monkeypatch, variables, manifest, wave):
    repo.state(current_wave=1)
    repo.state(".codex", current_wave=6)
    (repo.root / ".claude/wave-scope.json").write_text(json.dumps(manifest))
    lock = {"session_id": "raw", "semantic_session_id": "ours", "started_at": "2026-01-01T00:00:00Z"}
    lock |= {"mode": "deep", "pid": os.getpid(), "host": "here", "ttl_hours": 4}
    (repo.root / ".orchestrator/session.lock").write_text(json.dumps(lock))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert host.propose(repo, *flags("theirs"))[1]["wave"] == wave
    assert repo.run("propose", *flags("ours")).json["wave"] == wave


def test_the_session_is_the_platforms(repo, monkeypatch):
    repo.state()
    repo.state(".codex", session="codex-1")
    monkeypatch.setenv("SO_PLATFORM", "codex")
    repo.queue.write(proposal("a"))
    repo.run("accept", "a")
    assert repo.learnings.records[0]["source_session"] == "codex-1"


@pytest.mark.parametrize("variable", [None, "XDG_CONFIG_HOME", "SO_CONFIG_HOME", "SO_HOST_ALIASES_FILE"])
@pytest.mark.exhaustive
def test_a_dead_lock_under_an_alias_is_cleared(host, repo, home, monkeypatch, variable):
    if variable:
        monkeypatch.setenv(variable, str(home / "moved"))
    here, names = os.uname().nodename, ["old-name", "Old-Name.local", "stranger"]

    def agreed():
        theirs = host.call_each("host-identity", "hostnamesMatch", [[name, here] for name in names])
        assert [not Holder(1, name, 0, None).is_foreign for name in names] == theirs
        return theirs

    host.call("host-identity", "recordHostAlias", "old-name")
    assert agreed() == [False, False, False]
    host.call("host-identity", "recordHostAlias", here)
    assert agreed() == [True, True, False]
    repo.queue.write(proposal("a"))
    repo.lock.write_text(json.dumps({"pid": 2**22 + 1, "host": "old-name"}))
    repo.run("accept", "a")
    assert repo.litter() == []
