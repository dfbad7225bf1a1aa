"""Measures this checkout against the limits in limits.py, and exits 1 if it misses one."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import commands, hooks, programs, report, screen
from benchmarks.report import Results
from benchmarks.timing import ONE_CORE, on_cores

# Each group's functions, with how many rounds each needs for a steady median.
GROUPS = {
    "start": {screen.first_frames: 5},
    "keys": {screen.keys_at_the_usual_size: 1},
    "background": {screen.keys_at_ten_times: 1},
    "journal": {screen.long_history: 1},
    "commands": {commands.at_the_usual_size: 2, commands.at_ten_times: 1},
    "bulk": {commands.lock: 1},
    "hook": {hooks.each_event: 2, hooks.cold_together: 1},
}


def measure(versions, groups, runs):
    """Returns the results of each program. They take turns, round by round."""
    results = {program: Results() for program in versions}
    turns = list(versions)
    with tempfile.TemporaryDirectory() as scratch, on_cores(ONE_CORE):
        os.environ.update(
            TERM="xterm-256color", HOME=scratch, XDG_CONFIG_HOME=scratch, XDG_STATE_HOME=scratch
        )
        for name in groups * runs:
            print(f"Measuring {name}", file=sys.stderr)
            for one_round, rounds in GROUPS[name].items():
                for _ in range(rounds):
                    for program in turns:
                        for sample in filter(None, one_round(program, Path(scratch))):
                            results[program].add(sample)
                    turns.reverse()  # so that neither always goes first
    return [results[program] for program in versions]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=GROUPS, action="append", help="measure this group alone")
    parser.add_argument("--runs", type=int, default=1, metavar="N", help="measure everything N times")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--against", metavar="REF", help="compare with this git commit, not with the limits")
    instead.add_argument(
        "--calibrate", action="store_true", help="print the rows of limits.py with fresh limits"
    )
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def main():
    """Returns what is wrong, or None."""
    arguments = parse_arguments()
    groups = arguments.only or list(GROUPS)
    if arguments.against:
        other = programs.install_commit(arguments.against)
        ours, theirs = measure([programs.install_checkout(), other], groups, arguments.runs)
        slower = report.print_comparison(ours, theirs, arguments.against)
        if slower:
            return f"Slower than {arguments.against}: {'; '.join(slower)}"
        return None
    (ours,) = measure([programs.install_checkout()], groups, arguments.runs)
    missed = report.print_limits(ours, groups)
    if arguments.calibrate:
        report.print_calibrated(ours)
    elif missed:
        return f"Missed: {'; '.join(missed)}"
    return None


if __name__ == "__main__":
    sys.exit(main())
