import os
import shutil

import pytest

from proposals_tui.model.advice.cited.citations import cited_paths
from proposals_tui.model.records.line import Line
from tests.store.git.conftest import Sources


def test_each_state(shop):
    shop.write("src/a.py", "api/metrics/route.ts", "api/users/route.ts", "old.py", "dead.py", "src/größe.py")
    shop.commit()
    shop.git("mv", "old.py", "src/new.py")
    shop.git("rm", "dead.py")
    last = shop.commit()
    shop.write("untracked.py")
    text = "a.py:10 a.py:11 metrics/route.ts route.ts old.py:2 dead.py untracked.py größe.py"
    text += " never.py s/route.ts src/"
    assert shop.states(text) == [
        ("found", "src/a.py"),
        ("past-end", "src/a.py"),
        ("found", "api/metrics/route.ts"),
        ("ambiguous", None),
        ("moved", "src/new.py"),
        ("gone", "dead.py"),
        ("found", "untracked.py"),
        ("found", "src/größe.py"),
    ]
    assert shop.cites("dead.py")[0].commit == last
    assert shop.states(f"{shop.root}/src/a.py ./a.py") == [("found", "src/a.py")]


def test_only_real_commits_count(shop):
    shop.write("a.py")
    commit = shop.commit()
    shop.git("branch", "deadbeef")
    blob = shop.git("rev-parse", "HEAD:a.py").stdout[:10]
    cites = shop.cites(f"deadbeef 1234567 {blob} {'f' * 40} {commit[:7]} {commit}")
    assert [(cite.kind, cite.text, cite.commit) for cite in cites] == [("commit", commit[:7], commit)]


def test_a_chain_of_renames_is_followed_into_the_index(shop, processes):
    shop.write("0.py", "1.txt")
    for step in range(6):
        shop.commit()
        shop.git("mv", f"{step}.py", f"{step + 1}.py")
    assert shop.states("0.py") == [("moved", "6.py")]
    assert sum("diff-tree" in command for command in processes) <= 4
    (shop.root / "6.py").unlink()
    (shop.root / "1.txt").unlink()
    assert shop.repository.refresh()
    assert [(c.state, c.path, c.commit) for c in shop.cites("0.py 1.txt")] == [
        ("gone", "0.py", None),
        ("gone", "1.txt", None),
    ]
    assert "0.py 3" in shop.view("0.py").text


def test_a_path_that_became_a_tail_has_moved(shop):
    shop.write("src/a.py")
    shop.commit()
    (shop.root / "web").mkdir()
    shop.git("mv", "src", "web/src")
    shop.commit()
    line = Line.of({"insight": "a.py", "file_paths": ["./src/a.py", "web"]})
    cites = shop.repository.cites([line])[line]
    assert [(cite.state, cite.from_paths) for cite in cites] == [("found", False), ("moved", True)]
    assert cited_paths(line, cites) == ["web/src/a.py", "web"]


def test_a_file_that_a_merge_removed(shop):
    shop.write("a.py")
    shop.commit()
    shop.git("switch", "-c", "side")
    shop.write("b.py")
    shop.commit()
    shop.git("switch", "main")
    shop.git("merge", "--no-ff", "--no-commit", "side")
    shop.git("rm", "a.py")
    merge = shop.commit()
    assert [(cite.state, cite.commit) for cite in shop.cites("a.py")] == [("gone", merge)]
    assert "+b.py 1" in shop.view(merge).text


def test_a_project_in_a_subfolder(shop):
    shop.write("app/a.py", "app/b.py", "app/c.py", "other/x.py", "top.py")
    shop.commit()
    shop.git("mv", "app/a.py", "app/z.py")
    shop.git("mv", "app/b.py", "other/b.py")
    shop.git("rm", "other/x.py")
    shop.write("app/c.py", "top.py", text="changed\n")
    commit = shop.commit()
    app = Sources(shop.root / "app")
    assert app.states("a.py b.py c.py x.py top.py ../top.py") == [
        ("moved", "z.py"),
        ("gone", "b.py"),
        ("found", "c.py"),
    ]
    text = app.view(commit).text
    assert "+++ b/c.py" in text
    assert "top.py" not in text and "other/" not in text


