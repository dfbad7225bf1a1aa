"""No proposal is lost, each is in exactly one place, and lines that nothing named keep their bytes."""

import itertools
import json
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from proposals_tui.model.files.table import SHARED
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


TestPromise = Promise.TestCase
TestPromise.settings = settings(max_examples=40, stateful_step_count=30)
