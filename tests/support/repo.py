"""A project folder on disk, and the commands run against it."""

import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from proposals_tui.cli.commands import cli
from proposals_tui.store.disk.store_folder import StoreFolder
from tests.support.records import line

PROGRAM = (sys.executable, "-m", "proposals_tui.cli")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def skipped(self):
        return {skip["id"]: skip["code"] for skip in self.json["skipped"]}


class File:
    def __init__(self, path):
        self.path = path

    def write(self, *items):
        """Records, or bytes as they are."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(_joined(items))

    def append(self, *items):
        with self.path.open("ab") as file:
            file.write(_joined(items))

    @property
    def bytes(self):
        return self.path.read_bytes() if self.path.exists() else b""

    @property
    def records(self):
        """Fails on a line that is not JSON."""
        return [json.loads(raw) for raw in self.bytes.split(b"\n") if raw.strip()]

    @property
    def ids(self):
        return [record.get("id") for record in self.records]


def _joined(items):
    return b"".join(item if isinstance(item, bytes) else line(item) for item in items)


def _invoke(arguments, code):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert code in (None, result.exit_code), result.output
    return Ran(result.exit_code, result.stdout, result.stderr)


class Repo:
    def __init__(self, root):
        self.root = root
        self._where = ["--root", str(root)]
        self._name_files(root / ".orchestrator")
        self.metrics.mkdir(parents=True, exist_ok=True)

    def _name_files(self, store):
        self.metrics = store / "metrics"
        self.queue = File(self.metrics / "proposals.jsonl")
        self.learnings = File(self.metrics / "learnings.jsonl")
        self.archive = File(self.metrics / "learnings-archive.jsonl")
        self.rejected = File(store / "proposals.rejected.log")
        self.emptied = File(store / "runtime/proposals-archive.jsonl")
        self.journal = File(self.metrics / "review/journal.jsonl")
        self.private_queue = File(self.metrics / "review/queue.jsonl")
        self.quarantine = File(self.metrics / "review/quarantine.log")
        self.lock = self.metrics / "proposals-write.lock"
        self.guard = self.metrics / "proposals-write.lock.acquire"

    def run(self, *arguments, code=0):
        """In this process, for speed. `code=None` allows any exit code."""
        return _invoke([*self._where, *arguments], code)

    def run_inside(self, *arguments, folder=".", code=0):
        """Like `run`, but it has to find the project from this folder."""
        with chdir(self.root / folder):
            return _invoke(arguments, code)

    def spawn(self, *arguments, program=PROGRAM, **options):
        """In a process of its own."""
        options = {"cwd": self.root, "stdin": subprocess.DEVNULL, "timeout": 120} | options
        done = subprocess.run([*program, *arguments], capture_output=True, text=True, check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return Ran(done.returncode, done.stdout, done.stderr)

    def pending(self):
        return [record["id"] for record in self.run("list", "--json").json]

    def problems(self):
        return [problem["code"] for problem in self.run("check", "--json", code=None).json]

    def shared_bytes(self):
        return [file.bytes for file in (self.queue, self.learnings, self.archive, self.rejected)]

    def all_bytes(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def litter(self):
        """Locks, guards and temporary files."""
        return [p.name for p in self.root.rglob("*") if ".lock" in p.name or p.name.endswith("tmp")]

    def state(self, folder=".claude", **front_matter):
        entries = {"status": "active", "session": "main-deep-1", "current_wave": 0} | front_matter
        names = {"current_wave": "current-wave", "total_waves": "total-waves", "session_id": "session-id"}
        body = "".join(f"{names.get(k, k)}: {v}\n" for k, v in entries.items() if v is not None)
        File(self.root / folder / "STATE.md").write(f"---\n{body}---\n".encode())

    def summary(self, wave, **counts):
        file = File(self.metrics / f"proposals-summary-{wave}.json")
        if counts:
            file.write({"queued": 0, "dropped": 0, "below_floor": 0, "fs_error": 0} | counts)
        return file

    def git(self, *arguments, check=True):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        command = ["git", *identity, "-c", "maintenance.auto=false", *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, check=check, capture_output=True, text=True)

    def write(self, name, text):
        File(self.root / name).write(text.encode())

    def commit(self, message="work"):
        """Everything but the host's folder. Returns the short hash."""
        if not (self.root / ".git").exists():
            self.git("init")
        self.git("add", "--all", "--", ".", ":!.orchestrator")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "--short", "HEAD").stdout.strip()

    def rule(self, record, insight=None):
        """A file in the shape that the host gives a learning."""
        name = f".claude/rules/{record['subject']}.md"
        key = f"{record['type']}/{record['subject']}"
        text = insight or record["insight"]
        body = f"\n# Auto-generated rule: {record['subject']}\n\n{text}\n\n## Evidence\nE\n"
        self.write(name, f"{body}\n## Provenance\n- learning-key: `{key}`\n- learning-id: `{record['id']}`\n")
        return name

    def warnings(self, id_):
        return {warning["code"]: warning for warning in self.run("show", id_, "--json").json["warnings"]}

    def worktree(self):
        self.git("init")
        self.git("commit", "--allow-empty", "-m", "start")
        self.git("worktree", "add", self.root.parent / "linked")
        return Repo(self.root.parent / "linked")


class Mine(Repo):
    """The user's own store."""

    def __init__(self):
        self.root = Path(StoreFolder.mine().path)
        self._where = ["--mine"]
        self._name_files(self.root)
