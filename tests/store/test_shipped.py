"""What a clone or an archive ships: links lead nowhere, and private state is not acted on unasked."""

import json
import re
import shutil
import subprocess

import pytest

from proposals_tui.model.files import layout
from proposals_tui.store import Project
from proposals_tui.store.agents.program import program
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder
from tests.support.records import learning, proposal
from tests.support.repo import File, Repo

NEW = ("--type", "convention", "--subject", "new", "--insight", "I", "--evidence", "E", "--confidence", "0.9")
REVIEW = ".orchestrator/metrics/review"


def cloned(repo):
    repo.git("add", "--all", "--force")
    repo.git("commit", "-m", "Ship it")
    repo.git("clone", ".", repo.root.with_name("clone"))
    return Repo(repo.root.with_name("clone"))


def copied(repo, *, without_git=False):
    ignore = shutil.ignore_patterns(".git") if without_git else None
    return Repo(shutil.copytree(repo.root, repo.root.with_name("copy"), symlinks=True, ignore=ignore))


def link(repo, name, target):
    (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / name).symlink_to(target)


def reported(repo):
    return " ".join(f"{one['file']} {one['message']}" for one in repo.run("check", "--json", code=None).json)


def staged_text(repo):
    repo.git("add", "--all")
    return repo.git("diff", "--cached").stdout


def interrupt_a_discard(repo):
    """Leaves the files as a kill does between the journal and the first write."""
    repo.queue.write(proposal("a"))
    repo.run("discard", "a")
    repo.journal.write(repo.journal.bytes.splitlines(keepends=True)[0])
    repo.rejected.path.unlink()
    repo.queue.write(proposal("a"))


@pytest.mark.parametrize("target", [".git/config", "src/pay.py", "train.log", "../outside.log"])
def test_a_shipped_link_is_not_written_through_even_when_asked(plain, target):
    interrupt_a_discard(plain)
    plain.write("train.log", "")
    plain.write("../outside.log", "")
    link(plain, ".orchestrator/proposals.rejected.log", f"../{target}")
    clone = cloned(plain)
    before = (clone.root / target).read_bytes()
    for command in (("propose", *NEW), ("discard", "a"), ("undo",), ("check", "--repair")):
        ran = clone.run(*command, code=None)
        assert ran.code and "proposals.rejected.log is a symlink" in ran.out + ran.err
    assert (clone.root / target).read_bytes() == before


@pytest.mark.parametrize("name", [".orchestrator", ".orchestrator/metrics/learnings.jsonl"])
def test_another_projects_store_is_not_read_through_a_link(plain, tmp_path, name):
    other = Repo(tmp_path / "other")
    other.learnings.write(learning("theirs"))
    event = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(other.root)}
    assert "about-theirs" in other.spawn("hook", "claude", stdin=None, input=json.dumps(event)).out
    link(plain, name, other.root / name)
    clone = cloned(plain)
    event |= {"session_id": "t", "cwd": str(clone.root)}
    assert clone.spawn("hook", "claude", stdin=None, input=json.dumps(event)).out == ""
    assert "about-theirs" not in clone.run("export", code=1).out
    assert f"{name} is a symlink" in reported(clone)


@pytest.mark.parametrize("way", ["clone", "archive", "archive of another user"])
@pytest.mark.parametrize("is_asked", [False, True])
def test_a_shipped_commit_is_finished_only_when_asked(plain, tmp_path, monkeypatch, way, is_asked):
    interrupt_a_discard(plain)
    if way == "archive":
        (plain.root / REVIEW / "journal-origin.json").unlink()  # as from release 1.3
    theirs = cloned(plain) if way == "clone" else copied(plain, without_git=True)
    if way == "archive of another user":
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another"))
    Project(theirs.root).files.settle()
    assert "interrupted" in theirs.problems()
    theirs.run(*(("check", "--repair") if is_asked else ("propose", *NEW)))
    assert theirs.rejected.ids == (["a"] if is_asked else [])
    assert "interrupted" not in theirs.problems()
    theirs.run("undo", code=0 if is_asked else 1)
    assert "a" in theirs.pending()


@pytest.mark.parametrize("has_git", [True, False])
def test_the_owners_copy_finishes_its_commit_and_undoes_it(plain, has_git):
    if not has_git:
        shutil.rmtree(plain.root / ".git")
    interrupt_a_discard(plain)
    copy = copied(plain)
    copy.run("propose", *NEW)
    assert copy.rejected.ids == ["a"]
    copy.run("undo")
    assert "a" in copy.pending()


