"""Each function takes one sample of some measures, ours and the baselines' in turn."""

import json
import os
import statistics
import subprocess
import threading
import time

from benchmarks.programs import DATA_TABLE, FLOOR, PROGRAM
from benchmarks.projects import SIZES, fresh_project, insight_mark, subject_mark
from benchmarks.stopwatch import Stopwatch
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.store import Project
from proposals_tui.store.disk.paths import LOCK

_KEYS = 7
_STARTS = 5
_BETWEEN_KEYS = 0.3


def _first_frame(command, word):
    with Stopwatch(command) as program:
        return program.until(word)


def _whole_process(*arguments, program=PROGRAM, event=None):
    start = time.perf_counter()
    done = subprocess.run([program, *arguments], input=event, check=True, capture_output=True)
    assert done.stdout or not event, "the hook delivered nothing"
    return (time.perf_counter() - start) * 1000


def starting(scratch):
    for size, counts in SIZES.items():
        root = fresh_project(scratch, *counts)
        for _ in range(_STARTS):
            yield "floor", _first_frame(FLOOR, "floorword")
            yield f"first frame, {size}", _first_frame([PROGRAM, "--root", root], insight_mark(0))


def _median_press(program, key, word_after):
    times = []
    for nth in range(1, _KEYS + 1):
        program.rest(_BETWEEN_KEYS)
        times.append(program.press(key, word_after(nth)))
    return statistics.median(times)


def pressing(scratch):
    """The keys begin right after the first frame, while the index is still being built."""
    for size in SIZES:
        root = fresh_project(scratch, *SIZES[size])
        with Stopwatch([*DATA_TABLE, root / FILE_NAMES[Role.QUEUE]]) as table:
            table.until(subject_mark(0))
            table.rest(2)
            yield f"DataTable, {size}", _median_press(table, "a", subject_mark)
        with Stopwatch([PROGRAM, "--root", root]) as ours:
            ours.until(insight_mark(0))
            yield f"cursor move, {size}", _median_press(ours, "j", insight_mark)
            yield f"accept, {size}", _median_press(ours, "a", lambda nth: insight_mark(_KEYS + nth))
            ours.until_at_rest()
            yield f"idle, {size}", ours.busy_share(5) * 100
            yield f"peak memory, {size}", ours.peak_megabytes()


def beside_background_work(scratch):
    for size in ("usual", "ten times"):
        with Stopwatch([PROGRAM, "--root", fresh_project(scratch, *SIZES[size])]) as ours:
            ours.until(insight_mark(0))
            yield f"Compare, {size}", ours.press("c", "Esc")
    with Stopwatch([PROGRAM, "--root", fresh_project(scratch, *SIZES["ten times"])]) as ours:
        ours.until(insight_mark(0))
        times = []
        while not times or ours.busy_share(_BETWEEN_KEYS) > 0.3 or len(times) < _KEYS:
            times.append(ours.press("j", insight_mark(len(times) + 1)))
        yield "slowest key, ten times", max(times)
        ours.until_at_rest()
        at_rest = _median_press(ours, "k", lambda nth: insight_mark(len(times) - nth))
        yield "cursor move at rest, ten times", at_rest


def commanding(scratch):
    for size, counts in SIZES.items():
        root = fresh_project(scratch, *counts)
        yield f"status, {size}", _whole_process("status", "--root", root)
        yield f"audit, {size}", _whole_process("audit", "--root", root)
        yield f"list --details, {size}", _whole_process("list", "--details", "--json", "--root", root)
        first = Project(root).read().pending[0].id
        yield f"accept ID, {size}", _whole_process("accept", first, "--root", root)


def hooking(scratch):
    """Each call is of a new session, so it delivers, and records that."""
    root = fresh_project(scratch, *SIZES["usual"])
    path = next(line.paths[0] for line in Project(root).read().learnings.records if line.paths)
    event = {"hook_event_name": "PostToolUse", "cwd": str(root), "tool_input": {"file_path": path}}
    for nth in range(_KEYS + 1):
        yield "python -c pass", _whole_process("-c", "pass", program=FLOOR[0])
        given = json.dumps(event | {"session_id": str(nth)}).encode()
        yield (
            "hook, usual" if nth else "hook, first after a change",
            _whole_process("hook", "claude", event=given),
        )


def _longest_hold(root, *arguments):
    """How long the lock file stayed in place, as an agent would see it."""
    holds, running = [0.0], True

    def watch():
        free_at = time.perf_counter()
        while running:
            if os.path.exists(root / LOCK):
                holds.append(time.perf_counter() - free_at)
            else:
                free_at = time.perf_counter()
            time.sleep(0.001)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        _whole_process(*arguments, "--root", root)
        return max(holds) * 1000
    finally:
        running = False
        watcher.join()


def deciding_in_bulk(scratch):
    root = fresh_project(scratch, *SIZES["ten times"])
    yield "lock, ten times", max(_longest_hold(root, "accept", "--all"), _longest_hold(root, "undo"))
