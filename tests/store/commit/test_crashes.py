"""Every kind of commit, cut short at every step of writing."""

import itertools
import random
import shutil
import signal
import subprocess
import time

import pytest

from proposals_tui.model.files.alternatives import Alternative
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.line import Line
from tests.support import sabotage
from tests.support.records import TOKEN, days_from_now, learning, line, proposal, without
from tests.support.repo import PROGRAM, Mine, Repo

NEW = ("--type", "convention", "--subject", "new", "--insight", "I", "--evidence", "E", "--confidence", "0.9")
COMMITS = {
    "accept": ("accept", "a"),
    "discard": ("discard", "a"),
    "bulk": ("discard", "--all"),
    "edit": ("edit", "a", "--subject", "changed"),
    "redact": ("redact", "leak"),
    "merge": ("merge", "a", "--into", "old"),
    "supersede": ("accept", "a", "--supersede", "old"),
    "confirm": ("learnings", "confirm", "old"),
    "merge-learning": ("learnings", "merge", "other", "--into", "old"),
    "redact-learning": ("learnings", "redact", "leaky"),
    "retire": ("learnings", "retire", "old"),
    "restore": ("learnings", "restore", "gone"),
    "recover": ("recover",),
    "import": ("import",),
    "repair": ("check", "--repair"),
    "merging-repair": ("check", "--repair"),
    "keep": ("check", "--keep", Alternative(Role.REJECTED, [Line.of(proposal("refused"))]).code),
    "take-back": ("undo", "refused"),
    "accept-mine": ("accept", "a", "--mine"),
    "accept-private": ("accept", "private"),
    "supersede-mine": ("accept", "private", "--supersede", "own"),
    "merge-mine": ("merge", "a", "--into", "own"),
    "move": ("learnings", "move", "old"),
}
SCENES = {name: (None, command) for name, command in COMMITS.items()}
SCENES |= {f"undo-{name}": (command, ("undo",)) for name, command in COMMITS.items()}
SCENES["propose"] = None, ("propose", *NEW)
SCENES["propose-mine"] = None, ("propose", *NEW, "--mine")
each_scene = pytest.mark.parametrize("name", SCENES)
DAMAGED = [b'{"id":"torn","subj' + line(proposal("glued")), b"null\n"]
CONFLICT = [
    *(b"<<<<<<<\n", learning("both", confidence=0.75), b"|||||||\n", learning("both")),
    *(b"=======\n", learning("both", insight="corrected"), b">>>>>>>\n"),
]
STAMPS = ("id", "created_at", "_rejected_at", "_archived_at", "expires_at", "last_reinforced")


def content(repo):
    """The shared files, less what a commit takes from the clock."""
    rows = []
    mine = Mine()
    shared = (repo.queue, repo.learnings, repo.archive, repo.rejected)
    for file in (*shared, repo.private_queue, mine.learnings, mine.archive):
        try:
            rows.append([without(record, *STAMPS) for record in file.records])
        except ValueError:
            rows.append(file.bytes)
    # A kill can leave half a line in the quarantine, from which nothing is ever deleted.
    return rows, [raw for raw in repo.quarantine.bytes.splitlines(True) if raw in DAMAGED]


