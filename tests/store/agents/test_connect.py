"""Changing an agent's config, and nothing else in it."""

import json

import pytest

from proposals_tui.cli.commands import cli
from proposals_tui.store.agents.program import program
from tests.support.records import learning, proposal
from tests.support.repo import File, Repo

FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "copilot": ".github/hooks/proposals-tui.json",
    "gemini": ".gemini/settings.json",
}
TEAMS_FILE = ".claude/settings.json"
THEIRS = {
    "env": {"é": 1.5},
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}], "PostToolUse": []},
    "permissions": {"allow": ["Bash(proposals-tui propose:*)"], "deny": []},
}
each_agent = pytest.mark.parametrize("agent", FILES)


def config_of(repo, agent):
    return json.loads((repo.root / FILES[agent]).read_text())


def states(repo):
    return dict(line.split(maxsplit=1) for line in repo.run("connect").out.splitlines())


def shown_by_git(repo):
    return {line[3:] for line in repo.git("status", "--porcelain", "-uall").stdout.splitlines()}


def as_1_2_wrote_it(agent, path="/opt/tools/bin/proposals-tui"):
    command = f"proposals-tui hook {agent} 2>/dev/null || {path} hook {agent} 2>/dev/null || true"
    entry = {"hooks": [{"type": "command", "command": command, "timeout": 5}]}
    events = {
        "claude": {"SubagentStart": [entry], "PostToolUse": [{"matcher": "Read|Edit|Write"} | entry]},
        "codex": {"SubagentStart": [entry], "PostToolUse": [{"matcher": "Bash|apply_patch"} | entry]},
        "gemini": {"AfterTool": [{"matcher": "read_file|write_file|replace"} | entry]},
    }
    config = {"hooks": {"SessionStart": [entry]} | events[agent]}

    def rules(commands):
        return [f"Bash({one} {name}:*)" for one in ("proposals-tui", path) for name in commands.split()]

    if agent == "claude":
        asked = rules("accept discard merge undo edit redact learnings check recover import connect --root")
        config["permissions"] = {"allow": rules("propose recall"), "ask": [*asked, "Edit(/.orchestrator/**)"]}
    return json.loads(json.dumps(config))


@each_agent
@pytest.mark.parametrize("text", [None, "", "\ufeff" + json.dumps(THEIRS, indent=4).replace("\n", "\r\n")])
@pytest.mark.by_default("None-copilot", "-codex", "text2-claude", "text2-gemini")
def test_twice_changes_nothing_and_removing_restores_the_file(plain, agent, text):
    file = plain.root / FILES[agent]
    if text is not None:
        plain.write(FILES[agent], text)
    before = plain.all_bytes()
    assert "Dry run" in plain.run("connect", agent, "--dry-run").err and plain.all_bytes() == before
    assert "trust" in plain.run("connect", agent).err and states(plain)[agent] == "connected"
    once = plain.all_bytes()
    assert "already" in plain.run("connect", agent).err and not plain.run("connect").err
    assert "Dry run" in plain.run("connect", agent, "--remove", "--dry-run").err and plain.all_bytes() == once
    assert not text or b'"mine"' in once[file]
    plain.run("connect", agent, "--remove")
    assert {
        path: data for path, data in plain.all_bytes().items() if "review" not in path.parts[-2]
    } == before
    assert file.parent.exists() == (text is not None)


def test_it_says_where_to_start_the_agent(plain):
    assert "Start Codex in this folder," in plain.run_inside("connect", "codex").err
    assert f"Start Gemini in {plain.root}," in plain.run_inside("connect", "gemini", folder="src").err


def test_the_file_keeps_its_mode(plain):
    plain.write(FILES["claude"], json.dumps(THEIRS))
    file = plain.root / FILES["claude"]
    file.chmod(0o600)
    for flags in ([], ["--remove"]):
        plain.run("connect", "claude", *flags)
        assert file.stat().st_mode & 0o777 == 0o600


