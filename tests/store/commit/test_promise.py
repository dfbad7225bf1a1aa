"""No proposal is lost, each is in exactly one place, and lines that nothing named keep their bytes.

With git and the host rewriting the files, undo still leaves no value that a record never had.
"""

import itertools
import json
import os
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from proposals_tui.model.files.table import SHARED
from proposals_tui.model.records.clock import DAY
from proposals_tui.store import Project
from tests.support.records import learning, proposal
from tests.support.repo import Repo

JUNK = st.sampled_from([b"null", b"\xc3", b'{"id":"torn","sub', b"<<<<<<< HEAD", b"[1, 2]", b'{"a":NaN}'])
FILES = st.sampled_from(["queue", "learnings", "rejected"])


class Promise(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.repo = Repo(Path(self.folder.name).resolve())
        self.window = Project(self.repo.root)  # stays open, as the screen does
        self.numbers = itertools.count()
        self.place, self.steps, self.bystanders = {}, [], Counter()
        self.repo.learnings.write(learning("target"))

    def teardown(self):
        self.folder.cleanup()

    def pending(self):
        return [id_ for id_, place in self.place.items() if place == "queue"]

    def append(self, name, data):
        file = getattr(self.repo, name)
        file.append(b"" if file.bytes[-1:] in (b"", b"\n") else b"\n", data)

    def moved(self, ids, place):
        self.place |= dict.fromkeys(ids, place)
        self.steps.append(ids)

    @rule()
    def propose(self):
        number = next(self.numbers)
        texts = ("--subject", f"s{number}", "--insight", "I", "--evidence", "E", "--wave", f"W{number}")
        answer = self.repo.run("propose", "--type", "convention", "--confidence", "0.7", *texts).json
        self.place[answer["id"]] = "queue"

    @rule()
    def agent_appends(self):
        id_ = f"p{next(self.numbers):03}"
        self.append("queue", proposal(id_))
        self.place[id_] = "queue"

    @rule()
    def host_appends_a_learning(self):
        raw = json.dumps(learning(f"host{next(self.numbers)}")).encode() + b"\r"
        self.append("learnings", raw + b"\n")
        self.bystanders["learnings", raw] += 1

    @rule(name=FILES, junk=JUNK, torn=st.booleans())
    def corrupt(self, name, junk, torn):
        self.append(name, junk if torn else junk + b"\n")
        self.bystanders[name, junk] += 1

    @precondition(pending)
    @rule(data=st.data(), accept=st.booleans())
    def decide(self, data, accept):
        ids = data.draw(st.lists(st.sampled_from(range(len(self.pending()))), min_size=1, unique=True))
        ids = [self.pending()[at] for at in ids]
        assert sorted((self.window.accept if accept else self.window.discard)(*ids).done) == sorted(ids)
        self.moved(ids, "learnings" if accept else "rejected")

    @precondition(pending)
    @rule()
    def merge(self):
        self.repo.run("merge", self.pending()[0], "--into", "target")
        self.moved(self.pending()[:1], "archive")

    @rule()
    def undo(self):
        ids = self.steps.pop() if self.steps else []
        assert sorted(self.window.undo().done) == sorted(ids)
        self.place |= dict.fromkeys(ids, "queue")

    @invariant()
    def each_is_in_its_one_place(self):
        found, raws = [], Counter()
        for name in ("queue", "learnings", "archive", "rejected"):
            for raw in getattr(self.repo, name).bytes.split(b"\n"):
                raws[name, raw] += 1
                with suppress(ValueError, TypeError, KeyError):
                    found.append((json.loads(raw)["id"], name))
        assert sorted(pair for pair in found if pair[0] in self.place) == sorted(self.place.items())
        assert {key: raws[key] for key in self.bystanders} == self.bystanders

    @invariant()
    def the_open_window_sees_what_a_fresh_one_does(self):
        def view(project):
            tables = [project.read().tables[role] for role in SHARED]
            indexes = [index for table in tables for index in (table.by_id, table.by_content)]
            lists = [project.read().pending, *(table.lines for table in tables)]
            return [{k: v.raw for k, v in i.items()} for i in indexes], [[x.raw for x in xs] for xs in lists]

        assert view(self.window) == view(Project(self.repo.root))


@pytest.mark.parametrize("examples", [8, 25])
@pytest.mark.by_default("8")
def test_the_promise(examples):
    run_state_machine_as_test(Promise, settings=settings(max_examples=examples, stateful_step_count=30))


DECAY = 0.05
LEARNINGS, PROPOSALS = st.sampled_from(["one", "two"]), st.sampled_from(["p", "q"])
TENTHS = st.sampled_from([0.1, 0.4, 0.7, 0.9])
ON_A_LEARNING = st.sampled_from(["confirm", "contradict", "extend", "retire", "restore"])
GIT = st.sampled_from(["commit", "reset", "stash", "pop", "checkout", "merge"])


class Rewritten(RuleBasedStateMachine):
    """Git and the host's own prune and sweep come between a change and its undo."""

    def __init__(self, start, host, reached):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.repo = Repo(Path(shutil.copytree(start.root, Path(self.folder.name).resolve() / "shop")))
        self.project, self.host, self.reached = Project(self.repo.root), host, reached
        self.had, self.decays, self.readings = defaultdict(set), 0, []
        self.had_two_outcomes = set()
        self.branches = itertools.cycle(["side", "main"])

    def teardown(self):
        self.folder.cleanup()

    def records(self):
        tables = Project(self.repo.root).read().tables
        return [(role, line.record) for role in SHARED for line in tables[role].records]

    def has_markers(self):
        return any(b"<<<<<<<" in data for data in self.repo.shared_bytes())

    @invariant()
    def remember_what_each_record_has_had(self):
        self.had_two_outcomes |= with_two_outcomes(records := self.records())
        for _, record in records:
            for key, value in record.items():
                self.had[record["id"], key].add(json.dumps(value))
        self.readings.append([line.record for line in self.project.read().learnings.records])

    @rule(action=ON_A_LEARNING, id_=LEARNINGS)
    def look_after(self, action, id_):
        getattr(self.project.store, action)(id_)

    @rule(id_=LEARNINGS, confidence=TENTHS, reword=st.booleans())
    def edit(self, id_, confidence, reword):
        fields = {"confidence": confidence} | ({"subject": f"{id_} at {confidence}"} if reword else {})
        self.project.store.edit(id_, fields=fields)

    @rule(id_=PROPOSALS, other=LEARNINGS, how=st.integers(0, 4))
    def decide(self, id_, other, how):
        commands = [
            ("accept", id_),
            ("discard", id_),
            ("merge", id_, "--into", other),
            ("accept", id_, "--supersede", other),
            ("edit", id_, "--subject", f"{id_} and {other}"),
        ]
        self.repo.run(*commands[how], code=None)

    @rule(what=GIT)
    def git(self, what):
        git = partial(self.repo.git, check=False)
        self.reached[what] += 1
        if what in ("commit", "checkout", "merge") and not self.has_markers():
            git("add", "--all")
            git("commit", "-m", "work")
        if what == "checkout":
            git("checkout", next(self.branches))
        elif what != "commit":
            others = {"reset": ("reset", "--hard"), "pop": ("stash", "pop"), "merge": ("merge", "theirs")}
            git(*others.get(what, (what,)))
        if self.has_markers():
            self.reached["conflict"] += 1
            self.remember_what_each_record_has_had()
            self.project.repairs.repair()

    @precondition(lambda self: not self.has_markers())
    @rule(what=st.sampled_from(["sweep", "prune", "decay"]), age=st.integers(1, 3))
    def the_host_rewrites(self, what, age):
        files = {"filePath": self.repo.learnings.path, "archivePath": self.repo.archive.path, "dryRun": False}
        self.reached[what] += 1
        if what == "sweep":
            self.host("sweepExpiredLearnings", files | {"now": (time.time() + 40 * age * DAY) * 1000})
            return
        entries = self.readings[-age:][0]
        if what == "decay":
            self.decays += 1
            entries = [one | {"confidence": max(0, one["confidence"] - DECAY)} for one in entries]
        self.host("pruneLearnings", files | {"entries": entries})

    @rule(id_=st.sampled_from([None, None, None, "one", "p"]), times=st.integers(1, 2))
    def undo(self, id_, times):
        for _ in range(times):
            self.undo_once(id_)
            self.remember_what_each_record_has_had()

    def undo_once(self, id_):
        before, had_markers = self.records(), self.has_markers()
        latest, untouched = self.project.changes.latest_changes(), self.repo.all_bytes()
        foreseen = self.project.undo(id_, dry_run=True)
        assert self.repo.all_bytes() == untouched
        result = self.project.undo(id_)
        assert result.done == foreseen.done
        self.reached["undone" if result.done else result.skipped[0].code] += 1
        if latest and not id_:
            assert not {one.key for one in latest} & {
                one.key for one in self.project.changes.latest_changes()
            }
        if self.has_markers() and not had_markers:
            assert self.repo.git("ls-files", "--unmerged").stdout
        after = self.records()
        for _, record in after:
            for key, value in record.items():
                assert self.has_had(record["id"], key, value), (record["id"], key, value, result)
        if result.done != ["repair"] and not any("restore of" in said for said in result.messages):
            assert {record["id"] for _, record in before} <= {record["id"] for _, record in after}
            assert with_two_outcomes(after) <= self.had_two_outcomes, result

    def has_had(self, id_, key, value):
        if key != "confidence":
            return json.dumps(value) in self.had[id_, key]
        decayed = (float(had) - DECAY * k for had in self.had[id_, key] for k in range(self.decays + 1))
        return any(max(0, confidence) == pytest.approx(value) for confidence in decayed)


def with_two_outcomes(records):
    places = Counter(id_ for _, id_ in {(role, record["id"]) for role, record in records if role != "queue"})
    return {id_ for id_, count in places.items() if count > 1}


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "ignored", ["*.log", "*.log\nproposals.jsonl\n*-archive.jsonl"], ids=["all", "store"]
)
def test_undo_leaves_no_value_that_a_record_never_had(repo, host, ignored):
    (repo.root / ".gitignore").write_text(f"*.bak-*\n{ignored}\n")
    repo.queue.write(proposal("p"), proposal("q"))
    repo.archive.write()
    repo.git("init", "--initial-branch=main")
    for branch, confidence in (("main", 0.5), ("theirs", 0.35)):
        repo.git("checkout", "-B", branch)
        repo.learnings.write(learning("one", confidence=confidence), learning("two", confidence=0.45))
        repo.git("add", "--all")
        repo.git("commit", "-m", branch)
    repo.git("checkout", "main")
    repo.git("branch", "side")
    reached = Counter()
    with host.serving("learnings/expiry-sweep") as call:
        examples = int(os.environ.get("UNDO_EXAMPLES", "12"))
        # Shrinking a failure would take minutes of git.
        runs = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])
        run_state_machine_as_test(lambda: Rewritten(repo, call, reached), settings=runs)
    assert reached.keys() >= {"undone", "gone", "reset", "stash", "checkout", "conflict", "prune", "sweep"}
