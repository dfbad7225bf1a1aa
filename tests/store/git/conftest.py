import subprocess

import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.store.git.repository import Repository
from tests.support.repo import Repo


class Sources(Repo):
    """A project with source files, and one Repository that lasts for the test."""

    def __init__(self, root):
        super().__init__(root)
        self.repository = Repository(root)

    def write(self, *paths, text=None):
        """By default ten lines that name the file, so that no two files look like a rename."""
        for path in paths:
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            content = "".join(f"{path} {n}\n" for n in range(1, 11)) if text is None else text
            (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, message="work"):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD").stdout.strip()

    def cites(self, text, **fields):
        line = Line.of({"insight": text} | fields)
        return self.repository.cites([line])[line]

    def states(self, text, **fields):
        return [(cite.state, cite.path) for cite in self.cites(text, **fields)]

    def view(self, text, written_at=None):
        (cite,) = self.cites(text)
        return self.repository.view(cite, written_at)


@pytest.fixture
def folder(tmp_path):
    """Outside any repository."""
    return Sources(tmp_path.resolve() / "shop")


@pytest.fixture
def shop(folder):
    folder.git("init", "-b", "main")
    return folder


@pytest.fixture
def processes(monkeypatch):
    """The commands that the product starts. They really run."""
    started, run = [], subprocess.run

    def counting(command, **options):
        if "--no-pager" in command:
            started.append(command)
        return run(command, **options)

    monkeypatch.setattr(subprocess, "run", counting)
    return started