def test_claude_must_ask_before_every_command_that_can_change_something(plain):
    """A new command fails this until it is given a rule, or is listed here as harmless."""
    harmless = "list show propose recall mcp hook schema audit preview history stats status wait config"
    plain.run("connect", "claude")
    asked = config_of(plain, "claude")["permissions"]["ask"]
    for start in ("proposals-tui", program()):
        unasked = {name for name in cli.commands if f"Bash({start} {name}:*)" not in asked}
        assert unasked == set(harmless.split()) and f"Bash({start} -*)" in asked
    assert {"Edit(/.orchestrator/**)", "Edit(//**/.orchestrator/**)"} <= set(asked)


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize("release", ["1.2", "this"])
def test_what_the_user_has_added_or_changed_since_stays(plain, release, is_recorded):
    record = File(plain.metrics / "review/connections.json")
    if release == "1.2":
        config = as_1_2_wrote_it("claude")
        record.write({"version": 1, "claude": None})
    else:
        plain.run("connect", "claude")
        config = config_of(plain, "claude")
    if not is_recorded:
        record.path.unlink()
    own_rules = {
        "deny": ["Bash(proposals-tui accept:*)", "Edit(/.orchestrator/**)"],
        "allow": ["Bash(uv run proposals-tui propose:*)", "Bash(proposals-tui check:*)"],
        "ask": ["Bash(/my/own/proposals-tui undo:*)"],
    }
    if release == "1.2":
        own_rules["ask"].append("Bash(proposals-tui tie:*)")
    for name, rules in own_rules.items():
        config["permissions"].setdefault(name, []).extend(rules)
    config["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] = 30
    tools = config["hooks"]["PostToolUse"][0]
    tools["hooks"].append({"command": "lint"})
    plain.write(FILES["claude"], json.dumps(config | {"model": "x"}))

    plain.run("connect", "claude")
    assert config_of(plain, "claude")["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] == 30
    assert not plain.run("connect").err
    plain.run("connect", "claude", "--remove")
    lint = {"PostToolUse": [{"matcher": tools["matcher"], "hooks": [{"command": "lint"}]}]}
    assert config_of(plain, "claude") == {"model": "x", "hooks": lint, "permissions": own_rules}


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_connection_of_1_2_is_updated_in_one_step_or_removed(plain, agent):
    plain.run("connect", agent)
    fresh = config_of(plain, agent)
    plain.run("connect", agent, "--remove")

    plain.write(FILES[agent], json.dumps(as_1_2_wrote_it(agent)))
    assert states(plain)[agent] == "connected" and f"connect {agent}` updates" in plain.run("connect").err
    plain.run("connect", agent, "--remove")
    assert not (plain.root / FILES[agent]).exists()

    plain.write(FILES[agent], json.dumps(as_1_2_wrote_it(agent)).replace('"timeout": 5', '"timeout": 77'))
    assert "Updated" in plain.run("connect", agent).err and not plain.run("connect").err
    updated = config_of(plain, agent)
    assert updated["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] == 77 and "/opt/" not in str(updated)
    for event, (entry,) in fresh["hooks"].items():
        assert [one.get("matcher") for one in updated["hooks"][event]] == [entry.get("matcher")]
    for name, rules in fresh.get("permissions", {}).items():
        assert sorted(updated["permissions"][name]) == sorted(rules)


@pytest.mark.parametrize("agent", ["codex", "gemini", "copilot"])
def test_a_shared_config_names_nobodys_path_and_its_command_never_changes(plain, agent):
    """Codex trusts a hook by its hash, so another command would ask every user again."""
    plain.run("connect", agent)
    launcher = '"$HOME/.local/state/proposals-tui/launcher"'
    command = f"proposals-tui hook {agent} 2>/dev/null || {launcher} hook {agent} 2>/dev/null || true"
    text = (plain.root / FILES[agent]).read_text()
    assert json.dumps(command) in text and program() not in text


def test_a_hook_in_the_teams_file_counts_and_that_file_is_never_changed(plain):
    teams = json.dumps(as_1_2_wrote_it("claude", program()))
    plain.write(TEAMS_FILE, teams)
    assert states(plain)["claude"] == "connected" and "lacks newer events" in plain.run("connect").err
    plain.run("connect", "claude")
    added = config_of(plain, "claude")["hooks"]
    assert set(added) == {"UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"}
    assert added["PostToolUse"][0]["matcher"].startswith("Bash|") and not plain.run("connect").err
    assert TEAMS_FILE in plain.run("connect", "claude", "--remove").err
    assert (plain.root / TEAMS_FILE).read_text() == teams and not (plain.root / FILES["claude"]).exists()

    (plain.root / TEAMS_FILE).unlink()
    plain.run("connect", "claude")
    (plain.root / FILES["claude"]).rename(plain.root / TEAMS_FILE)
    assert f"already, in {TEAMS_FILE}" in plain.run("connect", "claude").err
    assert not (plain.root / FILES["claude"]).exists()


def test_a_command_that_the_user_rewrote_is_theirs(plain):
    plain.run("connect", "codex")
    text = json.dumps(config_of(plain, "codex")).replace('"proposals-tui hook', '"uv run proposals-tui hook')
    plain.write(FILES["codex"], text)
    assert "already" in plain.run("connect", "codex").err
    assert "by hand" in plain.run("connect", "codex", "--remove").err
    assert (plain.root / FILES["codex"]).read_text() == text


@pytest.mark.parametrize(
    "text", ['{ // mine\n"a": 1}', '{"a": 1, "a": 2}', '{"hooks": []}', "[]", '{"n": 1e999}', "{"]
)
def test_a_config_that_would_lose_something_is_left_alone(plain, text):
    plain.write(FILES["gemini"], text)
    lines = plain.run("connect", "gemini", code=1).err.partition("by hand:")[2]
    assert "AfterTool" in json.loads(lines)["hooks"] and (plain.root / FILES["gemini"]).read_text() == text

    plain.write(FILES["gemini"], f"// Added by hand\n{lines}")
    assert "already" in plain.run("connect", "gemini").err
    assert "Take these out" in plain.run("connect", "gemini", "--remove", code=1).err


@pytest.mark.parametrize("link", [".codex", ".codex/hooks.json"])
def test_a_config_that_leads_out_of_the_project_is_refused_with_the_lines_to_add(plain, home, link):
    File(home / FILES["codex"]).write(b"{}")
    (plain.root / link).parent.mkdir(exist_ok=True)
    (plain.root / link).symlink_to(home / link)
    reason, _, lines = plain.run("connect", "codex", code=1).err.partition("by hand:")
    assert "symlink" in reason and "UserPromptSubmit" in json.loads(lines)["hooks"]
    assert (home / FILES["codex"]).read_text() == "{}"


def test_a_teammates_command_works_off_the_path_once_they_connect_and_exits_0_before(plain, monkeypatch):
    plain.run("connect", "codex")
    teammate = plain.root.parent / "a teammate"
    monkeypatch.setenv("HOME", str(teammate))
    plain.learnings.write(learning("any"))
    hook = config_of(plain, "codex")["hooks"]["SessionStart"][0]["hooks"][0]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(plain.root)})

    def run(command):
        environment = {"PATH": "/nowhere", "HOME": str(teammate)}
        return plain.spawn(command, program=("/bin/sh", "-c"), input=event, stdin=None, env=environment)

    assert run(hook["command"]) == (0, "", "")
    assert "already" in plain.run("connect", "codex").err
    assert "about-any" in run(hook["command"]).out


def test_gemini_counts_its_timeout_in_milliseconds(plain):
    plain.run("connect", "gemini")
    assert config_of(plain, "gemini")["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"] == 5000


@pytest.mark.parametrize("place", ["top", "subfolder", "worktree"])
def test_git_shows_the_decisions_and_nothing_personal(plain, place):
    plain.write(".gitignore", "*.log\n*.jsonl\n")
    plain.commit()
    project, prefix = plain, ""
    if place == "subfolder":
        project, prefix = Repo(plain.root / "[a]*"), "[a]*/"
    elif place == "worktree":
        project = plain.worktree()
    project.run("connect", "claude")
    project.queue.write(proposal("a"), proposal("b"), proposal("c"))
    project.summary("W1", queued=3)
    project.learnings.write(learning("old"))
    project.run("discard", "a")
    project.run("learnings", "retire", "old")
    shared = [
        ".gitignore",
        "metrics/learnings.jsonl",
        "metrics/learnings-archive.jsonl",
        "proposals.rejected.log",
    ]
    assert shown_by_git(project) == {f"{prefix}.orchestrator/{name}" for name in shared}
    project.run("connect", "claude", "--remove")
    assert shown_by_git(project) == {f"{prefix}.orchestrator/{name}" for name in shared}


def test_it_says_what_it_cannot_arrange(plain):
    plain.write(".gitignore", "# Ours\n.orchestrator/\n")
    assert "`.orchestrator/` at .gitignore:2" in plain.run("connect", "codex").err
    plain.write(".gitignore", "")
    plain.write(".orchestrator/.gitignore", "mine\n")
    assert "Git shows the queue" in plain.run("connect", "codex").err
    assert (plain.root / ".orchestrator/.gitignore").read_text() == "mine\n"
    plain.queue.write(proposal("a"))
    plain.git("add", plain.queue.path)
    assert "git rm --cached" in plain.run("connect", "codex").err


def test_with_the_host_its_folder_is_left_as_it_is(repo):
    repo.commit()
    repo.run("connect", "codex")
    assert not (repo.root / ".orchestrator/.gitignore").exists()


def test_connecting_again_mends_an_empty_gitignore_of_the_private_folder(plain):
    plain.run("connect", "claude")
    plain.write(".orchestrator/metrics/review/.gitignore", "")
    plain.run("connect", "claude")
    assert not [name for name in shown_by_git(plain) if "/review/" in name]
