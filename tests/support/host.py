"""The real host, fetched with `npm pack` and run under Node."""

import fcntl
import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

VERSION = "5.3.0"
_CACHE = Path(__file__).parents[2] / ".cache/host"
_USERS_ENVIRONMENT = dict(os.environ)  # npm needs the user's own registry settings


def _unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Can't run the host: {reason}")


class Host:
    def __init__(self, package):
        self.library = package / "scripts/lib"
        self._cli = package / "scripts/memory-propose.mjs"

    @classmethod
    def fetch(cls):
        if not (shutil.which("node") and shutil.which("npm")):
            _unavailable("Node and npm are not installed")
        folder = _CACHE / VERSION
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # test workers share the cache
            if not (folder / "ready").exists():
                command = ["npm", "pack", "--fetch-retries=1", f"session-orchestrator@{VERSION}"]
                packed = subprocess.run(command, cwd=folder, env=_USERS_ENVIRONMENT, capture_output=True)
                if packed.returncode:
                    _unavailable(f"npm pack failed: {packed.stderr.decode()[-300:]}")
                subprocess.run(["tar", "xzf", f"session-orchestrator-{VERSION}.tgz"], cwd=folder, check=True)
                (folder / "ready").touch()
        return cls(folder / "package")

    def start(self, script, *arguments, **options):
        environment = os.environ | {"DO_NOT_TRACK": "1", "SO_WAVE_AGENT": "1"}
        command = ["node", Path(__file__).parent / script, *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        return subprocess.Popen(command, env=environment, **pipes, **options)

    def call_each(self, module, name, argument_lists):
        """A call that throws gives {"threw": message}."""
        process = self.start("call.mjs", self.library / f"{module}.mjs", name)
        output = process.communicate(json.dumps(argument_lists, default=str).encode())[0]
        assert process.returncode == 0
        return json.loads(output)

    def call(self, module, name, *arguments):
        (result,) = self.call_each(module, name, [arguments])
        assert not (isinstance(result, dict) and "threw" in result), result
        return result

    @contextmanager
    def serving(self, module):
        """A function that calls this module's exports, all in one process."""
        with self.start("serve.mjs", self.library / f"{module}.mjs", stderr=subprocess.DEVNULL) as process:

            def call(name, *arguments):
                process.stdin.write(json.dumps([name, *arguments], default=str).encode() + b"\n")
                process.stdin.flush()
                result = json.loads(process.stdout.readline())
                assert "threw" not in result, result
                return result

            yield call

    def propose(self, repo, *flags):
        process = self.start(self._cli, *flags, cwd=repo.root)
        output = process.communicate()[0]
        return process.returncode, json.loads(output)

    def queue(self, repo):
        return self.call("memory-proposals/collector", "collectProposals", {"repoRoot": repo.root})["queue"]

    def learnings(self, repo):
        found = self.call("learnings/io", "readLearnings", repo.learnings.path)
        assert found["malformed"] == []
        return found["entries"]

    def sweep(self, repo):
        files = {"filePath": repo.learnings.path, "archivePath": repo.archive.path, "dryRun": False}
        return self.call("learnings/expiry-sweep", "sweepExpiredLearnings", files)
