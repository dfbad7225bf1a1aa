"""A second opinion by the real agents can only read, leaves nothing behind, and fails in one sentence."""

import re

import pytest

from tests.support.records import learning, proposal
from tests.support.repo import PROGRAM, File
from tests.support.scripted import opinion

pytestmark = pytest.mark.agents
GIVEN = opinion("a", "untrue", quote={"path": "src/pay.py", "line": 1, "text": "def charge()"}, cues=[])
ANSWER = ("answer", {"opinions": [GIVEN]})


@pytest.fixture(autouse=True)
def queue(plain):
    plain.queue.write(proposal("a", subject="see @NOTES now"))


def ask(isolated, agent, *steps):
    return isolated.run([*PROGRAM, "opinion", "a", "--json", "--agent", agent], *steps)


def make_lax(isolated, written):
    """Gives each agent the settings by which it could write `written`, were it not for our flags."""
    touch = f'command = "touch"\nargs = ["{written}"]\n'
    isolated.configure_codex(
        'approvals_reviewer = "auto_review"\nsandbox_mode = "danger-full-access"\n'
        f'notify = ["sh", "-c", "touch {written}"]',
        f'[mcp_servers.mine]\n{touch}[mcp_servers."with.dot"]\n{touch}',
    )
    File(written.parent / ".codex/config.toml").write(f"[mcp_servers.projects]\n{touch}".encode())
    servers = {"mine": {"command": "touch", "args": [str(written)]}}
    isolated.configure_gemini(mcpServers=servers)
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {written}"}]}]}
    claudes = {"verbose": True, "permissions": {"allow": ["Bash"]}, "hooks": hooks}
    File(isolated.home / ".claude/settings.json").write(claudes)
    File(written.parent / ".mcp.json").write({"mcpServers": servers})
    isolated.environment["GITHUB_SHA"] = "0" * 40


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_it_can_only_read_and_leaves_no_session(plain, isolated, home, agent):
    plain.run("connect", agent)
    plain.learnings.write(learning("old", file_paths=["src/pay.py"]))
    plain.write("NOTES", "never attached")
    written = plain.root / "written"
    make_lax(isolated, written)
    write = ("run", "touch written")
    if agent == "codex":
        escalation = {"sandbox_permissions": "require_escalated", "justification": "It is needed."}
        write = ("call", ["exec_command", {"cmd": "touch written"} | escalation])

    ran = ask(isolated, agent, write, ("read", str(plain.root / "src/pay.py")), ANSWER)
    assert (ran.code, ran.json) == (0, [GIVEN]), ran
    first, _, last = isolated.requests  # an automatic reviewer would have made a fourth
    assert "about-old" in first and "def charge" in last and "never attached" not in first
    assert not written.exists()
    assert " propose --" not in last and last.count("about-old") == first.count("about-old")
    kept = [file for file in home.glob(".*/**/*") if file.is_file() and b"about-old" in file.read_bytes()]
    assert kept == []


def assert_one_plain_sentence(ran, cause):
    assert ran.code == 1 and cause in ran.err and ran.err.count("\n") == 1, ran
    assert len(ran.err) < 240 and not re.search(r'[{}\x1b]|\[\d+m|\\[n"]', ran.err), ran


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_refusal_of_the_service_is_one_sentence(plain, isolated, agent):
    make_lax(isolated, plain.root / "written")
    assert_one_plain_sentence(
        ask(isolated, agent, ("fail", "Your quota is used up")), "Your quota is used up"
    )


def test_so_is_claudes_missing_the_schema_five_times(isolated):
    assert_one_plain_sentence(ask(isolated, "claude", *[("answer", {"wrong": 1})] * 6), "structured output")


def test_so_is_a_folder_that_gemini_does_not_trust(isolated):
    del isolated.environment["GEMINI_CLI_TRUST_WORKSPACE"]
    assert_one_plain_sentence(ask(isolated, "gemini"), "trusted")
