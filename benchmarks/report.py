"""Turning samples into tables and verdicts."""

import statistics
from collections import defaultdict

from benchmarks import limits
from benchmarks.limits import BARE_MEMORY, HEADROOM, ROWS, SAMPLED_ALONGSIDE, TIMEOUT

NOISE = 1.15  # by how much two runs of one program can differ


class Results:
    """One program's samples."""

    def __init__(self):
        self._samples = defaultdict(list)

    def add(self, sample):
        self._samples[sample.measure].append(sample)

    def __contains__(self, measure):
        return measure in self._samples

    def shown(self, row):
        """Returns the median of the row's measure, with its unit."""
        median = statistics.median(sample.value for sample in self._samples[row.measure])
        if row.baseline == BARE_MEMORY:
            return f"{median:,.0f} MB"
        return f"{median:,.0f} ms"

    def ratio(self, row):
        """Returns the row's ratio, or None if a measure that it needs has no sample."""
        if row.measure not in self:
            return None
        if row.baseline in SAMPLED_ALONGSIDE:
            return self._median_ratio(row.measure)
        if row.baseline not in self:
            return None
        return self._median_ratio(row.measure) / self._median_ratio(row.baseline)

    def _median_ratio(self, measure):
        return statistics.median(sample.ratio for sample in self._samples[measure])


def _times(ratio):
    if ratio is None:
        return ""
    return f"{ratio:.3g}×"


def _print_table(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")


def _judged(ratio, most):
    if most is None:
        return ""
    if ratio is None or ratio > most:
        return f"{_times(most)}, missed"
    return _times(most)


def print_limits(results, groups):
    """Prints the table, and returns the measures that miss their limit.

    If the hook was run, a measure of it without samples misses: it gave no lesson, or not in time.
    """
    table = []
    missed = []
    for row in ROWS:
        ratio = results.ratio(row)
        was_expected = "hook" in groups and "hook" in row.measure
        if ratio is None and not was_expected:
            continue
        median = "failed"
        if ratio is not None:
            median = results.shown(row)
        verdicts = [_judged(ratio, row.limit), _judged(ratio, row.aim)]
        table.append([row.measure, median, row.baseline, _times(ratio), *verdicts])
        if row.limit is not None and (ratio is None or ratio > row.limit):
            missed.append(row.measure)
    _print_table(["Measure", "Median", "Baseline", "Ratio", "Limit", "Aim"], table)
    return missed


def print_comparison(ours, theirs, ref):
    """Prints both programs' figures, and returns the measures in which ours is slower beyond the noise."""
    table = []
    slower = []
    for row in ROWS:
        if row.limit is None or (row.measure not in ours and row.measure not in theirs):
            continue
        if row.measure not in theirs:
            table.append([row.measure, "no answer", ours.shown(row), "", ""])
        elif row.measure not in ours:
            table.append([row.measure, theirs.shown(row), "no answer", "", "slower"])
            slower.append(row.measure)
        else:
            change = ours.ratio(row) / theirs.ratio(row)
            table.append([row.measure, theirs.shown(row), ours.shown(row), _times(change), _verdict(change)])
            if change > NOISE:
                slower.append(row.measure)
    _print_table(["Measure", ref, "This checkout", "Change", "Verdict"], table)
    return slower


def _verdict(change):
    if change > NOISE:
        return "slower"
    if change < 1 / NOISE:
        return "faster"
    return "the same"


def print_calibrated(results):
    """Prints `ROWS` for limits.py, with limits from these results. The hook's timeout is not ours to set."""
    constants = {value: name for name, value in vars(limits).items() if value in SAMPLED_ALONGSIDE}
    print("ROWS = (")
    for row in ROWS:
        ratio = results.ratio(row)
        limit = row.limit
        if limit is not None and ratio is not None and row.baseline != TIMEOUT:
            limit = ratio * HEADROOM
        arguments = [f'"{row.measure}"', constants.get(row.baseline, f'"{row.baseline}"')]
        if limit is not None:
            arguments.append(f"limit={limit:.3g}")
        if row.aim is not None:
            arguments.append(f"aim={row.aim:g}")
        print(f"    Row({', '.join(arguments)}),")
    print(")")
