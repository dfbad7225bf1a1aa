"""`connect AGENT --mine` changes the user's own settings, and nothing of a project."""

import json

import pytest

from proposals_tui.store.agents.known import AGENT_NAMES
from tests.support.repo import File

# Each agent's variable, and its file without and with that.
PLACES = {
    "claude": ("CLAUDE_CONFIG_DIR", ".claude/settings.json", "settings.json"),
    "codex": ("CODEX_HOME", ".codex/hooks.json", "hooks.json"),
    "gemini": ("GEMINI_CLI_HOME", ".gemini/settings.json", ".gemini/settings.json"),
    "copilot": ("COPILOT_HOME", ".copilot/hooks/proposals-tui.json", "hooks/proposals-tui.json"),
}


@pytest.mark.parametrize("agent", AGENT_NAMES)
def test_each_of_an_agents_homes_is_connected_and_restored_by_itself(plain, home, monkeypatch, agent):
    variable, usual_name, other_name = PLACES[agent]
    usual, other = File(home / usual_name), File(home / "work" / other_name)
    usual.write(b'{\r\n\t"theme": "dark"\r\n}')
    before = usual.bytes, plain.all_bytes()
    plain.run("connect", agent, "--mine")
    assert f"hook {agent} --mine".encode() in usual.bytes and json.loads(usual.bytes)["theme"] == "dark"
    assert "already" in plain.run("connect", agent, "--mine", code=None).err
    with monkeypatch.context() as patch:
        patch.setenv(variable, str(home / "work"))
        plain.run("connect", agent, "--mine")
        assert f"hook {agent} --mine".encode() in other.bytes
        plain.run("connect", agent, "--mine", "--remove")
    assert not other.path.exists()
    plain.run("connect", agent, "--mine", "--remove")
    assert (usual.bytes, plain.all_bytes()) == before


def test_a_link_to_dotfiles_stays_a_link(mine, home):
    link, target = home / ".claude/settings.json", home / "dotfiles/claude"
    mine.run("connect", "claude")
    target.parent.mkdir()
    link.rename(target)
    link.symlink_to(target)
    mine.run("connect", "claude", "--remove")
    assert link.is_symlink() and json.loads(link.read_text()) == {}
    mine.run("connect", "claude")
    assert (
        link.is_symlink() and f"Edit(/{mine.root}/**)" in json.loads(target.read_text())["permissions"]["ask"]
    )


def test_settings_with_comments_are_left_alone(mine, home):
    file = File(home / ".gemini/settings.json")
    file.write(b"// mine\n{}")
    assert "hook gemini --mine" in mine.run("connect", "gemini", code=1).err
    assert file.bytes == b"// mine\n{}"


def test_the_users_hook_reads_a_project_only_once_that_is_connected(plain, mine):
    def readers(store):
        return [row.split()[0] for row in store.run("connect").out.splitlines() if "not" not in row]

    mine.run("connect", "codex")
    assert readers(mine) == ["codex"] and readers(plain) == []
    assert "but gets your own lessons" in plain.run("connect").out
    assert "These go to Codex in every folder" in mine.run("status").out
    plain.run("connect", "claude")
    assert readers(plain) == ["claude", "codex"]
    plain.run("connect", "claude", "--remove")
    assert readers(plain) == []


def test_connect_says_when_the_users_hook_cannot_start(mine, home, monkeypatch):
    mine.run("connect", "codex")
    monkeypatch.setenv("PATH", "/nowhere")
    assert "can't be started" not in mine.run("connect").err
    (home / ".local/state/proposals-tui/launcher").unlink()
    assert "run `proposals-tui connect codex --mine`" in mine.run("connect").err
