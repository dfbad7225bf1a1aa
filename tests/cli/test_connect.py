"""Changing an agent's config, and nothing else in it."""

import json

import pytest

from tests.support.records import learning

FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
THEIRS = {
    "env": {"é": 1.5},
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}], "PostToolUse": []},
    "permissions": {"allow": ["Bash(proposals-tui propose:*)"], "deny": []},
}
each_agent = pytest.mark.parametrize("agent", FILES)


@each_agent
@pytest.mark.parametrize(
    "text", [None, "", json.dumps(THEIRS), "\ufeff" + json.dumps(THEIRS, indent=4).replace("\n", "\r\n")]
)
def test_twice_changes_nothing_and_removing_restores_the_file(plain, agent, text):
    file = plain.root / FILES[agent]
    if text is not None:
        plain.write(FILES[agent], text)
    before = plain.all_bytes()
    assert "Dry run" in plain.run("connect", agent, "--dry-run").err and plain.all_bytes() == before
    assert "trust" in plain.run("connect", agent).err and f"{agent:<6}  connected" in plain.run("connect").out
    once = plain.all_bytes()
    assert "already" in plain.run("connect", agent).err and plain.all_bytes() == once
    assert not text or b'"mine"' in once[file]
    plain.run("connect", agent, "--remove")
    assert plain.all_bytes().get(file) == before.get(file)


def test_removing_keeps_what_was_added_since(plain):
    plain.write(FILES["claude"], json.dumps(THEIRS))
    plain.run("connect", "claude")
    config = json.loads((file := plain.root / FILES["claude"]).read_text())
    assert "Bash(proposals-tui accept:*)" in config["permissions"]["ask"]
    config["hooks"]["PostToolUse"][0]["hooks"].append({"command": "lint"})
    file.write_text(json.dumps(config | {"model": "x"}))
    plain.run("connect", "claude", "--remove")
    lint = {"PostToolUse": [{"matcher": "Read|Edit|Write", "hooks": [{"command": "lint"}]}]}
    assert json.loads(file.read_text()) == THEIRS | {"model": "x", "hooks": THEIRS["hooks"] | lint}


@pytest.mark.parametrize(
    "text", ['{ // mine\n"a": 1}', '{"a": 1, "a": 2}', '{"hooks": []}', "[]", '{"n": 1e999}']
)
def test_a_config_that_would_lose_something_is_left_alone(plain, text):
    plain.write(FILES["gemini"], text)
    said = plain.run("connect", "gemini", code=1).err
    assert "AfterTool" in json.loads(said.partition("by hand:")[2])["hooks"]
    assert (plain.root / FILES["gemini"]).read_text() == text


def test_the_command_works_off_the_path_and_exits_0_without_us(plain):
    plain.run("connect", "gemini")
    plain.learnings.write(learning("any"))
    hook = json.loads((plain.root / FILES["gemini"]).read_text())["hooks"]["SessionStart"][0]["hooks"][0]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(plain.root)})

    def run(command):
        return plain.spawn(
            command, program=("/bin/sh", "-c"), input=event, stdin=None, env={"PATH": "/nowhere"}
        )

    assert "about-any" in run(hook["command"]).out and hook["timeout"] == 5000
    assert run(hook["command"].replace("proposals", "gone")) == (0, "", "")


def test_a_config_that_leads_out_of_the_project_is_refused(plain, home):
    (plain.root / ".codex").symlink_to(home)
    assert "symlink" in plain.run("connect", "codex", code=1).err and not (home / "hooks.json").exists()
