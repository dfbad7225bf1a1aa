"""The commands' measures. Each function is one round, and yields its samples."""

import subprocess
import time

from benchmarks.projects import connected_project, first_proposal, host_project
from benchmarks.timing import StockWork, against_stock_work, queued_milliseconds
from proposals_tui.model.files.layout import LOCK


def at_the_usual_size(program, scratch):
    return _commands(program, connected_project(program, scratch, "usual"), "usual")


def at_ten_times(program, scratch):
    return _commands(program, connected_project(program, scratch, "ten times"), "ten times")


def with_the_host(program, scratch):
    return _commands(program, host_project(scratch), "host")


def _commands(program, root, case):
    commands = {
        "status": ["status"],
        "audit": ["audit"],
        "list --details": ["list", "--details", "--json"],
        "show ID": ["show", first_proposal(root)],
        "accept ID": ["accept", first_proposal(root)],
    }
    for name, arguments in commands.items():
        yield against_stock_work(f"{name}, {case}", program.command(*arguments, "--root", root))


def _lock_holds(command, lock, stock_work):
    """Runs the command, and yields for how many milliseconds the lock file stayed in place each time."""
    taken_at = None
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            now = time.perf_counter() * 1000 - queued_milliseconds(process.pid)
            if lock.exists():
                taken_at = taken_at or now
                stock_work.step()
            elif taken_at:
                yield now - taken_at
                taken_at = None
            time.sleep(0.002)


def lock(program, scratch):
    root = connected_project(program, scratch, "ten times")
    stock_work = StockWork()
    holds = []
    for arguments in (["accept", "--all"], ["undo"]):
        holds += _lock_holds(program.command(*arguments, "--root", root), root / LOCK, stock_work)
    yield stock_work.sample("lock, ten times", max(holds))