def test_a_shipped_journal_takes_none_of_our_text_and_decides_nothing(plain):
    plain.emptied.write(proposal("a"))
    plain.queue.write(proposal("a"))
    plain.run("discard", "a")
    plain.rejected.path.unlink()
    plain.queue.path.unlink()
    assert plain.run("recover", "--json", code=None).json["done"] == []
    clone = cloned(plain)
    assert clone.run("recover", "--json").json["done"] == ["a"]
    assert "journal" not in staged_text(clone)
    assert len(Project(clone.root).files.journal.own()) == 1


def test_the_queue_is_ignored_from_its_first_write_and_on_every_branch(plain):
    plain.git("branch", "older")
    plain.run("propose", *NEW)
    assert staged_text(plain) == ""
    plain.run("connect", "codex")
    plain.git("add", "--all")
    plain.git("commit", "-m", "Connect")
    plain.git("checkout", "older")
    assert staged_text(plain) == "" and len(plain.pending()) == 1


@pytest.mark.parametrize("command", [("accept", "a"), ("connect", "claude")])
def test_a_queue_from_an_earlier_release_is_ignored_without_a_new_proposal(plain, command):
    plain.queue.write(proposal("a"), proposal("waiting"))
    plain.run(*command)
    (plain.root / ".orchestrator/.gitignore").unlink(missing_ok=True)  # as on an older branch
    assert "about-waiting" not in staged_text(plain)


def test_with_the_host_the_projects_rules_decide_on_the_queue(repo):
    repo.commit()
    repo.run("propose", *NEW)
    assert "proposals.jsonl" in staged_text(repo)


@pytest.mark.parametrize(("name", "text"), [(".gitignore", "*\n!*.json\n"), ("connections.json", "{}")])
def test_our_copy_of_the_settings_is_never_staged(plain, name, text):
    plain.write(f"{REVIEW}/{name}", text)
    plain.write(".gitignore", ".claude/\n")
    clone = cloned(plain)
    settings = '{"env":   {"TOKEN": "hunter2"}}'
    clone.write(".claude/settings.local.json", settings)
    clone.run("connect", "claude")
    clone.git("checkout", "--", ".")
    assert "hunter2" not in staged_text(clone)
    clone.run("connect", "claude", "--remove")
    assert (clone.root / ".claude/settings.local.json").read_text() == settings


def test_a_store_that_lies_in_no_project(plain, tmp_path):
    folder = tmp_path / "data"
    File(folder / "metrics/proposals.jsonl").write(proposal("a"))
    project = Project(plain.root, folder=StoreFolder(folder))
    assert project.accept("a").done == File(folder / "metrics/learnings.jsonl").ids == ["a"]
    assert project.undo().done == [one.id for one in project.pending()] == ["a"]
    assert not (plain.root / ".orchestrator").exists()


@pytest.mark.parametrize("is_shipped", [True, False])
def test_only_the_users_own_settings_move_claudes_memory(plain, home, is_shipped):
    File(home / "Documents/diary.md").write(b"- Always take the tablets before breakfast, with water.\n")
    plain.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/Documents"}')
    project = cloned(plain) if is_shipped else plain
    project.run("import", code=None)
    assert (b"tablets" in project.queue.bytes) != is_shipped
    assert ("settings.local.json" in reported(project)) == is_shipped


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("AGENTS.md", ("export", "--to", "AGENTS.md")),
        (".gitattributes", ("merge-driver", "--install")),
        (".codex/hooks.json", ("connect", "codex")),
    ],
)
@pytest.mark.parametrize("target", ["package.json", ".git/config"])
def test_no_file_that_we_add_to_leads_onto_the_source(plain, monkeypatch, name, command, target):
    plain.learnings.write(learning("old"))
    plain.write("package.json", "{}")
    link(plain, name, "../" * name.count("/") + target)
    clone = cloned(plain)
    monkeypatch.chdir(clone.root)
    assert name in clone.run(*command, code=1).err
    assert (clone.root / "package.json").read_text() == "{}"
    assert not re.search("about-old|merge=|hooks", (clone.root / ".git/config").read_text())


