"""The commands `status` and `wait`, which tell a script whether proposals are pending."""

import gc
import math
import signal
import sys
import time

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import (
    mention_place,
    mention_problems,
    print_json,
    print_lines,
    say,
    wave_counts,
)
from proposals_tui.model.records.filters import count_by_wave
from proposals_tui.model.records.text import counted
from proposals_tui.store import Project
from proposals_tui.store.agents.connecting import who_reads_your_own

_POLL_SECONDS = 0.25


@click.command("status")
@click.option("--exit-code", is_flag=True, help="Exit with 1 if any proposal is pending.")
@options.reads
def status_command(exit_code: bool, as_json: bool) -> None:
    """Count the pending proposals and the problems."""
    project = options.open_project()
    snapshot = project.read()
    pending = snapshot.pending
    waves = count_by_wave(pending)
    problems = len(project.repairs.check(snapshot, quick=True))
    elsewhere = project.intake.stranded(snapshot).elsewhere
    if as_json:
        print_json(
            {
                "root": str(project.root),
                "pending": len(pending),
                "problems": problems,
                "oldest_created_at": pending[0].record["created_at"] if pending else None,
                "waves": [{"wave_id": wave, "pending": count} for wave, count in waves.items()],
                "elsewhere": elsewhere,
            }
        )
    else:
        counts = f"{len(pending)} pending"
        if waves:
            counts += f" ({wave_counts(waves)})"
        counts += f", {counted(problems, 'problem')}"
        if elsewhere:
            counts += f", {elsewhere} elsewhere"
        print_lines([counts, f"in {project.root}"])
        if project.is_mine:
            print_lines([who_reads_your_own(project.connected())])
    mention_place(project)
    if any(table.fault for table in snapshot.tables.values()):
        mention_problems(snapshot)
    sys.exit(int(exit_code and bool(pending)))


def _seconds(_ctx: click.Context, _param: click.Parameter, value: float | None) -> float:
    """Returns the timeout that was given, or infinity for none."""
    if value is None:
        return math.inf
    if not value >= 0:  # also refuses nan
        raise click.BadParameter("give a number of seconds, 0 or more.")
    return value


@click.command("wait")
@click.option("--timeout", type=float, callback=_seconds, metavar="SECONDS", help="Then exit with 1.")
@options.root
def wait_command(timeout: float) -> None:
    """Wait until a wave or the run ends with proposals pending."""
    try:
        _wait(options.open_project(), timeout)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)  # click would give 1, which means the timeout


def _wait(project: Project, timeout: float) -> None:
    watch = project.watch_waves()
    deadline = time.monotonic() + timeout
    mention_place(project)
    gc.enable()  # off for start-up, but this may run for days
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(left, _POLL_SECONDS))
        if ending := watch.poll():
            snapshot = project.read()
            if snapshot.pending:
                print_lines([ending.sentence(len(snapshot.pending))])
                return
            if snapshot.queue.fault:
                mention_problems(snapshot)
    say(f"No wave ended with proposals pending within {timeout:g} s.")
    sys.exit(1)