def test_sparse_and_partial_clones(shop, tmp_path):
    shop.write("far/a.py", "old.py", "edited.py")
    shop.commit()
    shop.git("mv", "old.py", "new.py")
    shop.git("rm", "edited.py")
    shop.write("other.py")
    commit = shop.commit()
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "--sparse", "--filter=blob:none", f"file://{shop.root}", tmp_path / "clone")
    clone = Sources(tmp_path / "clone")
    packs = set(clone.root.glob(".git/objects/pack/*"))
    assert clone.states(f"far/a.py old.py {'f' * 40} {commit}") == [
        ("found", "far/a.py"),
        ("moved", "new.py"),
        ("found", None),
    ]
    assert "can't give its diff" in clone.view(commit).note
    assert set(clone.root.glob(".git/objects/pack/*")) == packs


@pytest.mark.parametrize("setting", ["repository", "no repository", "no git"])
def test_nothing_private_is_cited(folder, tmp_path, monkeypatch, setting):
    (tmp_path / "outside.txt").write_text("private")
    folder.write(".gitignore", text="\ufeffbuild/\r\n*.log\r\n!keep.log\r\n!\r\n")
    folder.write("sub/.gitignore", text="local.json\n")
    folder.write("ok.py", "keep.log", ".env.example", "deep/a.log.txt", "elsewhere/build/x")
    private = ["a.log", "build/out.js", "sub/local.json", ".env", "sub/.env.local", "tls.key"]
    folder.write(*private)
    links = {"out.txt": "../outside.txt", "up": "..", "env.txt": ".env", "log.txt": "a.log", "b": "build"}
    for link, target in (
        links | {"git.txt": ".git/config", "loop.txt": "loop.txt", "fine.py": "ok.py"}
    ).items():
        (folder.root / link).symlink_to(target)
    if setting != "no repository":
        folder.git("init")
        folder.git("add", "-f", "a.log", ".env")
        folder.commit()
    if setting == "no git":
        monkeypatch.setenv("PATH", "")
    names = [
        *private,
        *links,
        "git.txt",
        "loop.txt",
        "up/outside.txt",
        "b/out.js",
        ".git/config",
        "local.json",
    ]
    names += ["../outside.txt", str(tmp_path / "outside.txt"), "*.py", "--help", "a\0.py", "x" * 999]
    assert folder.cites(" ".join(f"{name}:1" for name in names)) == []
    assert folder.cites("", file_paths=[*names, ":(top)ok.py"]) == []
    assert [path for _, path in folder.states("fine.py keep.log .env.example")] == [
        "fine.py",
        "keep.log",
        ".env.example",
    ]
    assert folder.repository.excerpt(folder.cites("fine.py:2")[0], 0) == [(2, "ok.py 2")]


def test_a_loop_of_symlinks_is_no_way_out(shop, tmp_path):
    (tmp_path / "outside.txt").write_text("private")
    shop.write("a.py")
    (cite,) = shop.cites("a.py:1")
    (shop.root / "a.py").unlink()
    for link, target in {"up": "..", "loop": "loop", "a.py": "loop/../up/outside.txt"}.items():
        (shop.root / link).symlink_to(target)
    assert "is not shown" in shop.repository.view(cite, None).text


def test_an_excerpt_is_withheld_once_the_file_leads_elsewhere(shop):
    shop.write("a.py", "b.py", ".env")
    first, second = shop.cites("a.py:1-2 b.py:10")
    assert shop.repository.excerpt(first, 1) == [(1, "a.py 1"), (2, "a.py 2"), (3, "a.py 3")]
    assert shop.repository.excerpt(second, 1) == [(9, "b.py 9"), (10, "b.py 10")]
    (shop.root / "a.py").unlink()
    (shop.root / "a.py").symlink_to(".env")
    shop.write(".gitignore", text="b.py\n")
    assert shop.repository.excerpt(first, 1) == []
    assert shop.repository.refresh()
    for cite in (first, second):
        assert shop.repository.excerpt(cite, 1) == []
        assert "is not shown" in shop.repository.view(cite, None).text


