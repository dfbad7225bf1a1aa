"""Each agent's payloads, in the shapes that the real programs send."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proposals_tui.store.agents.agent import COMPACTION, HANDOVER, PROMPT, START, TOOL
from proposals_tui.store.agents.known import AGENT_NAMES, agent_named
from proposals_tui.store.hook.hook import answer
from tests.support.records import learning

FIFTH = """
from proposals_tui.store.agents.agent import START, Agent

class Fifth(Agent):
    name = "fifth"
    config_file = ".fifth/hooks.json"
    events = (("Begin", None),)
    first_step = "Start it."
    kinds = (("Begin", START),)

    def instruction_files(self, root):
        return ["AGENTS.md"]

AGENT = Fifth()
"""
COPILOTS = {"sessionId": "s", "timestamp": 1798501965965, "cwd": "/shop"}


def read(agent, name, **keys):
    return agent_named(agent).read_event({"hook_event_name": name, "session_id": "s", "cwd": "/shop"} | keys)


@pytest.mark.parametrize("agent", AGENT_NAMES)
def test_the_least_payload_is_read_and_an_unknown_one_is_not(agent):
    event = read(agent, "SessionStart")
    assert (event.kind, event.session, event.cwd, event.source) == (START, "s", "/shop", "startup")
    assert read(agent, "Stop") is None and read(agent, "SessionStart", session_id=None) is None


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("claude", "PostToolUse"),
        ("claude", "PostToolUseFailure"),
        ("codex", "PostToolUse"),
        ("gemini", "AfterTool"),
        ("copilot", "PostToolUse"),
    ],
)
def test_a_tool_gives_its_files_or_its_command(agent, name):
    def touched(tool_input):
        event = read(agent, name, tool_input=tool_input)
        assert event.kind == TOOL
        return event.files, event.command

    patch = "*** Begin Patch\r\n*** Update File: a b.py \r\n*** Move to: c.py\r\n+cat d.py\r\n*** End Patch"
    assert touched({"file_path": "a.py"}) == (["a.py"], "")
    assert touched({"command": ["cat", "a.py"]}) == ([], "cat a.py")
    assert touched({"command": patch}) == (["a b.py", "c.py"], "")
    assert touched(3) == touched({"file_path": 3}) == ([], "")


def test_a_patch_header_of_spaces_is_read_in_one_pass():
    name = "a" + " " * 3_000_000 + "b"  # backtracking over these would take hours
    assert read("codex", "PostToolUse", tool_input={"command": f"*** Add File: {name}"}).files == [name]


def test_claudes_hook_knows_what_is_not_claudes_or_not_a_persons():
    assert read("claude", "UserPromptSubmit", prompt="Fix it").prompt == "Fix it"
    assert read("claude", "UserPromptSubmit", prompt="<task-notification>\nDone") is None
    assert read("claude", "SessionStart", timestamp="2026-12-28T23:52:45.965Z", source="new") is None
    assert (
        read("claude", "SessionStart", conversation_id="c", cursor_version="2", transcript_path="t") is None
    )
    assert agent_named("claude").read_event(COPILOTS | {"source": "new"}) is None


def test_geminis_own_ways():
    assert (
        read("gemini", "BeforeAgent", prompt="<hook_context>Ours</hook_context>\n\nFix it").prompt == "Fix it"
    )
    assert read("gemini", "PreCompress", trigger="manual").kind == COMPACTION
    assert read("gemini", "PreCompress", trigger="auto") is None
    handovers = [read("gemini", name, tool_name="invoke_agent") for name in ("BeforeTool", "AfterTool")]
    assert [(one.kind, one.source) for one in handovers] == [(HANDOVER, "begins"), (HANDOVER, "ends")]
    assert read("gemini", "BeforeTool", tool_input={"file_path": "a.py"}).writes == []
    assert read("gemini", "AfterTool", tool_input={"command": "cat a", "dir_path": "src"}).cwd == "/shop/src"

    def room_behind(text):
        return read(
            "gemini", "AfterTool", tool_input={"file_path": "a"}, tool_response={"llmContent": text}
        ).room

    assert room_behind("short") > 9900 and room_behind("好" * 22_000) == 0


def test_copilots_own_payloads():
    copilot = agent_named("copilot")

    def own(**keys):
        return copilot.read_event(COPILOTS | keys)

    def after(**keys):
        return own(toolResult={}, **keys)

    assert (
        own(toolName="edit", toolArgs={"path": "a.py", "old_str": "a", "new_str": "b"}).writes[0].new == "b"
    )
    assert copilot.has_lost_text_at_start(own(source="resume")) and own(trigger="auto").kind == COMPACTION
    assert not copilot.has_lost_text_at_start(own(source="new"))
    assert after(toolName="view", toolArgs={"path": "a.py"}).files == ["a.py"]
    assert after(toolName="view", toolArgs={"path": "/"}).files == []
    assert own(toolName="bash", toolArgs=json.dumps({"command": "ls"})).command == "ls"
    assert after(toolName="apply_patch", toolArgs="*** Add File: a.py\n+1").files == ["a.py"]
    assert copilot.reply(own(source="new"), "Text", "") == {"additionalContext": "Text"} and own() is None

    start = own(agentId="sub")
    briefing = copilot.reply(start, "Ours", "")["additionalContext"]
    prompt = own(sessionId="sub", prompt=f"{briefing}\n\nFix it")
    assert (prompt.kind, prompt.prompt, prompt.session) == (PROMPT, "Fix it", start.session)


def test_the_instruction_files_that_each_loads(repo):
    def loaded(agent):
        return agent_named(agent).instruction_files(str(repo.root))

    assert "AGENTS.md" in loaded("claude") and (loaded("codex"), loaded("gemini")) == (
        ["AGENTS.md"],
        ["GEMINI.md"],
    )
    repo.write("CLAUDE.local.md", "Mine")
    repo.write(
        ".gemini/settings.json",
        '\ufeff{ // ours\n"a": "http://b", /* c */ "context": {"fileName": "AGENTS.md"}}',
    )
    assert "AGENTS.md" not in loaded("claude") and loaded("gemini") == ["GEMINI.md", "AGENTS.md"]


@pytest.mark.parametrize("agent", AGENT_NAMES)
def test_an_agent_is_light_to_import(agent):
    script = (
        "import sys, json; before = set(sys.modules);"
        "from proposals_tui.store.agents.known import agent_named;"
        f"agent_named({agent!r}); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.partition(".")[0] for name in loaded} <= {"proposals_tui", "__future__"}
    assert [name.rpartition(".")[2] for name in loaded if ".known." in name] == [agent]


@pytest.mark.exhaustive
def test_a_fifth_agent_is_one_new_file(plain, tmp_path):
    package = tmp_path / "copy/proposals_tui"
    for name in ("cli", "model", "store"):
        shutil.copytree(Path(__file__).parents[3] / name, package / name)
    (package / "__init__.py").touch()
    (package / "store/agents/known/fifth.py").write_text(FIFTH)

    def run(*arguments, **options):
        ran = plain.spawn(*arguments, env=os.environ | {"PYTHONPATH": str(package.parent)}, **options)
        assert ran.code == 0, ran
        return ran

    run("connect", "fifth")
    plain.learnings.write(learning("any"))
    payload = json.dumps({"hook_event_name": "Begin", "session_id": "s", "cwd": str(plain.root)})
    assert "about-any" in run("hook", "fifth", input=payload, stdin=None).out
    assert [reader["name"] for reader in run("show", "any", "--json").json["reach"]["readers"]] == ["fifth"]


@pytest.mark.parametrize("order", [1, -1])
def test_copilot_is_briefed_once_whichever_of_its_first_two_hooks_is_quicker(plain, order):
    plain.learnings.write(learning("any"))
    events = [{"source": "new", "initialPrompt": "Hi"}, {"prompt": "Hi"}][::order]
    replies = [answer("copilot", COPILOTS | {"cwd": str(plain.root)} | event) for event in events]
    assert "about-any" in replies[0]["additionalContext"] and replies[1] == {}
