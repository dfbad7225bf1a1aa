"""The one table of limits and aims. Each is a ratio of a measure to a baseline from the same run.

A limit decides the exit status. It is `HEADROOM` times the ratio that was measured, so that noise passes
and a slowdown of a half fails. `python -m benchmarks --calibrate` prints the rows with fresh limits.
An aim is what we would like, and decides nothing.
"""

from typing import NamedTuple

HEADROOM = 1.22  # halfway to 1.5, as ratios go

# The baselines that come with each sample. Any other baseline is itself a measure.
STOCK_WORK = "stock work"
PYTHON = "python -c pass"
BARE_MEMORY = "memory of the bare app"
TIMEOUT = "the hook's timeout"
SAMPLED_ALONGSIDE = (STOCK_WORK, PYTHON, BARE_MEMORY, TIMEOUT)


class Row(NamedTuple):
    measure: str
    baseline: str
    limit: float | None = None
    aim: float | None = None


ROWS = (
    Row("first frame, usual", "bare app", limit=1.6, aim=1.25),
    Row("first frame, ten times", "bare app", limit=1.8, aim=1.4),
    Row("cursor move, usual", STOCK_WORK, limit=0.1),
    Row("cursor move, ten times", STOCK_WORK, limit=0.11),
    Row("busy cursor move, ten times", STOCK_WORK, limit=0.066),
    Row("accept, usual", STOCK_WORK, limit=0.23),
    Row("accept, ten times", STOCK_WORK, limit=0.39),
    Row("Compare, usual", STOCK_WORK, limit=0.37),
    Row("Compare, ten times", STOCK_WORK, limit=0.29),
    Row("History, 10,000 commits", STOCK_WORK, limit=1.8),
    Row("idle, usual", STOCK_WORK, limit=0.057),
    Row("peak memory, usual", BARE_MEMORY, limit=2.9),
    Row("peak memory, ten times", BARE_MEMORY, limit=9.7),
    Row("status, usual", STOCK_WORK, limit=1.0),
    Row("status, ten times", STOCK_WORK, limit=2.1),
    Row("accept ID, usual", STOCK_WORK, limit=3.4),
    Row("accept ID, ten times", STOCK_WORK, limit=13),
    Row("list --details, usual", STOCK_WORK, limit=5),
    Row("list --details, ten times", STOCK_WORK, limit=27),
    Row("audit, usual", STOCK_WORK, limit=12),
    Row("audit, ten times", STOCK_WORK, limit=112),
    Row("lock, ten times", STOCK_WORK, limit=0.71),
    Row("hook, start", PYTHON, limit=3, aim=2.5),
    Row("hook, subagent", PYTHON, limit=3, aim=2.5),
    Row("hook, file", PYTHON, limit=3, aim=2.5),
    Row("hook, command", PYTHON, limit=3, aim=2.5),
    Row("hook, failed command", PYTHON, limit=3, aim=2.5),
    Row("hook, prompt", PYTHON, limit=3, aim=2.5),
    Row("hook, prompt without a cue", PYTHON, limit=3, aim=2.5),
    Row("hook, compaction", PYTHON, limit=3, aim=2.5),
    Row("hook, file after a decision", PYTHON, limit=6, aim=5),
    Row("hook, start after a decision", PYTHON, limit=6, aim=5),
    Row("20 cold hooks, ten times", TIMEOUT, limit=1),
    Row("CPU time of the 20 cold hooks", STOCK_WORK, limit=30),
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
