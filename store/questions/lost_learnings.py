"""Learnings that were accepted during the host's current run, and are gone."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.codes import ProblemCode, Severity, State
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.reports.history import latest_decisions
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host.run import Run, read_run


def lost_learnings(root: Path, journal: Journal, snapshot: Snapshot) -> list[Problem]:
    """Only those of the current run: the close of a run drops learnings on purpose."""
    run = read_run(root)
    if not run.active or snapshot.learnings.fault:
        return []
    given = snapshot, run.session, run.started_at
    lost, now = journal.kept("lost", given, lambda: list(_lost(journal, snapshot, run))), time.time()
    return [problem for expires, problem in lost if expires is None or expires > now]


def _lost(journal: Journal, snapshot: Snapshot, run: Run) -> Iterator[tuple[float | None, Problem]]:
    for decision in latest_decisions(snapshot, _of_this_run(journal, snapshot, run)):
        learning = decision.written
        in_this_run = run.started_at or learning.record.get("source_session") == run.session
        if decision.state is State.LOST and in_this_run:
            message = (
                f"{masked(learning).label} was accepted in this run, and is now in neither the store nor its "
                f"archive. Put it back from History, or with `learnings restore {learning.id}`"
            )
            code, file = ProblemCode.LOST_LEARNING, FILE_NAMES[Role.LEARNINGS]
            yield learning.expires, Problem(file, 0, code, message, Severity.WARNING)


def _of_this_run(journal: Journal, snapshot: Snapshot, run: Run) -> Iterator[Recorded]:
    """Where the run's start is not known, its name is searched for instead."""
    with suppress(StoreError):
        if since := run.started_at:
            yield from takewhile(lambda recorded: recorded.at >= since, journal.recorded())
        else:
            yield from journal.about(journal.ids_near(run.session) - snapshot.index().keys())