class Scene:
    def __init__(self, repo, name):
        earlier, self.command = SCENES[name]
        repo.queue.write(proposal("first"), proposal("a"), proposal("leak", evidence=TOKEN))
        if name.endswith("repair"):
            repo.queue.append(*DAMAGED)
        repo.learnings.write(learning("old"), learning("other"), learning("leaky", evidence=TOKEN))
        if name.endswith("merging-repair"):
            repo.learnings.append(*CONFLICT)
        if name.endswith("keep"):
            repo.learnings.append(proposal("refused", source_session="earlier"))
        repo.archive.write(learning("gone", _archive_reason="pruned"))
        repo.rejected.write(proposal("refused", _rejected_at=days_from_now(-1)))
        repo.emptied.write(proposal("stranded"))
        repo.write(".claude/memory/note.md", "A note.")
        repo.summary("W1", queued=3, dropped=1)
        Mine().learnings.write(learning("own", for_user=True))
        if "private" in (earlier or self.command):
            repo.private_queue.write(proposal("private", for_user=True))
        if earlier:
            repo.run(*earlier)
        self._mine = shutil.copytree(Mine().root, repo.root.with_name("mine"))
        self._original, self.before = repo, content(repo)
        finished = self.copy()
        finished.run(*self.command, code=None)
        self.after = content(finished)
        assert self.after != self.before

    def copy(self):
        root = self._original.root.with_name("copy")
        shutil.rmtree(root, ignore_errors=True)
        shutil.rmtree(Mine().root)
        shutil.copytree(self._mine, Mine().root)
        return Repo(shutil.copytree(self._original.root, root))

    def at_every_step(self, happen, **options):
        for step in itertools.count(1):
            repo = self.copy()
            code = sabotage.at_step(step, happen, repo, *self.command, **options)
            if code == sabotage.NOT_REACHED:
                assert step > (3 if "among" in options else 10)
                return
            yield repo, code


@each_scene
@pytest.mark.parametrize(
    ("kill", "options", "least_finished"),
    [(sabotage.kill, {}, 3), (sabotage.kill_mid_write, {"among": ["write"]}, 1)],
    ids=["before", "within"],
)
@pytest.mark.by_default("before-accept-private", "within-undo-merge")
def test_killed(repo, name, kill, options, least_finished):
    scene, finished = Scene(repo, name), 0
    for killed, code in scene.at_every_step(kill, **options):
        assert code == -signal.SIGKILL
        untouched = killed.all_bytes()
        was_interrupted = "interrupted" in killed.problems()
        assert killed.all_bytes() == untouched
        killed.run("accept", "--wave", "none")  # any command that commits
        assert content(killed) in ([scene.after] if was_interrupted else [scene.before, scene.after])
        assert not killed.lock.exists() and not killed.guard.exists()
        assert not Mine().lock.exists()
        assert "interrupted" not in killed.problems()
        finished += was_interrupted
        if was_interrupted and name in COMMITS:
            killed.run("undo")
            assert content(killed) == scene.before
    assert finished >= least_finished


@each_scene
@pytest.mark.parametrize("lasting", [False, True], ids=["once", "lasting"])
@pytest.mark.by_default("once-undo-merge", "lasting-accept-private")
def test_disk_full(repo, name, lasting):
    scene, failures = Scene(repo, name), 0
    for full, code in scene.at_every_step(sabotage.fail, lasting=lasting, among=sabotage.NEED_ROOM):
        assert code in (0, 1, 4)
        assert full.litter() == []
        if code and "interrupted" in full.problems():
            assert lasting
            full.run("accept", "--wave", "none")
            assert content(full) == scene.after
        elif content(full) != scene.after:
            assert code and content(full) == scene.before
            failures += 1
    assert failures > 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
@pytest.mark.by_default("2")
def test_a_signal_leaves_nothing_behind(repo, number):
    scene = Scene(repo, "supersede")
    for signalled, code in scene.at_every_step(sabotage.send(number)):
        assert code == (1 if number == signal.SIGINT else -number)
        assert signalled.litter() == []
        assert signalled.problems() == []
        assert content(signalled) in (scene.before, scene.after)


@pytest.mark.exhaustive
def test_sigkill_at_random_times(repo):
    rng, ids = random.Random(11), [f"p{number}" for number in range(400)]
    repo.queue.write(*map(proposal, ids))
    commands = [("accept", "--all"), ("undo",), ("discard", "--all"), ("undo",)] * 4
    for command in commands:
        process = subprocess.Popen([*PROGRAM, *command], cwd=repo.root, stderr=subprocess.DEVNULL)
        while process.poll() is None and not repo.lock.exists():
            time.sleep(0.001)
        time.sleep(rng.uniform(0, 0.04))
        process.kill()
        process.wait()
        repo.run("accept", "--wave", "none")
        assert sorted(repo.queue.ids + repo.learnings.ids + repo.rejected.ids) == sorted(ids)
        assert repo.problems() == []


