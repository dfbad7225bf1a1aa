"""The hook's measures, in a project with a connected agent. Each function is one round."""

import json
import resource
import shutil
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.projects import STORE, connected_project, cue_mark, first_proposal
from benchmarks.results import Sample, failure
from benchmarks.timing import ALL_CORES, PAUSE_SECONDS, StockWork, on_cores, run
from proposals_tui.model.files import layout
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk.store_folder import StoreFolder

_REPEATS = 7
_CHANGES = 3
_TOGETHER = 20
_TIMEOUT_SECONDS = 5  # after which an agent kills the hook
_A_LESSON = b"point"  # every insight begins with this


class _Event(NamedTuple):
    name: str
    fields: dict
    brings_a_lesson: bool = True
    agent: str = "claude"


def _tool(name, **arguments):
    return {"tool_name": name, "tool_input": arguments}


def _events(root):
    """Returns an event of each kind, by its measure."""
    learnings = map(Line, (root / STORE).read_bytes().splitlines())
    file = next(line.paths[0] for line in learnings if line.paths)
    prompt = "Please find out why the nightly job fails since we upgraded, and fix it without a new library"
    return {
        "start": _Event("SessionStart", {"source": "startup"}),
        "subagent": _Event("SubagentStart", {"agent_id": "helper"}),
        "file": _Event("PostToolUse", _tool("Read", file_path=file)),
        "command": _Event("PostToolUse", _tool("Bash", command=f"cat {file} | head -40")),
        "prompt": _Event("UserPromptSubmit", {"prompt": f"{prompt}. It is the {cue_mark(2)}."}),
        "failed command": _Event("PostToolUseFailure", _tool("Bash", command=f"make {cue_mark(2)}")),
        "prompt without a cue": _Event("UserPromptSubmit", {"prompt": prompt}, brings_a_lesson=False),
        "compaction": _Event("PreCompress", {"trigger": "manual"}, brings_a_lesson=False, agent="gemini"),
    }


def _payload(root, event):
    """Returns the event for a new session, so that the hook delivers, and records that."""
    common = {"hook_event_name": event.name, "session_id": str(uuid.uuid4()), "cwd": str(root)}
    return json.dumps(common | event.fields).encode()


def _sample(measure, program, root, event, *flags):
    """Runs the hook for one event, right after its baseline, and returns the sample."""
    baseline = run([program.python, "-c", "pass"])
    hook = run(program.command("hook", event.agent, *flags), stdin=_payload(root, event))
    if event.brings_a_lesson and _A_LESSON not in hook.output:
        return failure(measure)
    return Sample(measure, hook.milliseconds, baseline.milliseconds)


def each_event(program, scratch):
    root = connected_project(program, scratch, "usual")
    events = _events(root)
    for kind, event in events.items():
        _sample(kind, program, root, event)  # this fills the cache
    for _ in range(_REPEATS):
        for kind, event in events.items():
            yield _sample(f"hook, {kind}", program, root, event)
    changes = {"a decision": partial(_accept_one, program), "a pull": _append_a_learning}
    for cause, change in [*changes.items()] * _CHANGES:
        change(root)
        yield _sample(f"hook, start after {cause}", program, root, events["start"])
        change(root)
        yield _sample(f"hook, file after {cause}", program, root, events["file"])
        _sample("", program, root, events["start"])  # so that the next start has only one change to see


def _guard_every_learning(root):
    learnings = [json.loads(line) for line in (root / STORE).read_bytes().splitlines()]
    with (root / STORE).open("w") as store:
        for number, learning in enumerate(learnings):
            guards = [f"run git task{number}x", f"write made{number}x.lock", f"write *.ts call{number}x("]
            store.write(json.dumps(learning | {"guards": guards}) + "\n")


def _calls():
    command = "cd src && git {} --short 2>&1 | tail -20"
    edit = _tool("Edit", file_path="src/part1/file1.ts", old_string="value1 = 1", new_string="value1 = 2")
    return {
        "stop": _Event("PreToolUse", _tool("Bash", command=command.format("task2x"))),
        "unguarded command": _Event("PreToolUse", _tool("Bash", command=command.format("status")), False),
        "unguarded edit": _Event("PreToolUse", edit, False),
    }


def before_a_tool(program, scratch):
    """Measures calls in a project where every learning has a guard of each form."""
    root = connected_project(program, scratch, "usual")
    _guard_every_learning(root)
    events = _calls()
    if _sample("", program, root, events["stop"]).has_failed:  # this also fills the cache
        yield from (failure(f"hook, {kind}") for kind in events)
        return
    for _ in range(_REPEATS):
        for kind, event in events.items():
            yield _sample(f"hook, {kind}", program, root, event)


def with_both_stores(program, scratch):
    """Measures the hook of the user's own settings, where their store is a copy of the project's."""
    own = StoreFolder.mine()
    root = connected_project(program, scratch, "usual")
    usual = {kind: event for kind, event in _events(root).items() if kind in ("start", "prompt", "file")}
    learnings = Path(own.watched(layout.LEARNINGS))
    learnings.parent.mkdir(parents=True)
    try:
        for events in (usual, _calls()):
            shutil.copy(root / STORE, learnings)
            for event in events.values():
                _sample("", program, root, event, "--mine")  # this fills the caches
            for kind, event in [*events.items()] * _REPEATS:
                yield _sample(f"hook, both stores, {kind}", program, root, event, "--mine")
            _guard_every_learning(root)
    finally:
        shutil.rmtree(own.path)  # the other measures are of a user who has none


def _accept_one(program, root):
    run(program.command("accept", first_proposal(root), "--root", root))


def _append_a_learning(root):
    """Changes the store from outside the program, as git or the host does."""
    last = json.loads((root / STORE).read_bytes().splitlines()[-1])
    with (root / STORE).open("a") as store:
        store.write(json.dumps(last | {"id": str(uuid.uuid4())}) + "\n")


def _cpu_milliseconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def cold_together(program, scratch):
    """Starts many hooks at once, with no cache, and yields the time until the last has delivered."""
    root = connected_project(program, scratch, "ten times")
    event = _events(root)["file"]
    stock_work = StockWork()
    cpu_before = _cpu_milliseconds_of_children()
    started = time.perf_counter()
    with on_cores(ALL_CORES), ExitStack() as stack:
        outputs = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(_TOGETHER)]
        hooks = [_started(program, _payload(root, event), output) for output in outputs]
        deadline = started + 3 * _TIMEOUT_SECONDS  # so that the table shows by how much a limit is missed
        while any(hook.poll() is None for hook in hooks) and time.perf_counter() < deadline:
            stock_work.step()
            time.sleep(3 * PAUSE_SECONDS)
        elapsed = time.perf_counter() - started
        for hook, output in zip(hooks, outputs, strict=True):
            hook.kill()
            hook.wait()
            output.seek(0)
        all_delivered = all(_A_LESSON in output.read() for output in outputs)
    for sample in (
        Sample("20 cold hooks, ten times", elapsed * 1000, _TIMEOUT_SECONDS * 1000),
        stock_work.sample("CPU time of the 20 cold hooks", _cpu_milliseconds_of_children() - cpu_before),
    ):
        if all_delivered:
            yield sample
        else:
            yield failure(sample.measure)


def _started(program, payload, output):
    hook = subprocess.Popen(program.command("hook", "claude"), stdin=subprocess.PIPE, stdout=output)
    hook.stdin.write(payload)
    hook.stdin.close()
    return hook
