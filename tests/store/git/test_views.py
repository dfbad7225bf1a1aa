import os
import time
from pathlib import Path

import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.store.git.editor import editor_arguments
from proposals_tui.store.git.repository import Repository
from tests.support.records import days_from_now, learning


def test_source_as_people_save_it(shop):
    shop.write("src/a.py", text=b"\xef\xbb\xbfone\r\ntwo\x0c\xff\r\nthree")
    view = shop.view("a.py:2-9")
    assert (view.title, view.text, view.line, view.end) == ("src/a.py:2-9", "one\ntwo\x0c�\nthree", 2, 3)
    assert (view.file_name, view.file) == ("a.py", shop.root / "src/a.py")
    assert "only 3 lines" in shop.view("a.py:4").note


def test_what_has_no_text_gets_a_sentence(shop):
    shop.write("pipe.txt", "folder.txt")
    shop.commit()
    shop.write("a.png", text=b"\x89PNG\0")
    shop.write("big.txt", text="x\n" * 2**20)
    (shop.root / "pipe.txt").unlink()
    os.mkfifo(shop.root / "pipe.txt")
    cites = shop.cites("a.png:1 big.txt:1 pipe.txt:1 folder.txt:1")
    (shop.root / "folder.txt").unlink()
    (shop.root / "folder.txt").mkdir()
    assert [shop.repository.view(cite, 0).text for cite in cites] == [
        "a.png is a binary file.",
        "big.txt is too large to show (2.1 MB).",
        "pipe.txt is not a regular file.",
        "folder.txt is a folder.",
    ]
    assert not any(shop.repository.excerpt(cite, 2) for cite in cites)


def test_whether_a_file_has_changed(shop, monkeypatch):
    now = time.time()
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(now) - 1000} +0000")
    shop.write("[a].py", "a.py")
    shop.commit("Start")
    monkeypatch.delenv("GIT_COMMITTER_DATE")
    shop.write("a.py", text="changed\n")
    commit = shop.commit("Retry less")
    shop.write("new.py")
    assert shop.view("[a].py", now - 500).note.startswith("Unchanged")
    assert (
        f"1 commit since the lesson was written, last by {commit[:7]} “Retry less”"
        in shop.view("a.py", now - 500).note
    )
    assert shop.view("new.py", now - 500).note.startswith("Saved since")
    shop.write("[a].py", text="edited\n")
    assert "not committed yet" in shop.view("[a].py", now - 500).note
    assert shop.view("[a].py", now + 500).note.startswith("Unchanged")
    assert "no date" in shop.view("a.py").note


def test_gone_and_ambiguous_files(shop):
    shop.write("-dead.py", "a/x.ts", "b/x.ts")
    shop.commit()
    (shop.root / "-dead.py").unlink()
    commit = shop.commit("Drop it")
    view = shop.view("-dead.py:3")
    assert f"removed by {commit[:7]} “Drop it”" in view.note
    assert (view.text.split("\n")[view.line - 1], view.file) == ("-dead.py 3", None)
    assert shop.view("x.ts").text == "a/x.ts\nb/x.ts"


def test_a_commit_is_shown_without_what_is_ignored_now(shop):
    shop.write("a.py", "conf")
    shop.write("token.txt", ".env", text="hunter2\n")
    first = shop.commit("Start\n\nWith a body.")
    shop.git("mv", "token.txt", "plain.txt")
    (shop.root / "conf").unlink()
    shop.write("conf/.env", text="other hunter2\n")
    second = shop.commit()
    shop.write(".gitignore", text="token.txt\n")
    view = shop.view(first[:7])
    assert view.title == f"{first[:7]} Start"
    assert "With a body." in view.text and "+a.py 1" in view.text
    assert "2 files ignored" in view.note
    assert "hunter2" not in view.text + shop.view(second).text
    assert shop.cites("token.txt") == []


def test_a_long_diff_is_cut(shop):
    shop.write("a.txt", text="line\n" * 100_000)
    view = shop.view(shop.commit())
    assert 100_000 < len(view.text) < 310_000
    assert "cut short" in view.note


@pytest.mark.parametrize(
    ("editor", "expected"),
    [
        ("/usr/bin/vim.basic", "+7 F"),
        ("emacsclient -t", "+7 F"),
        ("code --wait", "--goto F:7"),
        ("hx", "F:7"),
        ("kate", "--line 7 F"),
        ("unknown", "F"),
    ],
)
@pytest.mark.parametrize("name", ["-c.py", "+q"])
def test_the_editor_opens_at_the_line(editor, expected, name):
    file = str(Path.cwd() / name)
    added = [word.replace("F", file) for word in expected.split()]
    assert editor_arguments(editor.split(), Path(name), 7) == [*editor.split(), *added]
    assert editor_arguments(editor.split(), Path(name), None) == [*editor.split(), file]


def test_a_rule_is_shown_though_git_ignores_it_but_not_what_it_links_to(repo):
    repo.write(".gitignore", ".claude\nprivate.md\n")
    repo.write(".claude/rules/plain.md", "A rule")
    repo.write("private.md", "Not for the screen")
    (repo.root / ".claude/rules/link.md").symlink_to(repo.root / "private.md")
    repo.commit()
    repository = Repository(repo.root)
    assert repository.rule_view(".claude/rules/plain.md").text == "A rule"
    assert "is not shown" in repository.rule_view(".claude/rules/link.md").text


def change_note(repo, root=None):
    line = Line.of({"insight": "See a.py", "created_at": days_from_now(-2)})
    repository = Repository(root or repo.root)
    return repository.view(repository.cites([line])[line][0], line.created).note


def commit_at(repo, monkeypatch, days, name, text):
    for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(variable, days_from_now(days))
    repo.write(name, text)
    repo.commit()


def test_a_file_is_changed_only_if_its_content_is(repo, monkeypatch, tmp_path):
    commit_at(repo, monkeypatch, -9, "a.py", "one")
    start = repo.git("rev-parse", "HEAD").stdout.strip()
    commit_at(repo, monkeypatch, -5, "a.py", "two")
    commit_at(repo, monkeypatch, -1, "b.py", "other")
    repo.git("rebase", "--force-rebase", start)
    assert change_note(repo).startswith("Unchanged")
    repo.git("clone", "--depth", 1, repo.root.as_uri(), tmp_path / "shallow")
    assert "too short" in change_note(repo, tmp_path / "shallow")
    commit_at(repo, monkeypatch, -1, "a.py", "three")
    assert change_note(repo).startswith("Changed by")
    commit_at(repo, monkeypatch, -1, "a.py", "two")
    assert change_note(repo).startswith("Unchanged")


def test_a_path_outside_a_sparse_checkout_is_in_the_project(repo):
    repo.write("web/app/a.py", "pass")
    repo.write("api/b.py", "pass")
    repo.commit()
    repo.git("sparse-checkout", "set", "api")
    repo.learnings.write(learning("l", file_paths=["web/app/a.py", "web/app/"]))
    assert not (repo.root / "web").exists() and repo.warnings("l") == {}
