"""Fetching the real agents, and running them cut off from the network, beside the mock model."""

import fcntl
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pyte

from tests.agents import mock_model
from tests.support.repo import File
from tests.support.terminal import ENTER, Terminal

_MACHINE = {"aarch64": "arm64"}.get(platform.machine(), "x64")
_PACKAGES = [
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.3",
    "@google/gemini-cli@0.72.0",
    f"@github/copilot-linux-{_MACHINE}@1.0.102",
]
_PROGRAMS = {
    "claude": f"@anthropic-ai/claude-code-linux-{_MACHINE}/claude",
    "codex": ".bin/codex",
    "gemini": ".bin/gemini",
    "copilot": f"@github/copilot-linux-{_MACHINE}/copilot",
}
_USERS_ENVIRONMENT = dict(os.environ)  # npm needs the user's own registry settings
_URL = f"http://127.0.0.1:{mock_model.PORT}"
_KEY = "dummy"
# Each takes the prompt as its last word.
HEADLESS = {
    "claude": "claude -p",
    "codex": "codex exec --dangerously-bypass-hook-trust --sandbox danger-full-access",
    "gemini": "gemini --approval-mode yolo -p",
    "copilot": "copilot --allow-all -p",
}


def fetched_programs():
    """Returns a folder with the four programs, and downloads them unless these versions are there."""
    folder = Path(__file__).parents[2] / ".cache/agents"
    folder.mkdir(parents=True, exist_ok=True)
    versions = File(folder / "versions")
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # test workers share the cache
        if versions.records != [_PACKAGES]:
            install = ["npm", "install", "--ignore-scripts", "--prefix", folder, *_PACKAGES]
            subprocess.run(install, env=_USERS_ENVIRONMENT, check=True, capture_output=True)
            shutil.rmtree(folder / "bin", ignore_errors=True)
            (folder / "bin").mkdir()
            for name, program in _PROGRAMS.items():
                (folder / "bin" / name).symlink_to(f"../node_modules/{program}")
            versions.write(json.dumps(_PACKAGES).encode())
    return folder / "bin"


class _LenientScreen(pyte.Screen):
    """Passes over the private forms of two codes, which the agents send and pyte fails on."""

    def select_graphic_rendition(self, *_attributes, private=False):
        pass

    def report_device_status(self, *_modes, private=False):
        pass


class AgentsTerminal(Terminal):
    """An agent's own screen."""

    def __init__(self, arguments, **options):
        super().__init__(arguments, **options)
        self.screen = _LenientScreen(self.screen.columns, self.screen.lines)
        self._stream = pyte.ByteStream(self.screen)

    def until(self, holds, what="a condition", *, settle=False):
        """Waits for no pause in the output, since an agent's screen may be animated."""
        return super().until(holds, what, settle=settle)

    def enter(self, line):
        """Types a line, and sends it after a pause. An Enter that comes sooner is taken for pasted text."""
        self.burst(line).see(line)
        time.sleep(0.5)
        return self.burst(ENTER)


class Isolated:
    """A scratch home in which each agent trusts the project and talks to the mock."""

    def __init__(self, programs, repo, home):
        self._repo, self.home, self._log = repo, home, File(home / "requests")
        self.environment = {
            "HOME": str(home),
            "PATH": f"{programs}:{Path(shutil.which('node')).parent}:/usr/bin:/bin",  # we are not on it
            "ANTHROPIC_BASE_URL": _URL,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GOOGLE_GEMINI_BASE_URL": _URL,
            "GEMINI_API_KEY": _KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # which halves the time that it takes to start
            "COPILOT_PROVIDER_BASE_URL": f"{_URL}/v1",
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
            "XDG_CACHE_HOME": str(programs.parent / "unpacked"),  # Copilot unpacks itself there
        }
        self.configure_codex()
        self.configure_gemini()
        root = str(repo.root)
        File(home / ".claude.json").write(
            {
                "hasCompletedOnboarding": True,
                "customApiKeyResponses": {"approved": [_KEY]},
                "projects": {root: {"hasTrustDialogAccepted": True}},
            }
        )
        File(home / ".copilot/config.json").write({"trustedFolders": [root]})

    def configure_codex(self, first_lines="", tables=""):
        provider = f'[model_providers.mock]\nname = "mock"\nbase_url = "{_URL}/v1"\nwire_api = "responses"\n'
        trust = f'[projects."{self._repo.root}"]\ntrust_level = "trusted"\n'
        text = f'model_provider = "mock"\n{first_lines}\n{provider}{trust}{tables}'
        File(self.home / ".codex/config.toml").write(text.encode())

    def configure_gemini(self, **more):
        settings = {
            # As lax as a user can make it, so that only our own flags keep it to reading.
            "tools": {"allowed": ["run_shell_command"]},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
        }
        File(self.home / ".gemini/settings.json").write(settings | more)

    def _mock(self, steps):
        self._log.write()
        return ["unshare", "-rn", sys.executable, mock_model.__file__, json.dumps(steps), str(self._log.path)]

    @property
    def requests(self):
        """Returns the text of each request that the model got in the last run."""
        whole_lines = self._log.bytes.split(b"\n")[:-1]
        return ["\n".join(mock_model.strings(json.loads(line))) for line in whole_lines]

    def run(self, command, *steps, **options):
        """Runs a command while the model takes these steps."""
        return self._repo.spawn(
            *command, program=self._mock(steps), env=self.environment, timeout=240, **options
        )

    def session(self, agent, prompt, *steps, flags="", **options):
        """Runs one headless session, and returns the text of each request."""
        program, *arguments = HEADLESS[agent].split()
        ran = self.run([program, *flags.split(), *arguments, prompt], *steps, **options)
        assert ran.code == 0 and self.requests, ran
        return self.requests

    @contextmanager
    def interactive(self, command, *steps):
        """Gives the agent's screen in a pty."""
        environment = self.environment | {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        emptied = ["env", "-i", *(f"{name}={value}" for name, value in environment.items())]
        terminal = AgentsTerminal(
            command.split(), cwd=self._repo.root, program=[*emptied, *self._mock(steps)]
        )
        try:
            yield terminal
        finally:
            with suppress(ProcessLookupError):
                os.killpg(terminal.process.pid, signal.SIGKILL)
            terminal.close()
