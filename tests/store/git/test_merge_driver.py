"""The merge driver: by itself, and as git runs it."""

import json
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.support.branches import commit, decay, diverge
from tests.support.records import days_from_now, learning, line, proposal
from tests.support.repo import File, Repo


@pytest.fixture
def files(tmp_path):
    return [File(tmp_path / name) for name in ("base", "ours", "theirs")]


def drive(repo, files, *contents, code=0):
    for file, content in zip(files, contents, strict=True):
        file.write(*content)
    return repo.run("merge-driver", *(str(file.path) for file in files), code=code)


@pytest.mark.parametrize(
    "save",
    [lambda b: b"\xef\xbb\xbf" + b, lambda b: b.replace(b"\n", b"\r\n"), lambda b: b"\n" + b, bytes.strip],
    ids=["bom", "crlf", "blank line", "no final newline"],
)
@pytest.mark.parametrize("which", range(3))
def test_a_file_as_people_save_it(repo, files, save, which):
    decayed = line(learning("l", confidence=0.55))
    contents = [
        line(learning("l")) + b"null\n",
        decayed + b"null\n",
        b"null\n" + decayed + line(learning("new")),
    ]
    contents[which] = save(contents[which])
    drive(repo, files, *([content] for content in contents))
    expected = line(learning("l", confidence=0.55)) + b"null\n" + line(learning("new"))
    assert files[1].bytes.replace(b"\r", b"") == expected


def test_it_needs_no_project_and_no_base(repo, files, tmp_path):
    files[1].write(learning("ours"))
    files[2].write(learning("theirs"))
    shutil.rmtree(repo.root)
    assert repo.spawn("merge-driver", os.devnull, "ours", "theirs", cwd=tmp_path) == (0, "", "")
    assert files[1].ids == ["ours", "theirs"]
    assert {path.name for path in tmp_path.iterdir()} == {"home", "ours", "theirs"}


def test_bad_input_changes_nothing(repo, files):
    ran = drive(repo, files, [], [learning("l")], [json.dumps([learning("x")]).encode()], code=1)
    assert "their side" in ran.err and "JSON array" in ran.err
    assert files[1].records == [learning("l")]
    for arguments in ([], [files[0].path], ["--install", *(f.path for f in files)], ["no", "such", "files"]):
        repo.run("merge-driver", *map(str, arguments), code=2)


@pytest.mark.parametrize("how", ["merge", "rebase", "cherry-pick"])
@pytest.mark.by_default("merge")
def test_git_joins_two_teammates_work(repo, how):
    repo.git("init", "--initial-branch", "main")
    repo.run("merge-driver", "--install")
    repo.queue.write(*map(proposal, "abcde"))
    repo.learnings.write(learning("port", insight="3000"), *map(learning, ("kept", "old1", "old2")))

    def work(accepted, discarded, retired, added, *command):
        decay(repo.learnings)
        for words in (
            ("accept", accepted),
            ("discard", discarded),
            ("learnings", "retire", retired),
            command,
        ):
            repo.run(*words)
        repo.queue.append(proposal(added))

    diverge(
        repo,
        lambda: work("a", "b", "old1", "f", "learnings", "confirm", "port"),
        lambda: work("c", "d", "old2", "g", "learnings", "edit", "port", "--insight", "8080"),
    )
    repo.git(how, "side")
    stored = {record["id"]: record for record in repo.learnings.records}
    assert {id_: stored[id_]["confidence"] for id_ in stored} == {
        "port": 0.7,
        "kept": 0.55,
        "a": 0.8,
        "c": 0.8,
    }
    assert stored["port"]["insight"] == "8080"
    others = [sorted(file.ids) for file in (repo.queue, repo.archive, repo.rejected)]
    assert others == [["e", "f", "g"], ["old1", "old2"], ["b", "d"]]
    assert (repo.problems(), repo.git("status", "--short").stdout) == ([], "")


def test_two_wordings_stop_the_merge_in_a_subfolder_with_an_awkward_python(repo, tmp_path, monkeypatch):
    repo.git("init", "--initial-branch", "main")
    (repo.root / "click.py").write_text("raise SystemExit(3)")
    environment = tmp_path / "it's 100%A odd"
    environment.symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(environment / Path(sys.executable).relative_to(sys.prefix)))
    monkeypatch.setenv("PATH", str(Path(shutil.which("git")).parent))
    project = Repo(repo.root / "apps/web [1]")
    project.run("merge-driver", "--install")
    project.learnings.write(learning("l"))
    one, two = learning("l", insight="one"), learning("l", insight="two")
    diverge(repo, lambda: project.learnings.write(one), lambda: project.learnings.write(two))
    stopped = repo.git("merge", "side", check=False)
    assert stopped.returncode == 1 and "Both sides changed “about-l”" in stopped.stderr
    assert "two wordings" in project.run("check", "--repair").out
    assert project.learnings.records == [one, two]


def test_installing_keeps_what_was_there_and_can_be_repeated(repo):
    assert "git init" in repo.run("merge-driver", "--install", code=1).err
    repo.git("init")
    attributes = File(repo.root / ".gitattributes")
    attributes.write(earlier := b"*.png binary\r\n*.jsonl merge=union")
    said = repo.run("merge-driver", "--install").out
    assert attributes.bytes.startswith(earlier + b"\n")
    assert all(added in said for added in attributes.bytes.decode().splitlines()[2:])
    assert repo.git("config", "merge.proposals-tui.driver").stdout in said
    assert "each clone must run this" in said
    installed = repo.all_bytes()
    assert repo.run("merge-driver", "--install").out.count("Already in") == 6
    assert repo.all_bytes() == installed
    attributes.append(b"*.log merge=union\n")
    assert "overrules ours for .orchestrator/proposals.rejected.log" in (
        repo.run("merge-driver", "--install", code=1).err
    )


