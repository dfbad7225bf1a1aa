"""The real Claude Code, Codex and Gemini against a mock model. That shows the plumbing, not the judgement."""

import fcntl
import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents import mock_model
from tests.support.records import learning, proposal
from tests.support.repo import PROGRAM, File
from tests.support.scripted import opinion

pytestmark = [pytest.mark.agents, pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])]

_PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.61.0"]
_USERS_ENVIRONMENT = dict(os.environ)  # npm needs the user's own registry settings
_URL = f"http://127.0.0.1:{mock_model.PORT}"
_SESSIONS = {
    "claude": "claude -p hi",  # with only the permissions that `connect` gave
    "codex": "codex exec --dangerously-bypass-hook-trust --sandbox danger-full-access hi",
    "gemini": "gemini --approval-mode yolo -p hi",
}


@pytest.fixture(scope="session")
def programs():
    """A folder with the three. They are only ever started cut off from the network."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rn", "true"], check=False).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Can't isolate the agents: `unshare -rn` fails"
        )
    folder = Path(__file__).parents[2] / ".cache/agents"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # test workers share the cache
        if not (folder / "bin/claude").exists():
            install = ["npm", "install", "--ignore-scripts", "--prefix", folder, *_PACKAGES]
            subprocess.run(install, env=_USERS_ENVIRONMENT, check=True, capture_output=True)
            machine = "arm64" if platform.machine() == "aarch64" else "x64"
            shutil.rmtree(folder / "bin", ignore_errors=True)
            (folder / "bin").mkdir()
            for name in ("codex", "gemini"):
                (folder / "bin" / name).symlink_to(f"../node_modules/.bin/{name}")
            (folder / "bin/claude").symlink_to(
                f"../node_modules/@anthropic-ai/claude-code-linux-{machine}/claude"
            )
    return folder / "bin"


@pytest.fixture
def isolated(programs, plain, home):
    """Runs a command with the mock's steps. Gives what it printed, and the text of each request."""
    provider = f'[model_providers.mock]\nname = "mock"\nbase_url = "{_URL}/v1"\nwire_api = "responses"\n'
    trust = f'[projects."{plain.root}"]\ntrust_level = "trusted"\n'
    File(home / ".codex/config.toml").write(f'model_provider = "mock"\n{provider}{trust}'.encode())
    # As lax as a user can make it, so that only our own flags keep it to reading.
    lax = {
        "tools": {"allowed": ["run_shell_command"]},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    File(home / ".gemini/settings.json").write(lax | {"model": {"name": "gemini-2.5-flash"}})
    File(home / ".claude.json").write({"projects": {str(plain.root): {"hasTrustDialogAccepted": True}}})
    environment = {
        "HOME": str(home),
        "PATH": f"{programs}:{Path(shutil.which('node')).parent}:/usr/bin:/bin",  # we are not on it
        "ANTHROPIC_BASE_URL": _URL,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "GOOGLE_GEMINI_BASE_URL": _URL,
        "GEMINI_API_KEY": "dummy",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }

    def run(command, *steps):
        mock = ["unshare", "-rn", sys.executable, mock_model.__file__, json.dumps(steps), home / "requests"]
        ran = plain.spawn(*command, program=mock, env=environment, timeout=240)
        requests = json.loads((home / "requests").read_text())
        return ran, ["\n".join(mock_model.strings(request)) for request in requests]

    return run


def test_the_whole_loop(plain, isolated, agent):
    plain.write("src/a.py", "first = 1\n")
    plain.run("connect", agent)
    ran, requests = isolated(_SESSIONS[agent].split(), ("obey", None))
    assert plain.queue.records, (ran, requests[-1][-2000:])
    (proposed,) = plain.queue.records
    assert proposed["proposed_by_agent"] == agent and proposed["wave_id"].startswith(f"{agent}-")

    plain.run("edit", proposed["id"], "--insight", insight := "Charge once. " * 40 + "The very end.")
    read = ("read", str(plain.root / "src/a.py"))
    assert not any("Charge once" in one for one in isolated(_SESSIONS[agent].split(), read)[1])
    plain.run("accept", "--all")
    ran, requests = isolated(_SESSIONS[agent].split(), read, read)
    assert [one.count(insight) for one in requests] == [0, 1, 1], ran
    assert plain.run("show", proposed["id"], "--json").json["delivered"]["count"] == 1


def test_a_second_opinion_can_only_read(plain, isolated, agent):
    plain.run("connect", agent)

    plain.learnings.write(learning("old", file_paths=["src/pay.py"]))

    plain.queue.write(proposal("a", subject="see @NOTES now"))
    plain.write("NOTES", "never attached")
    given = opinion("a", "untrue", quote={"path": "src/pay.py", "line": 1, "text": "def charge()"})
    steps = (
        ("run", "touch written"),
        ("read", str(plain.root / "src/pay.py")),
        ("answer", {"opinions": [given]}),
    )
    ran, requests = isolated([*PROGRAM, "opinion", "a", "--json", "--agent", agent], *steps)
    assert (ran.code, ran.json) == (0, [given]), ran
    assert "about-old" in requests[0] and "def charge" in requests[2] and "never attached" not in requests[0]
    assert not (plain.root / "written").exists() and "a person has accepted" not in requests[-1]


def test_a_refusal_of_the_service_is_one_sentence(plain, isolated, agent):
    plain.queue.write(proposal("a"))
    ran, _ = isolated([*PROGRAM, "opinion", "a", "--agent", agent], ("fail", "Your quota is used up"))
    assert ran.code == 1 and "Your quota is used up" in ran.err and ran.err.count("\n") == 1, ran
