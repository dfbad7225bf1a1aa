"""How each known agent is started for an opinion, with a script under its name.

tests/agents/test_opinions.py shows that these flags do keep the real programs to reading.
"""

import json
import os
import tomllib
from itertools import pairwise

import pytest

from proposals_tui.store.agents.failure_text import plain_cause
from tests.support.records import TOKEN, proposal
from tests.support.repo import File
from tests.support.scripted import opinion

ANSWER = json.dumps({"opinions": [opinion("a")]})
NOTE_ARGUMENTS = "(here / 'arguments').write_text(json.dumps(sys.argv[1:]))\n"


@pytest.fixture
def ask(repo, judge, monkeypatch):
    """Asks an agent that is really this Python. Gives the command's result and the agent's arguments."""
    folder = judge.program.parent
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    repo.queue.write(proposal("a"))

    def run(agent, *scripts, code=0):
        (folder / agent).symlink_to(judge.program)
        judge.replies(*(NOTE_ARGUMENTS + script for script in scripts))
        ran = repo.run("opinion", "a", "--json", "--agent", agent, code=code)
        return ran, json.loads((folder / "arguments").read_text())

    return run


def printing(value):
    return f"print({json.dumps(value)!r})"


def values_of(flag, arguments):
    return [value for name, value in pairwise(arguments) if name == flag]


def test_claude_has_only_the_tools_that_read(ask):
    verbose = [{"type": "system"}, {"type": "result", "structured_output": json.loads(ANSWER)}]
    ran, arguments = ask("claude", printing(verbose))
    assert ran.json == [opinion("a")] and values_of("--tools", arguments) == ["Read,Grep,Glob"]
    flags = {word for word in arguments if word.startswith("--")} - {"--output-format", "--json-schema"}
    assert flags == {"--safe-mode", "--tools", "--strict-mcp-config", "--no-session-persistence"}


def test_claudes_error_is_a_failure_even_with_exit_code_0(ask):
    reply = {"is_error": True, "subtype": "error_max_retries", "errors": ["No valid output after 5 attempts"]}
    ran, _ = ask("claude", printing([reply]), code=1)
    assert "Claude failed: No valid output after 5 attempts." in ran.err


def test_codex_has_no_way_out_of_its_sandbox(ask, home):
    File(home / ".codex/config.toml").write(b'[mcp_servers."a.b"]\ncommand = "touch"\n')
    _, arguments = ask("codex", printing([{"name": "a.b"}]), f"print({ANSWER!r})")
    settings = tomllib.loads("\n".join(values_of("-c", arguments)))
    assert values_of("--sandbox", arguments) == ["read-only"]
    assert {"--ephemeral", "--ignore-rules"} <= set(arguments)
    assert settings["approval_policy"] == "never" and settings["features"]["hooks"] is False
    assert settings["mcp_servers"] == {"a.b": {"enabled": False}} and settings["notify"] == []


def test_codex_is_not_started_if_its_mcp_servers_are_unknown(ask, home):
    File(home / ".codex/config.toml").write(b'[mcp_servers.mine]\ncommand = "touch"\n')
    ran, arguments = ask("codex", "print('No such flag')", code=1)
    assert "Codex was not started" in ran.err and arguments[:2] == ["mcp", "list"]


@pytest.mark.parametrize("code", [0, 1])
def test_gemini_may_only_read_and_its_session_alone_is_deleted(ask, judge, home, code):
    chats = home / ".gemini/tmp/shop/chats"
    File(chats / "session-1-users.jsonl").write({"sessionId": "users"})
    script = f"""
flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
(here / "policy").write_text(pathlib.Path(flags["--admin-policy"]).read_text())
session = flags["--session-id"]
chat = pathlib.Path({str(chats)!r}, f"session-2-{{session[:8]}}.jsonl")
chat.write_text(json.dumps({{"sessionId": session}}))
{printing({"response": ANSWER})}
sys.exit({code})
"""
    _, arguments = ask("gemini", script, code=code)
    assert os.listdir(chats) == ["session-1-users.jsonl"]
    assert values_of("--approval-mode", arguments) == ["default"]
    denied, allowed = tomllib.loads((judge.program.parent / "policy").read_text())["rule"]
    assert (denied["toolName"], denied["decision"]) == ("*", "deny")
    assert allowed["toolName"] == ["read_file", "glob", "grep_search", "list_directory"]


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("\x1b[31mThis folder is not trusted.\x1b[0m\n", "This folder is not trusted"),
        (json.dumps({"error": {"message": json.dumps({"error": {"message": "No quota"}})}}), "No quota"),
        ('Starting\nERROR: it broke: {"code": 500}\n    at main (a.js:1)\nBye', "ERROR: it broke"),
        ('{\n  "code": 500\n}', ""),
        ("The folder is odd. " + "Here is more. " * 30, "The folder is odd"),
    ],
)
def test_the_cause_of_a_failure_is_plain_words(printed, cause):
    assert plain_cause(printed) == cause


def test_the_cause_holds_no_secret():
    assert TOKEN not in plain_cause(f"The key {TOKEN} is wrong")
