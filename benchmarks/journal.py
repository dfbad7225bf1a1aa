"""A project with a long journal."""

import random
import uuid
from functools import cache

from benchmarks.projects import fresh_project, subject_mark
from proposals_tui.model.files.layout import JOURNAL
from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store import Project

NEWEST_ENTRY = "past2x"  # a word on the first screen of History
_COMMITS = 10_000
_PLACEHOLDER = b"numberofthecommit"


def _real_commits(scratch):
    """Yields an accept and two discards, each as its lines in the journal, its record's id and its own id."""
    project = Project(fresh_project(scratch, "usual"))
    ids = [proposal.id for proposal in project.pending()[:3]]
    project.accept(ids[0], session="an-earlier-run")
    for id_ in ids[1:]:
        project.discard(id_)
    lines = (project.root / JOURNAL).read_bytes().splitlines(keepends=True)
    for nth, id_ in enumerate(ids):
        commit = b"".join(lines[2 * nth : 2 * nth + 2])
        commit = commit.replace(subject_mark(nth).encode(), b"past" + _PLACEHOLDER + b"x")
        yield commit, id_.encode(), object_in(lines[2 * nth].decode())["id"].encode()


@cache
def _journal(scratch):
    """Returns the real commits, repeated for other records. The host has since dropped those records."""
    patterns = list(_real_commits(scratch))
    rng = random.Random(2)
    commits = []
    for number in reversed(range(_COMMITS)):
        commit, record_id, commit_id = patterns[number % len(patterns)]
        other_id = uuid.UUID(int=rng.getrandbits(128), version=4)
        commit = commit.replace(record_id, str(other_id).encode())
        commit = commit.replace(commit_id, b"%016x" % number)
        commits.append(commit.replace(_PLACEHOLDER, b"%d" % number))
    return b"".join(commits)


def project_with_a_long_journal(scratch):
    journal = _journal(scratch)
    root = fresh_project(scratch, "usual")
    (root / JOURNAL).parent.mkdir()
    (root / JOURNAL).write_bytes(journal)
    (root / ".claude").mkdir()
    (root / ".claude/STATE.md").write_text("---\nstatus: active\nsession: this-run\ncurrent-wave: 0\n---\n")
    return root
