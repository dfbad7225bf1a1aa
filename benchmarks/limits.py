"""The benchmark's rows. Each is the ratio of a measure to a baseline from the same run.

A limit decides the exit status. It is `HEADROOM` times the ratio that `--calibrate` measured, so that noise
passes and a slowdown of a half fails. An aim is what we would like, and decides nothing.
"""

import json
from pathlib import Path
from typing import NamedTuple

HEADROOM = 1.22  # the square root of 1.5, so as far from no slowdown as from a slowdown of a half
LIMITS_FILE = Path(__file__).with_name("limits.json")

# The baselines that come with each sample. Any other baseline is itself a measure.
STOCK_WORK = "stock work"
PYTHON = "python -c pass"
BARE_MEMORY = "memory of the bare app"
TIMEOUT = "the hook's timeout"
SAMPLED_ALONGSIDE = (STOCK_WORK, PYTHON, BARE_MEMORY, TIMEOUT)


class Row(NamedTuple):
    measure: str
    baseline: str
    aim: float | None = None
    is_promised: bool = False  # then no limit may lie above the aim


LIMITED_ROWS = (
    Row("first frame, usual", "bare app", aim=1.25),
    Row("first frame, ten times", "bare app", aim=1.4),
    Row("first frame, host", "bare app", aim=1.3),
    Row("cursor move, usual", STOCK_WORK),
    Row("cursor move, ten times", STOCK_WORK),
    Row("cursor move, host", STOCK_WORK),
    Row("busy cursor move, ten times", STOCK_WORK),
    Row("accept, usual", STOCK_WORK),
    Row("accept, ten times", STOCK_WORK),
    Row("accept, host", STOCK_WORK),
    Row("Compare, usual", STOCK_WORK),
    Row("Compare, ten times", STOCK_WORK),
    Row("Compare, host", STOCK_WORK),
    Row("History, 10,000 commits", STOCK_WORK),
    Row("idle, usual", STOCK_WORK),
    Row("peak memory, usual", BARE_MEMORY),
    Row("peak memory, ten times", BARE_MEMORY),
    Row("peak memory, host", BARE_MEMORY),
    Row("status, usual", STOCK_WORK),
    Row("status, ten times", STOCK_WORK),
    Row("status, host", STOCK_WORK),
    Row("show ID, usual", STOCK_WORK),
    Row("show ID, ten times", STOCK_WORK),
    Row("show ID, host", STOCK_WORK),
    Row("accept ID, usual", STOCK_WORK),
    Row("accept ID, ten times", STOCK_WORK),
    Row("accept ID, host", STOCK_WORK),
    Row("list --details, usual", STOCK_WORK),
    Row("list --details, ten times", STOCK_WORK),
    Row("list --details, host", STOCK_WORK),
    Row("audit, usual", STOCK_WORK),
    Row("audit, ten times", STOCK_WORK),
    Row("audit, host", STOCK_WORK),
    Row("lock, ten times", STOCK_WORK),
    Row("hook, start", PYTHON, aim=2.5),
    Row("hook, subagent", PYTHON, aim=2.5),
    Row("hook, file", PYTHON, aim=2.5),
    Row("hook, command", PYTHON, aim=2.5),
    Row("hook, failed command", PYTHON, aim=2.5),
    Row("hook, prompt", PYTHON, aim=2.5),
    Row("hook, prompt without a cue", PYTHON, aim=2.5),
    Row("hook, compaction", PYTHON, aim=2.5),
    Row("hook, unguarded command", PYTHON, aim=2, is_promised=True),
    Row("hook, unguarded edit", PYTHON, aim=2, is_promised=True),
    Row("hook, stop", PYTHON, aim=4),
    Row("hook, both stores, start", PYTHON, aim=2.5),
    Row("hook, both stores, prompt", PYTHON, aim=2.5),
    Row("hook, both stores, file", PYTHON, aim=2.5),
    Row("hook, both stores, unguarded command", PYTHON, aim=2, is_promised=True),
    Row("hook, both stores, unguarded edit", PYTHON, aim=2, is_promised=True),
    Row("hook, both stores, stop", PYTHON, aim=4),
    Row("hook, file after a decision", PYTHON, aim=5),
    Row("hook, start after a decision", PYTHON, aim=5),
    Row("hook, file after a pull", PYTHON, aim=5),
    Row("hook, start after a pull", PYTHON, aim=5),
    Row("20 cold hooks, ten times", TIMEOUT),
    Row("CPU time of the 20 cold hooks", STOCK_WORK),
)
# These compare one measure with another. The rows above would show a slowdown of either.
ROWS_WITH_ONLY_AN_AIM = (
    Row("accept, usual", "stock table", aim=1.2),
    Row("cursor move, ten times", "cursor move, usual", aim=2),
    Row("Compare, ten times", "Compare, usual", aim=2),
    Row("slowest key, ten times", "cursor move, ten times", aim=5),
    Row("status, usual", "bare app", aim=0.8),
    Row("accept ID, usual", "status, usual", aim=4),
    Row("list --details, usual", "status, usual", aim=10),
    Row("audit, usual", "status, usual", aim=7),
    Row("accept ID, ten times", "accept ID, usual", aim=11),
    Row("list --details, ten times", "list --details, usual", aim=11),
    Row("audit, ten times", "audit, usual", aim=11),
)


def limit_for(row, ratio):
    """Returns the limit for a row that was measured at this ratio."""
    if row.baseline == TIMEOUT:  # the agents set this one
        return 1
    limit = float(f"{ratio * HEADROOM:.3g}")
    return min(limit, row.aim) if row.is_promised else limit


def read_limits():
    """Returns the limit of each measure."""
    return json.loads(LIMITS_FILE.read_text())


def write_limits(limits):
    LIMITS_FILE.write_text(json.dumps(limits, indent=2) + "\n")
