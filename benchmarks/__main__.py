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
    "audit": measures.auditing,
    "bulk": measures.deciding_in_bulk,
    "journal": journal.measuring,
}
# The measure, and at most how many times its baseline it may take.
RATIOS = (
    ("first frame, usual", "floor", 1.5),
    ("first frame, usual", "Toolong", 1),
    ("first frame, ten times", "floor", 1.6),
    ("first frame, huge", "floor", 2),
    ("accept, usual", "DataTable, usual", 1.5),
    ("accept, huge", "DataTable, huge", 1),
    ("cursor move, huge", "cursor move, usual", 2),
    ("threshold change, huge", "threshold change, usual", 2),
    ("Compare, ten times", "Compare, usual", 2),
    ("slowest key, ten times", "cursor move at rest, ten times", 5),
    ("audit, 600", "status, 600 learnings", 15),
    ("audit, 6,000", "audit, 600", 12),
    ("list --details, 600", "status, 600 learnings", 18),
    ("list --details, 6,000", "list --details, 600", 18),
    ("status", "floor", 0.8),
    ("list", "floor", 0.8),
    ("accept --all, huge", "accept --all, 1,000", 12),
    ("show, 50,000 commits", "show, 50 commits", 2.5),
    ("History, 100,000 commits", "History, 100 commits", 3),
    ("take-back, 100,000 commits", "take-back, 100 commits", 3),
)
LIMITS = (
    ("lock, ten times", 100, "ms"),
    ("lock, huge", 500, "ms"),
    ("at rest, huge", 30, "s"),
    ("idle, usual", 2, "% of a core"),
    ("idle, huge", 2, "% of a core"),
    ("peak memory, huge", 300, "MB"),
    ("idle, 100,000 commits", 2, "% of a core"),
    ("peak memory, 100,000 commits", 300, "MB"),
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
        if name in medians:
            ratio, against = medians[name] / medians[baseline], f"{baseline}: {medians[baseline]:.0f} ms"
            yield [name, f"{medians[name]:.0f} ms", against, f"{ratio:.2f}×", f"{most}×"], ratio <= most
    for name, most, unit in LIMITS:
        if name in medians:
            yield [name, f"{medians[name]:.3g} {unit}", "", "", f"{most} {unit}"], medians[name] <= most


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=GROUPS, action="append")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    programs.install()
    table = list(rows(sample(arguments.only or GROUPS, arguments.runs)))
    print("| Measure | Median | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for cells, met in table:
        print(f"| {' | '.join(cells)} | {'yes' if met else 'NO'} |")
    return int(not all(met for _, met in table))


sys.exit(main())
