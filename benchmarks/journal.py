"""What a long journal costs: opening the History page."""

import os
import random
import shutil
import uuid
from functools import cache

from benchmarks.programs import PROGRAM
from benchmarks.projects import SIZES, fresh_project, insight_mark, subject_mark
from benchmarks.stopwatch import Stopwatch
from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store import Project
from proposals_tui.store.disk.paths import JOURNAL

_PLACEHOLDER = b"numberofthecommit"


@cache
def _journal(scratch, commits):
    """Real commits, repeated for other records: one accept in three, all since dropped by the host."""
    project = Project(fresh_project(scratch, 3, 0))
    ids = [proposal.id for proposal in project.pending()]
    project.accept(ids[0], session="an-earlier-run")
    for id_ in ids[1:]:
        project.discard(id_)
    lines = (project.root / JOURNAL).read_bytes().splitlines(keepends=True)
    patterns = []
    for nth, id_ in enumerate(ids):
        commit = b"".join(lines[2 * nth : 2 * nth + 2])
        commit = commit.replace(subject_mark(nth).encode(), b"past" + _PLACEHOLDER + b"x")
        patterns.append((commit, id_.encode(), object_in(lines[2 * nth].decode())["id"].encode()))
    rng, path = random.Random(2), scratch / f"journal-{commits}"
    with path.open("wb") as file:
        for number in reversed(range(commits)):
            commit, record_id, commit_id = patterns[number % len(patterns)]
            commit = commit.replace(record_id, str(uuid.UUID(int=rng.getrandbits(128), version=4)).encode())
            file.write(commit.replace(commit_id, b"%016x" % number).replace(_PLACEHOLDER, b"%d" % number))
    return path


def _project(scratch, commits):
    journal = _journal(scratch, commits)
    root = fresh_project(scratch, *SIZES["usual"])
    (root / JOURNAL).parent.mkdir()
    with journal.open("rb") as source, (root / JOURNAL).open("wb") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy.fileno())  # or the first commit would wait for all of it
    (root / ".claude").mkdir()
    (root / ".claude/STATE.md").write_text("---\nstatus: active\nsession: this-run\ncurrent-wave: 0\n---\n")
    return root


def measuring(scratch):
    with Stopwatch([PROGRAM, "--root", _project(scratch, 10_000)]) as ours:
        ours.until(insight_mark(0))
        yield "History, 10,000 commits", ours.press("3", "past2x")  # the newest