def test_an_agent_may_not_install_it(repo, monkeypatch):
    repo.git("init")
    monkeypatch.setenv("SO_WAVE_AGENT", "1")
    assert "may only propose" in repo.run("merge-driver", "--install", code=1).err
    assert not (repo.root / ".gitattributes").exists()


def driver_line(repo, change):
    key = "merge.proposals-tui.driver"
    repo.git("config", key, change(repo.git("config", key).stdout.strip()))


def both_add(repo):
    repo.learnings.write(learning("old"))
    repo.git("init", "--initial-branch", "main")
    repo.run("merge-driver", "--install")

    def theirs():
        repo.learnings.append(learning("theirs"))
        repo.run("learnings", "confirm", "old")

    diverge(repo, lambda: repo.learnings.append(learning("ours")), theirs)


@pytest.mark.parametrize("python", ["/no/such/python", "false"])
def test_a_driver_that_cannot_run_leaves_markers(repo, python):
    both_add(repo)
    driver_line(repo, lambda command: command.replace(sys.executable, python))
    assert repo.git("merge", "side", check=False).returncode == 1
    assert b"<<<<<<< ours" in repo.learnings.bytes and b'"id":"theirs"' in repo.learnings.bytes


@pytest.mark.exhaustive
def test_the_line_of_1_1_fails_without_markers_and_repair_takes_their_side_in(repo):
    both_add(repo)
    driver_line(repo, lambda _: "/no/such/python -P -m proposals_tui.cli merge-driver %O %A %B")
    repo.git("merge", "side", check=False)
    assert (repo.problems(), repo.run("status", "--json").json["problems"]) == (["unmerged"], 1)
    ours = repo.learnings.bytes
    repo.run("check", "--repair")
    found = {record["id"]: record["confidence"] for record in repo.learnings.records}
    assert (found, repo.problems()) == ({"old": 0.75, "ours": 0.6, "theirs": 0.6}, [])
    repo.run("learnings", "retire", "theirs")
    assert repo.problems() == []
    repo.run("undo")
    repo.run("undo")
    assert (repo.learnings.bytes, repo.problems()) == (ours, ["unmerged"])


def joined(repo, ours, theirs):
    repo.git("init", "--initial-branch", "main")
    repo.run("merge-driver", "--install")
    diverge(repo, ours, theirs)
    repo.git("merge", "side")
    return {record["id"]: record for record in repo.learnings.records}


@pytest.mark.parametrize(
    "act", [("merge", "p", "--into", "l"), ("learnings", "confirm", "l"), ("learnings", "extend", "l")]
)
@pytest.mark.by_default("act0")
def test_a_persons_act_beats_a_silent_drop(repo, act):
    repo.learnings.write(learning("l", expires_at=days_from_now(-1)), learning("spent"))
    repo.queue.write(proposal("p"))
    assert list(joined(repo, repo.learnings.write, lambda: repo.run(*act))) == ["l"]


@pytest.mark.exhaustive
def test_two_learnings_that_are_merged_into_each_other_stay(repo):
    repo.learnings.write(learning("a"), learning("b"))
    ours, theirs = (partial(repo.run, "learnings", "merge", x, "--into", y) for x, y in ("ab", "ba"))
    assert sorted(joined(repo, ours, theirs)) == ["a", "b"]
    assert repo.run("status", "--json").json["problems"] == len(repo.problems()) == 2


def test_two_that_superseded_each_other_are_reported(repo):
    repo.archive.write(
        *(learning(x, _archive_reason="superseded", _superseded_by=y) for x, y in ("ab", "ba"))
    )
    assert repo.problems() == ["lost-learning"]


@pytest.mark.parametrize(("theirs", "expected"), [("p", (0.75, 2)), ("q", (0.9, 3))])
@pytest.mark.exhaustive
def test_each_merged_proposal_counts_once(repo, theirs, expected):
    repo.learnings.write(learning("l"))
    repo.queue.write(proposal("p"), proposal("q"))
    stored = joined(repo, *(partial(repo.run, "merge", id_, "--into", "l") for id_ in ("p", theirs)))["l"]
    assert (stored["confidence"], stored["occurrences"]) == expected


def test_after_a_squash_nothing_counts_twice(repo):
    repo.learnings.write(learning("plain"), learning("confirmed"))
    repo.git("init", "--initial-branch", "main")
    repo.run("merge-driver", "--install")
    diverge(
        repo, lambda: None, lambda: (repo.run("learnings", "confirm", "confirmed"), decay(repo.learnings))
    )
    repo.git("merge", "--squash", "side")
    commit(repo)
    repo.git("checkout", "side")
    decay(repo.learnings)
    commit(repo)
    repo.git("checkout", "main")
    repo.git("merge", "side")
    assert [record["confidence"] for record in repo.learnings.records] == [0.5, 0.65]


def test_gits_reason_for_refusing_a_repository_is_passed_on(repo, monkeypatch):
    repo.git("init")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    said = repo.run("merge-driver", "--install", code=1).err
    assert "safe.directory" in said and "git init" not in said