def test_processes_are_few_and_results_are_kept(shop, processes):
    shop.write(*(f"src/{n}.py" for n in range(40)))
    commit = shop.commit()
    shop.git("mv", "src", "lib")
    shop.commit()
    assert shop.cites("Nothing to see, e.g. in 15.2.") == []
    assert processes == []
    shop.cites("lib/0.py 1.py")
    assert not any("rev-list" in command for command in processes)
    processes.clear()
    lines = [Line.of({"insight": f"src/{n}.py:1 {commit[: 7 + n]}"}) for n in range(30)]
    assert {len(cites) for cites in shop.repository.cites(lines).values()} == {2}
    assert len(processes) <= 7
    processes.clear()
    (cite,) = shop.cites("Again src/3.py:2")
    assert shop.repository.excerpt(cite, 0) == [(2, "src/3.py 2")]
    assert not shop.repository.refresh()
    assert shop.repository.complete("li", 5) == ["lib/"]
    assert processes == []


def test_refresh_notices_what_changes_an_answer(shop):
    shop.write("src/a.py")
    shop.commit()
    line = Line.of({"insight": "a.py:5 later.py"})

    def after_refresh():
        assert shop.repository.refresh()
        assert shop.repository.known(line) is not None
        return [cite.state for cite in shop.repository.cites([line])[line]]

    assert shop.repository.known(line) is None
    shop.repository.cites([line])
    shop.write("src/a.py", text="short\n")
    assert after_refresh() == ["past-end"]
    shop.write("later.py")
    assert after_refresh() == ["past-end", "found"]
    shop.commit()
    shop.git("mv", "src/a.py", "src/b.py")
    assert after_refresh() == ["moved", "found"]
    shop.write("src/.gitignore", text="b.py\n")
    assert after_refresh() == ["found"]
    shop.write("src/fresh.py")
    assert shop.states("fresh.py") == [("found", "src/fresh.py")]


def test_settings_and_a_held_lock_change_nothing(shop, home, monkeypatch, tmp_path):
    shop.write("größe.py", "b.py")
    shop.write(".gitattributes", text="* diff=loud\n")
    shop.commit()
    shop.git("mv", "größe.py", "maß.py")
    shop.write("b.py", text="new\n")
    text = f"größe.py b.py {shop.commit('Maß')}"

    def answers():
        fresh = Sources(shop.root)
        return [(cite, fresh.repository.view(cite, 0)) for cite in fresh.cites(text)]

    expected, ran = answers(), tmp_path / "ran"
    program = f"{shutil.which('touch')} {ran}"
    (home / ".gitconfig").write_text(
        f"[diff]\nrenames=false\nrenameLimit=1\nnoprefix\nexternal={program}\norderFile=/none\ncontext=0\n"
        f'[diff "loud"]\ntextconv={program}\n'
        f"[core]\nquotepath\nabbrev=20\npager={program}\nfsmonitor={program}\n"
        "[log]\nshowSignature\nfollow\n[color]\nui=always\n[i18n]\nlogOutputEncoding=latin1\n"
    )
    for name, value in {"DIR": "/none", "GLOB_PATHSPECS": "1", "EXTERNAL_DIFF": program}.items():
        monkeypatch.setenv(f"GIT_{name}", value)
    os.utime(shop.root / "b.py")
    index = (shop.root / ".git/index").stat()
    assert answers() == expected
    assert (shop.root / ".git/index").stat().st_ino == index.st_ino
    (shop.root / ".git/index.lock").touch()
    assert answers() == expected
    assert len(expected) == 3 and not ran.exists()


def test_completing_and_checking_paths(shop, tmp_path):
    shop.write("src/pay/retry.ts", "src/pay/card.ts", "src/pay.ts", "payroll.md", ".env")
    (shop.root / "up").symlink_to(tmp_path)
    complete = shop.repository.complete
    assert complete("", 9) == ["payroll.md", "src/", "up"]
    assert complete("./src/pay/", 9) == ["src/pay/card.ts", "src/pay/retry.ts"]
    assert complete("pay", 9) == ["payroll.md", "src/pay.ts", "src/pay/"]
    assert complete("pay", 1) == ["payroll.md"]
    missing = ["up/home", "../home", "none", ".git/config", "a\0", "", "x" * 5000]
    line = Line.of({"file_paths": ["src/pay", "./payroll.md", *missing]})
    shop.repository.cites([line])
    assert shop.repository.missing(line) == missing
