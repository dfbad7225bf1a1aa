import gc
import os
import re
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.host import Host
from tests.support.repo import File, Mine, Repo
from tests.support.scripted import Scripted
from tests.support.terminal import Terminal

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Where this is set, each of the hundreds of child processes would compile the program again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Under nohup or in a shell's background these are ignored, which every child process would inherit.
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)
# No test cuts the power, so none need wait for the disk. test_durability.py still sees each call.
os.fsync = os.fstat


def pytest_xdist_auto_num_workers():
    """More than the cores, since a test of the screen spends half its time waiting."""
    return (os.cpu_count() or 1) + 2


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(obj):
    """Marks as exhaustive each case of a test that its `by_default` does not name."""
    cases = yield
    if isinstance(cases, list) and cases and (mark := cases[0].get_closest_marker("by_default")):
        unknown = set(mark.args) - {case.callspec.id for case in cases}
        assert not unknown, f"{obj.__name__} has no case with these ids: {unknown}"
        for case in cases:
            if case.callspec.id not in mark.args:
                case.add_marker("exhaustive")
    return cases


def pytest_collection_finish():
    """Makes garbage collections rare, and spares them a walk through all the code and the tests."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Cuts every test off from the user's settings, state and editor."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    hosts = [name for name in os.environ if name.startswith("SO_")] + [
        "CLAUDE_CODE_SESSION_ID",
        "CODEX_THREAD_ID",
        *("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "CLAUDE_PROJECT_DIR"),
    ]
    folders = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME")
    for name in (*folders, "NO_COLOR", "VISUAL", "TMUX", "VTE_VERSION", *hosts):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("EDITOR", "false")
    return folder


@pytest.fixture
def repo(tmp_path):
    """A project in which the host has run."""
    repo = Repo(tmp_path.resolve() / "shop")
    (repo.metrics / "sessions.jsonl").touch()
    return repo


@pytest.fixture
def mine(home):
    """The user's own store, which does not exist until something is written to it."""
    return Mine()


@pytest.fixture(scope="session")
def first_commit(tmp_path_factory):
    """A repository with one file, made once: copying it is quicker than running git."""
    repo = Repo(tmp_path_factory.mktemp("first-commit"))
    shutil.rmtree(repo.root / ".orchestrator")
    repo.write("src/pay.py", "def charge(): ...\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(repo.root))  # `home` has not yet hidden the user's settings for git
        patch.delenv("XDG_CONFIG_HOME", raising=False)
        repo.commit()
    for sample in repo.root.glob(".git/hooks/*.sample"):
        sample.unlink()
    return repo.root


@pytest.fixture
def plain(repo, first_commit):
    """The same folder as an ordinary repository."""
    shutil.rmtree(repo.root)
    shutil.copytree(first_commit, repo.root, copy_function=shutil.copyfile)
    repo.git("update-index", "--refresh")  # or git would take the copied file for a changed one
    return repo


@pytest.fixture
def memory(repo, home):
    """Writes a file of Claude Code's memory of the project."""

    def write(name, text):
        file = File(
            home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repo.root)) / "memory" / name
        )
        file.write(text.encode())
        return file.path

    return write


@pytest.fixture(scope="session")
def host():
    return Host.fetch()


@pytest.fixture
def configure():
    from proposals_tui.store.user.settings import settings_path

    def write(text):
        settings_path().parent.mkdir(parents=True, exist_ok=True)
        settings_path().write_text(text)
        return settings_path()

    return write


@pytest.fixture
def judge(tmp_path, configure):
    """The user's choice for second opinions."""
    scripted = Scripted(tmp_path / "judge")
    configure(scripted.setting)
    return scripted


@pytest.fixture
def screen(repo):
    """Opens the program in a real pty, in the project's folder."""
    opened = []

    def open_screen(*arguments, **options):
        opened.append(Terminal(arguments, **{"cwd": repo.root} | options))
        return opened[-1].see("? menu")

    yield open_screen
    for terminal in opened:
        terminal.close()
