"""The benchmark's verdicts, on samples that are made up. Nothing here is timed."""

import pytest

from benchmarks import report
from benchmarks.limits import LIMITED_ROWS, STOCK_WORK, Row, limit_for, read_limits
from benchmarks.programs import CHECKOUT
from benchmarks.results import Results, Sample, failure

STATUS = Row("status, usual", STOCK_WORK)
LIMITS = {STATUS.measure: limit_for(STATUS, 2)}


def samples(*milliseconds, baseline=100):
    return [Sample(STATUS.measure, each, baseline) for each in milliseconds]


@pytest.mark.parametrize(
    ("given", "passes"),
    [
        pytest.param(samples(230, 230, 230), True, id="noise"),
        pytest.param(samples(200, 900, 200), True, id="one disturbed round"),
        pytest.param(samples(600, 600, 600, baseline=300), True, id="a slower machine"),
        pytest.param(samples(300, 200, 300), False, id="slower by a half"),
        pytest.param([*samples(200, 200), failure(STATUS.measure)], False, id="one answer is missing"),
    ],
)
def test_only_a_slower_or_failing_program_is_found_at_fault(given, passes):
    assert (report.over_their_limits(Results(given), LIMITS) == []) is passes
    assert (report.slower_than(Results(given), Results(samples(205))) == []) is passes


def test_what_an_older_release_cannot_do_is_shown_and_not_compared():
    ours, theirs = Results(samples(200)), Results([failure(STATUS.measure)])
    assert report.slower_than(ours, theirs) == []
    assert "| status, usual | no answer | 200 ms |  |  |" in report.comparison_table(ours, theirs, "old")


def test_every_row_has_a_limit():
    assert set(read_limits()) == {row.measure for row in LIMITED_ROWS}


def test_calibrating_changes_only_the_table_of_the_page():
    page = (CHECKOUT / "benchmarks/README.md").read_text()
    table = report.limits_table(Results(samples(200)), LIMITS)
    before, after = report.with_limits_table(page, table).split(table)
    replaced = page.removeprefix(before).removesuffix(after)
    assert all(line.startswith("| ") for line in replaced.splitlines())
    assert after.startswith("\n\n")