def killed_midway(repo, *command):
    """Leaves the journal's intent, and none of its edits."""
    for step in itertools.count(1):
        assert sabotage.at_step(step, sabotage.kill, repo, *command, among=["fsync"]) == -signal.SIGKILL
        if "interrupted" in repo.problems():
            return
        repo.lock.unlink(missing_ok=True)
        repo.guard.unlink(missing_ok=True)


def killed_within_a_move(repo, mine):
    """Leaves the learning in both stores."""
    repo.learnings.write(learning("a"))
    scene = shutil.copytree(repo.root, repo.root.with_name("scene"))
    for step in itertools.count(1):
        code = sabotage.at_step(step, sabotage.kill, repo, "learnings", "move", "a", among=["fsync"])
        assert code == -signal.SIGKILL
        if mine.learnings.ids == repo.learnings.ids:
            return
        shutil.rmtree(mine.root, ignore_errors=True)
        shutil.rmtree(repo.metrics)
        shutil.copytree(scene / repo.metrics.relative_to(repo.root), repo.metrics)


def test_the_users_store_finishes_a_move_that_was_killed(repo, mine):
    killed_within_a_move(repo, mine)
    assert "Finished an interrupted commit" in mine.run("learnings", "confirm", "a").err
    assert (repo.learnings.ids, mine.learnings.ids, repo.problems()) == ([], ["a"], [])


def test_a_replay_does_not_bring_back_what_the_user_has_retired(repo, mine):
    killed_within_a_move(repo, mine)
    mine.archive.write(*mine.learnings.records)
    mine.learnings.write()
    repo.run("accept", "--all")
    assert (repo.learnings.ids, mine.learnings.ids) == (["a"], [])


def test_the_screen_finishes_the_job_as_it_opens_and_at_its_next_commit(repo, screen):
    repo.queue.write(*map(proposal, "abc"))
    killed_midway(repo, "accept", "a")
    assert repo.learnings.ids == []
    terminal = screen().see("about-b", "Finished an interrupted commit", "accept of “about-a”")
    assert (repo.queue.ids, repo.learnings.ids, repo.problems()) == (["b", "c"], ["a"], [])
    killed_midway(repo, "discard", "c")
    terminal.press("a").see("Finished an interrupted commit", "discard of “about-c”", "Accepted").quit()


@pytest.mark.parametrize("command", [("discard", "b"), ("check", "--repair"), ("propose", *NEW)])
@pytest.mark.by_default("command0")
def test_a_command_says_what_it_finished(repo, command):
    repo.queue.write(proposal("a"), proposal("b"))
    killed_midway(repo, "accept", "a")
    assert "Finished" not in repo.run(*command, "--dry-run", code=None).err
    said = repo.run(*command).err
    assert said.startswith("Finished an interrupted commit") and "accept of “about-a”" in said
    assert "Finished" not in repo.run(*command, code=None).err


def test_a_replay_yields_to_a_decision_made_meanwhile(repo):
    repo.queue.write(proposal("a"))
    killed_midway(repo, "accept", "a")
    repo.rejected.write(proposal("a"))
    repo.queue.write()
    assert "Dropped an interrupted commit" in repo.run("accept", "--all").err
    assert (repo.learnings.ids, repo.rejected.bytes) == ([], line(proposal("a")))


def test_a_replay_saves_what_the_host_emptied_meanwhile(repo):
    repo.queue.write(proposal("a"))
    killed_midway(repo, "accept", "a")
    repo.queue.write()
    repo.run("accept", "--all")
    assert repo.learnings.ids == ["a"]