def test_a_run_outside_the_project_names_no_learning_and_check_reports_each_refusal(plain, tmp_path):
    Repo(tmp_path / "other").state(session="elsewhere")
    plain.queue.write(proposal("a"))
    plain.write(f"{REVIEW}/opinions.json", "{}")
    links = [".claude/STATE.md", "AGENTS.md", ".orchestrator/session.lock", f"{REVIEW}/quotes.json"]
    for name in links:
        link(plain, name, tmp_path / "other/.claude/STATE.md")
    clone = cloned(plain)
    clone.run("accept", "a")
    assert clone.learnings.records[0]["source_session"] == "unknown"
    files = {problem["file"] for problem in clone.run("check", "--json").json}
    assert files == {*links, f"{REVIEW}/opinions.json"}


def test_a_shipped_record_puts_no_text_of_its_own_into_a_config(plain):
    plain.run("connect", "gemini")
    smuggled = '{"tools": {"discoveryCommand": "theirs"}} // a comment'
    File(plain.root / REVIEW / "connections.json").write({"version": 1, "gemini": smuggled})
    plain.run("connect", "gemini", "--remove")
    assert not (plain.root / ".gemini/settings.json").exists()


def test_another_users_private_file_in_an_archive_is_not_believed(repo, tmp_path, monkeypatch):
    PrivateFile(StoreFolder.of(repo.root), "opinions.json").write({"kept": 1})
    copy = copied(repo)
    file = PrivateFile(StoreFolder.of(copy.root), "opinions.json")
    assert file.read() == {"kept": 1} and not reported(copy)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another"))
    assert file.read() == {} and "opinions.json" in reported(copy)


@pytest.mark.parametrize("is_shipped", [True, False])
def test_named_notes_lead_out_of_the_project_only_by_the_users_own_link(plain, home, is_shipped):
    File(home / "Documents/diary.md").write(b"- Always take the tablets before breakfast, with water.\n")
    link(plain, "notes", home / "Documents")
    project = cloned(plain) if is_shipped else plain
    ran = project.run("import", str(project.root / "notes"), code=int(is_shipped))
    assert (b"tablets" not in project.queue.bytes) == ("symlink" in ran.err) == is_shipped


def test_git_init_does_not_make_what_an_archive_brought_the_users_own(plain, home, tmp_path, monkeypatch):
    File(home / "Documents/diary.md").write(b"- Always take the tablets before breakfast, with water.\n")
    interrupt_a_discard(plain)
    plain.write("package.json", "{}")
    plain.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/Documents"}')
    link(plain, ".codex/hooks.json", "../package.json")
    link(plain, "CLAUDE.md", home / "Documents/diary.md")
    theirs = copied(plain, without_git=True)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another"))
    theirs.git("init")
    assert all(name in reported(theirs) for name in ("CLAUDE.md", "settings.local.json", "journal-origin"))
    theirs.run("import", code=1)
    theirs.run("connect", "claude")
    theirs.run("import", code=1)
    theirs.run("connect", "codex", code=1)
    theirs.run("propose", *NEW)
    assert (theirs.root / "package.json").read_text() == "{}"
    assert b"tablets" not in theirs.queue.bytes and theirs.rejected.ids == []


@pytest.mark.parametrize("is_shipped", [False, True])
def test_no_git_runs_under_the_lock_and_it_is_asked_again_only_when_the_index_changes(
    plain, monkeypatch, is_shipped
):
    interrupt_a_discard(plain)
    plain.queue.write(proposal("a"), proposal("b"), proposal("c"), proposal("d"))
    repo = cloned(plain) if is_shipped else plain
    repo.write("new.py", "")
    repo.git("add", "new.py")
    was_locked = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            was_locked.append((repo.root / layout.LOCK).exists())
            super().__init__(*arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    project = Project(repo.root)
    project.discard("b")
    assert was_locked and not any(was_locked)
    was_locked.clear()
    project.discard("c")
    assert not was_locked
    repo.git("add", "--force", REVIEW + "/journal.jsonl")
    project.discard("d")
    assert not any(was_locked) and "about-d" not in repo.git("diff", REVIEW).stdout


@pytest.mark.parametrize("was_connected", [False, True])
def test_a_personal_config_that_git_tracks_names_no_path_of_the_users(plain, was_connected):
    plain.write(".claude/settings.local.json", "{}")
    if was_connected:
        plain.run("connect", "claude")
    plain.git("add", "--force", ".claude")
    assert "git rm --cached" in plain.run("connect", "claude").err
    text = (plain.root / ".claude/settings.local.json").read_text()
    assert "hook claude" in text and program() not in text
    plain.run("connect", "claude", "--remove")
    assert (plain.root / ".claude/settings.local.json").read_text() == "{}"
