"""Turning results into verdicts and tables."""

import math

from benchmarks.limits import LIMITED_ROWS, ROWS_WITH_ONLY_AN_AIM, TIMEOUT

NOISE = 1.15  # by how much two programs may differ and still count as the same
_SLOWDOWN = 1.5  # which every limit is meant to catch
_HEADINGS = ("Measure", "Median", "Baseline", "Ratio", "Limit", "Aim")


def over_their_limits(results, limits):
    """Returns the measures that miss their limits."""
    return [row.measure for row in results.limited_rows() if results.ratio(row) > limits[row.measure]]


def slower_than(ours, theirs):
    """Returns the measures in which our program is slower than theirs, beyond the noise."""
    return [row.measure for row in ours.limited_rows() if ours.ratio(row) > theirs.ratio(row) * NOISE]


def unsteady(runs, limits):
    """Returns the measures for which one of these runs missed the limit, or would pass it when slowed."""
    measures = []
    for row in runs[0].limited_rows():
        ratios = [run.ratio(row) for run in runs]
        limit = limits[row.measure]
        would_pass_slowed = min(ratios) * _SLOWDOWN <= limit and row.baseline != TIMEOUT
        if max(ratios) > limit or would_pass_slowed:
            measures.append(f"{row.measure} ({', '.join(map(_times, ratios))})")
    return measures


def limits_table(results, limits):
    """Returns each row that was run, with its limit and its aim, as Markdown."""
    table = []
    for row in filter(results.has, LIMITED_ROWS + ROWS_WITH_ONLY_AN_AIM):
        ratio = results.ratio(row)
        limit = None
        if row in LIMITED_ROWS:
            limit = limits[row.measure]
        verdicts = [_judged(ratio, limit), _judged(ratio, row.aim)]
        table.append([row.measure, results.shown(row), row.baseline, _times(ratio), *verdicts])
    return _markdown(_HEADINGS, table)


def comparison_table(ours, theirs, their_name):
    """Returns both programs' figures as Markdown."""
    table = []
    for row in ours.limited_rows():
        change = ours.ratio(row) / theirs.ratio(row)
        table.append([row.measure, theirs.shown(row), ours.shown(row), _times(change), _verdict(change)])
    return _markdown(["Measure", their_name, "This checkout", "Change", "Verdict"], table)


def with_limits_table(page, table):
    """Returns a page of Markdown with this table of limits in place of the one that it has."""
    start = page.index(_line(_HEADINGS))
    end = page.index("\n\n", start)
    return page[:start] + table + page[end:]


def _times(ratio):
    if not 0 < ratio < math.inf:  # one of the programs gave no answer
        return ""
    return f"{ratio:.3g}×"


def _judged(ratio, most):
    if most is None:
        return ""
    if ratio > most:
        return f"{_times(most)}, missed"
    return _times(most)


def _verdict(change):
    if not 0 < change < math.inf:
        return ""
    if change > NOISE:
        return "slower"
    if change < 1 / NOISE:
        return "faster"
    return "the same"


def _line(cells):
    return f"| {' | '.join(cells)} |"


def _markdown(headings, rows):
    return "\n".join(map(_line, [headings, ["---"] * len(headings), *rows]))
