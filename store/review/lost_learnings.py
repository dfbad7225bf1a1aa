"""Learnings that were accepted during the host's current run, and are gone."""

import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from proposals_tui.model.codes import ProblemCode, Severity, State
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.reports.decision_log import latest_decisions
from proposals_tui.model.safety.secrets import masked
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.host.run import read_run


def lost_learnings(root: Path, journal: Journal, snapshot: Snapshot) -> Iterator[Problem]:
    """Yields a problem for each learning accepted in this run that is in neither store nor archive.

    Earlier runs don't count, since the close of a run drops learnings on purpose.
    """
    run = read_run(root)
    if not run.active or snapshot.learnings.fault:
        return
    of_this_run = takewhile(lambda recorded: recorded.at >= (run.started_at or 0), journal.readable())
    for decision in latest_decisions(snapshot, of_this_run):
        learning = decision.written
        in_this_run = run.started_at or learning.record.get("source_session") == run.session
        if decision.state is State.LOST and in_this_run and not learning.has_expired(time.time()):
            message = (
                f"{masked(learning).label} was accepted in this run, and is now in neither the store nor its "
                f"archive. Put it back from History, or with `learnings restore {learning.id}`"
            )
            yield Problem(FILE_NAMES[Role.LEARNINGS], 0, ProblemCode.LOST_LEARNING, message, Severity.WARNING)
