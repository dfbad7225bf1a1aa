"""The screen's measures. Each function is one round, and yields its samples."""

from benchmarks.journal import NEWEST_ENTRY, project_with_a_long_journal
from benchmarks.projects import QUEUE, SIZES, connected_project, host_project, insight_mark, subject_mark
from benchmarks.results import Sample
from benchmarks.stopwatch import Stopwatch

_KEYS = 11
_IDLE_SECONDS = 1


def first_frames(program, scratch):
    with Stopwatch(program.baseline("floor")) as bare:
        yield bare.until("floorword", "bare app")
    for size in SIZES:
        with Stopwatch(program.command("--root", connected_project(program, scratch, size))) as ours:
            yield ours.until(insight_mark(0), f"first frame, {size}")
    with Stopwatch(program.command("--root", host_project(scratch))) as ours:
        yield ours.until(insight_mark(0), "first frame, host")


def long_history(program, scratch):
    with Stopwatch(program.command("--root", project_with_a_long_journal(scratch))) as ours:
        ours.until(insight_mark(0))
        ours.until_at_rest()
        yield ours.press("3", NEWEST_ENTRY, "History, 10,000 commits")


def keys_at_the_usual_size(program, scratch):
    root = connected_project(program, scratch, "usual")
    with Stopwatch(program.baseline("table", root / QUEUE)) as table:
        table.until(subject_mark(0))
        for row in range(1, _KEYS + 1):
            yield table.press("a", subject_mark(row), "stock table")
    with Stopwatch(program.command("--root", root)) as ours:
        ours.until(insight_mark(0))
        yield from _keys_at_rest(program, ours, "usual", cursor=0)


def keys_with_the_host(program, scratch):
    with Stopwatch(program.command("--root", host_project(scratch))) as ours:
        ours.until(insight_mark(0))
        yield from _keys_at_rest(program, ours, "host", cursor=0)


def keys_at_ten_times(program, scratch):
    moves = 4 * _KEYS
    with Stopwatch(program.command("--root", connected_project(program, scratch, "ten times"))) as ours:
        ours.until(insight_mark(0))
        samples = [
            ours.press("j", insight_mark(row), "busy cursor move, ten times") for row in range(1, moves + 1)
        ]
        yield from samples
        slowest = max(samples, key=lambda sample: sample.ratio)
        yield slowest._replace(measure="slowest key, ten times")
        yield from _keys_at_rest(program, ours, "ten times", cursor=moves)


def _keys_at_rest(program, ours, size, cursor):
    ours.until_at_rest()
    if size == "usual":
        for _ in range(3):
            yield ours.idle(_IDLE_SECONDS, "idle, usual")
    for _ in range(_KEYS):
        cursor += 1
        yield ours.press("j", insight_mark(cursor), f"cursor move, {size}")
        yield ours.press("k", insight_mark(cursor - 1), f"cursor move, {size}")
        yield ours.press("j", insight_mark(cursor), f"cursor move, {size}")
        cursor += 1
        yield ours.press("a", insight_mark(cursor), f"accept, {size}")
        yield ours.press("c", "Esc", f"Compare, {size}")
        ours.press("q", insight_mark(cursor))
    with Stopwatch(program.baseline("floor")) as bare:
        bare.until("floorword")
        yield Sample(f"peak memory, {size}", ours.peak_megabytes(), bare.peak_megabytes())
