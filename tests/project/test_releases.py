"""What each release stored must open and undo in this one. Never rewrite a folder in tests/data/releases.

Each has `project` as that release left it, with an interrupted commit last; `start`, the same project before
its first change; the settings and the state; and `expected.json`, which is what that release printed.
From 1.4 on it also has `mine`, the user's own store, and the `mark` that the user's private files carry.
"""

import json
import shutil
from pathlib import Path

import pytest

from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.doubts.kept_opinions import Kept, KeptOpinions
from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import settings_path
from tests.support.finding import SAID, type_to_claude
from tests.support.hook import about_to, stopped
from tests.support.repo import File, Mine, Repo

RELEASES = sorted(Path(__file__).parents[1].glob("data/releases/*"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, repo, tmp_path, home):
    copy = Path(shutil.copytree(request.param, tmp_path / "release"))
    shutil.copytree(copy / "project", repo.root, dirs_exist_ok=True)
    if (copy / "mine").exists():
        shutil.copytree(copy / "mine", Mine().root)
        File(home / ".local/state/proposals-tui/mark").write((copy / "mark").read_bytes())
    return copy


def holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return all(holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def test_it_reads_as_it_did(repo, release):
    for command, expected in json.loads((release / "expected.json").read_text()).items():
        assert holds(repo.run(*command.split(), "--json").json, expected), command


def test_every_change_can_be_undone(repo, release):
    assert "interrupted" in repo.problems()
    while (ran := repo.run("undo", "--json", code=None)).code == 0:
        pass
    assert list(ran.skipped.values()) == ["nothing-to-undo"]
    assert repo.shared_bytes() == Repo(release / "start").shared_bytes()
    assert repo.quarantine.bytes == Mine().learnings.bytes == b""


@pytest.mark.parametrize("release", RELEASES[4:], indirect=True, ids=lambda path: path.name)
def test_its_guards_stop_and_its_dismissed_warning_stays_so(repo, release):
    assert stopped(about_to(repo, "git stash; git push --force")) == ["made-min", "guarded"]
    assert "doubted" not in [finding["id"] for finding in repo.run("audit", "--json", code=None).json]
    repo.journal.path.unlink()
    assert "doubted" in [finding["id"] for finding in repo.run("audit", "--json", code=None).json]


@pytest.mark.parametrize("release", RELEASES[2:], indirect=True, ids=lambda path: path.name)
@pytest.mark.by_default("1.2.0", "1.4.0")
def test_its_connection_holds_and_can_be_removed(repo, release):
    def delivered(session):
        event = {"hook_event_name": "PostToolUse", "tool_input": {"command": "cat src/pay.py"}}
        text = json.dumps(event | {"session_id": session, "cwd": str(repo.root)})
        return "about-delivered" in repo.spawn("hook", "codex", stdin=None, input=text).out

    def count():
        return repo.run("show", "delivered", "--json").json["delivered"]["count"]

    before = count()
    assert (delivered("s2"), delivered("s2")) == (True, False)
    assert count() == before + 1 > 1
    repo.run("connect", "codex", "--remove")
    assert (repo.root / ".codex/hooks.json").read_text() == '{ "hooks": {"Stop": []} }\n'


@pytest.mark.parametrize("release", RELEASES[3:], indirect=True, ids=lambda path: path.name)
def test_its_export_and_its_sent_prompts_are_known(repo, release, home):
    repo.run_inside("export", "--general", "--to", "LESSONS.md", "--check", code=0)
    type_to_claude(home, SAID, "something new", folder=repo.root)
    prompt = repo.run("import", "--sessions", "claude", "--dry-run").out
    assert "something new" in prompt and SAID not in prompt


@pytest.mark.parametrize("release", RELEASES[3:], indirect=True, ids=lambda path: path.name)
def test_its_opinions_keep_their_globs_and_cues(repo, release):
    opinions = KeptOpinions(StoreFolder.of(repo.root))
    kept = opinions.read()["untied"]
    assert (kept.opinion.paths, kept.opinion.cues) == (["src/*.py"], ["refund order"])
    opinions.keep({"new": Kept("", kept.opinion._replace(id="new"))}, ["untied", "new"])
    assert opinions.read()["untied"] == kept


@pytest.mark.parametrize("release", RELEASES, indirect=True, ids=lambda path: path.name)
@pytest.mark.by_default("1.0.0")
def test_its_settings_and_state_are_in_force(repo, release, configure, screen):
    configure((release / "config.toml").read_text())
    state = (release / "state.json").read_text().replace("/srv/shop", str(repo.root))
    Remembered().keep_theme("dark")
    next(Path.home().rglob("state.json")).write_text(state)
    values = repo.run("config", "--json").json
    assert (values["path"], values["theme"], values["quota"]) == (str(settings_path()), "light", 8)
    assert Remembered().recent_projects == [repo.root]
    screen().see("y accept", "≥ 0.55", "by confidence").quit()
