"""Run every measure, and print the medians against their targets. Exits 1 if one is missed."""

import argparse
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks import journal, measures, programs

GROUPS = {
    "start": measures.starting,
    "keys": measures.pressing,
    "background": measures.beside_background_work,
    "commands": measures.commanding,
    "hook": measures.hooking,
    "bulk": measures.deciding_in_bulk,
    "journal": journal.measuring,
}
# The measure, and at most how many times its baseline it may take.
RATIOS = (
    ("first frame, usual", "floor", 1.25),
    ("first frame, ten times", "floor", 1.4),
    ("accept, usual", "DataTable, usual", 1.2),
    ("cursor move, ten times", "cursor move, usual", 2),
    ("Compare, ten times", "Compare, usual", 2),
    ("slowest key, ten times", "cursor move at rest, ten times", 5),
    ("accept ID, usual", "status, usual", 4),
    ("audit, usual", "status, usual", 7),
    ("list --details, usual", "status, usual", 10),
    *((f"{name}, ten times", f"{name}, usual", 11) for name in ("accept ID", "audit", "list --details")),
    ("status, usual", "floor", 0.8),
    ("hook, usual", "python -c pass", 3),
)
LIMITS = (
    ("hook, first after a change", 1000, "ms"),
    ("History, 10,000 commits", 1000, "ms"),
    ("lock, ten times", 100, "ms"),
    ("idle, usual", 2, "% of a core"),
    ("peak memory, ten times", 300, "MB"),
)


def sample(groups, runs):
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(TERM="xterm-256color", XDG_CONFIG_HOME=scratch, XDG_STATE_HOME=scratch)
        for name in groups:
            for run in range(runs):
                print(f"{name}: run {run + 1} of {runs}", file=sys.stderr)
                for measure, value in GROUPS[name](Path(scratch)):
                    samples[measure].append(value)
    return {measure: statistics.median(values) for measure, values in samples.items()}


def rows(medians):
    for name, baseline, most in RATIOS:
        if name in medians and baseline in medians:
            ratio, against = medians[name] / medians[baseline], f"{baseline}: {medians[baseline]:.0f} ms"
            yield [name, f"{medians[name]:.0f} ms", against, f"{ratio:.2f}×", f"{most}×"], ratio <= most
    for name, most, unit in LIMITS:
        if (median := medians.get(name)) is not None:
            yield [name, f"{round(median, 1):g} {unit}", "", "", f"{most} {unit}"], median <= most


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=GROUPS, action="append")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    programs.install()
    table = list(rows(sample(arguments.only or GROUPS, arguments.runs)))
    print("| Measure | Median | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for cells, met in table:
        print(f"| {' | '.join(cells)} | {'yes' if met else 'NO'} |")
    missed = [cells[0] for cells, met in table if not met]
    return f"Missed: {'; '.join(missed)}" if missed else 0


sys.exit(main())
