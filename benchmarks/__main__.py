"""Measures this checkout, and exits 1 if it misses one of the limits in limits.json."""

import argparse
import sys
from functools import partial

from benchmarks import programs, report
from benchmarks.bench import GROUPS, Bench, scratch_home
from benchmarks.limits import LIMITS_FILE, limit_for, read_limits, write_limits
from benchmarks.results import Results

_PAGE = programs.CHECKOUT / "benchmarks/README.md"
_RUNS_TO_CALIBRATE = 3


def check(functions):
    """Prints the table of limits, and exits if one is missed."""
    limits = read_limits()
    program = programs.install_checkout()
    with scratch_home() as scratch:
        bench = Bench([program], scratch)
        bench.measure(functions)
        missed = bench.confirmed(partial(report.over_their_limits, limits=limits))
    print(report.limits_table(*bench.results(), limits))
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


def compare(functions, ref):
    """Prints the figures of this checkout and of a commit, and exits if the checkout is slower."""
    both = [programs.install_checkout(), programs.install_commit(ref)]
    with scratch_home() as scratch:
        bench = Bench(both, scratch)
        bench.measure(functions)
        slower = bench.confirmed(report.slower_than)
    print(report.comparison_table(*bench.results(), ref))
    if slower:
        sys.exit(f"Slower than {ref}: {'; '.join(slower)}")


def calibrate(functions, *, is_whole):
    """Sets the limits from several runs. If they cover every group, it also writes the README's table."""
    program = programs.install_checkout()
    runs = []
    samples = []
    with scratch_home() as scratch:
        for _ in range(_RUNS_TO_CALIBRATE):
            bench = Bench([program], scratch)
            bench.measure(functions)
            runs += bench.results()
            samples += bench.samples[program]
    results = Results(samples)
    limits = read_limits()
    failed = []
    for row in results.limited_rows():
        if results.has_failed(row):
            failed.append(row.measure)
        else:
            limits[row.measure] = limit_for(row, results.ratio(row))
    write_limits(limits)
    table = report.limits_table(results, limits)
    print(f"{table}\n\nWrote {LIMITS_FILE}.")
    if is_whole:
        _PAGE.write_text(report.with_limits_table(_PAGE.read_text(), table))
        print(f"Wrote the table in {_PAGE}.")
    for measure in report.unsteady(runs, limits):
        print(f"Unsteady from run to run: {measure}")
    if failed:
        sys.exit(f"These gave no answer, and keep their old limits: {'; '.join(failed)}")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=GROUPS, action="append", help="measure this group alone")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--against", metavar="REF", help="compare with this git commit, not with the limits")
    instead.add_argument("--calibrate", action="store_true", help="write new limits, and the README's table")
    arguments = parser.parse_args()
    functions = {}
    for group in arguments.only or GROUPS:
        functions |= GROUPS[group]
    if arguments.against:
        compare(functions, arguments.against)
    elif arguments.calibrate:
        calibrate(functions, is_whole=not arguments.only)
    else:
        check(functions)


if __name__ == "__main__":
    main()
