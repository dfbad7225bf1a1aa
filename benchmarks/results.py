"""One program's samples, and the ratios that they give."""

import math
import statistics
from collections import defaultdict
from typing import NamedTuple

from benchmarks.limits import BARE_MEMORY, LIMITED_ROWS, SAMPLED_ALONGSIDE


class Sample(NamedTuple):
    """Holds one figure of a measure, and its baseline's figure at the same moment."""

    measure: str
    value: float
    baseline: float

    @property
    def ratio(self):
        return self.value / self.baseline

    @property
    def has_failed(self):
        return self.value == math.inf


def failure(measure):
    """Returns the sample for work that the program failed to do, however quickly it gave up."""
    return Sample(measure, math.inf, 1)


class Results:
    """Answers for each row of the table, from the samples of one program."""

    def __init__(self, samples=()):
        self._samples = defaultdict(list)
        for sample in samples:
            self._samples[sample.measure].append(sample)

    def has(self, row):
        """Returns whether the row's measure and its baseline were both run."""
        has_baseline = row.baseline in SAMPLED_ALONGSIDE or row.baseline in self._samples
        return has_baseline and row.measure in self._samples

    def limited_rows(self):
        """Returns the rows that were run and have a limit."""
        return [row for row in LIMITED_ROWS if self.has(row)]

    def has_failed(self, row):
        """Returns whether the program failed to do the row's work, even once."""
        return any(sample.has_failed for sample in self._samples[row.measure])

    def shown(self, row):
        """Returns the median of the row's measure, with its unit."""
        if self.has_failed(row):
            return "no answer"
        median = statistics.median(sample.value for sample in self._samples[row.measure])
        if row.baseline == BARE_MEMORY:
            return f"{median:,.0f} MB"
        return f"{median:,.0f} ms"

    def ratio(self, row):
        """Returns the row's ratio, which is infinite if the program failed."""
        if self.has_failed(row):
            return math.inf
        if row.baseline in SAMPLED_ALONGSIDE:
            return self._median_ratio(row.measure)
        return self._median_ratio(row.measure) / self._median_ratio(row.baseline)

    def _median_ratio(self, measure):
        return statistics.median(sample.ratio for sample in self._samples[measure])
