"""What a long journal costs: `show`, the History page, and a screen at rest."""

import os
import random
import shutil
import subprocess
import time
import uuid
from functools import cache

from benchmarks.programs import PROGRAM
from benchmarks.projects import SIZES, fresh_project, insight_mark, subject_mark
from benchmarks.stopwatch import Stopwatch
from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store import Project
from proposals_tui.store.disk.paths import JOURNAL

_IDLE_SECONDS = 35  # the screen looks for problems again every 30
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


def _show(root):
    command = [PROGRAM, "show", Project(root).pending()[0].id, "--root", root]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return (time.perf_counter() - start) * 1000


def measuring(scratch):
    for commits in (50, 50_000):
        yield f"show, {commits:,} commits", _show(_project(scratch, commits))
    for commits in (100, 100_000):
        with Stopwatch([PROGRAM, "--root", _project(scratch, commits)]) as ours:
            ours.until(insight_mark(0))
            ours.until_at_rest()
            if commits > 100:
                yield f"idle, {commits:,} commits", ours.busy_share(_IDLE_SECONDS) * 100
            yield f"History, {commits:,} commits", ours.press("3", "past0x")
            ours.rest(0.3)
            early = ours.press("b", "Undid accept")
            while ours.busy_share(1) > 0.1:
                pass
            # The slower of two: one while older changes are still being read, and one after.
            yield f"take-back, {commits:,} commits", max(early, ours.press("b", "Undid discard"))
            yield f"peak memory, {commits:,} commits", ours.peak_megabytes()
