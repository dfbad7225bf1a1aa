"""The hook's measures, in a project with a connected agent. Each function is one round."""

import json
import resource
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.projects import STORE, cue_mark, first_proposal, fresh_project
from benchmarks.timing import ALL_CORES, PAUSE_SECONDS, Sample, StockWork, on_cores, run
from proposals_tui.model.records.line import Line

_REPEATS = 7
_DECISIONS = 2
_TOGETHER = 20
_TIMEOUT_SECONDS = 5  # after which an agent kills the hook
_A_LESSON = b"point"  # every insight begins with this


class _Event(NamedTuple):
    name: str
    fields: dict
    brings_a_lesson: bool = True
    agent: str = "claude"


def _events(root):
    """Returns an event of each kind, by its measure. Those that release 1.2 answers come first."""
    learnings = map(Line, (root / STORE).read_bytes().splitlines())
    file = next(line.paths[0] for line in learnings if line.paths)
    prompt = "Please find out why the nightly job fails since we upgraded, and fix it without a new library"
    return {
        "start": _Event("SessionStart", {"source": "startup"}),
        "subagent": _Event("SubagentStart", {"agent_id": "helper"}),
        "file": _Event("PostToolUse", {"tool_input": {"file_path": file}}),
        "command": _Event("PostToolUse", {"tool_input": {"command": f"cat {file} | head -40"}}),
        "prompt": _Event("UserPromptSubmit", {"prompt": f"{prompt}. It is the {cue_mark(2)}."}),
        "failed command": _Event("PostToolUseFailure", {"tool_input": {"command": f"make {cue_mark(2)}"}}),
        "prompt without a cue": _Event("UserPromptSubmit", {"prompt": prompt}, brings_a_lesson=False),
        "compaction": _Event("PreCompress", {"trigger": "manual"}, brings_a_lesson=False, agent="gemini"),
    }


def _connected_project(program, scratch, size):
    root = fresh_project(scratch, size)
    run(program.command("connect", "claude", "--root", root))
    return root


def _payload(root, event):
    """Returns the event for a new session, so that the hook delivers, and records that."""
    common = {"hook_event_name": event.name, "session_id": str(uuid.uuid4()), "cwd": str(root)}
    return json.dumps(common | event.fields).encode()


def _sample(measure, program, root, event):
    """Returns None if the hook fails to deliver, since that could be quick."""
    baseline = run([program.python, "-c", "pass"])
    hook = run(program.command("hook", event.agent), stdin=_payload(root, event))
    if event.brings_a_lesson and _A_LESSON not in hook.output:
        return None
    return Sample(measure, hook.milliseconds, baseline.milliseconds)


def each_event(program, scratch):
    root = _connected_project(program, scratch, "usual")
    events = _events(root)
    answered = {}
    for kind, event in events.items():  # this also fills the cache
        if not _sample(kind, program, root, event):
            break
        answered[kind] = event
    for _ in range(_REPEATS):
        for kind, event in answered.items():
            yield _sample(f"hook, {kind}", program, root, event)
    for kind in ["file", "start"] * _DECISIONS:
        run(program.command("accept", first_proposal(root), "--root", root))
        yield _sample(f"hook, {kind} after a decision", program, root, events[kind])
        for event in answered.values():  # so that the next has only one decision to catch up with
            _sample("", program, root, event)


def _cpu_milliseconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def cold_together(program, scratch):
    """Yields nothing unless every hook delivers within its timeout."""
    root = _connected_project(program, scratch, "ten times")
    event = _events(root)["file"]
    stock_work = StockWork()
    cpu_before = _cpu_milliseconds_of_children()
    started = time.perf_counter()
    with on_cores(ALL_CORES), ExitStack() as stack:
        outputs = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(_TOGETHER)]
        hooks = [_started(program, _payload(root, event), output) for output in outputs]
        while any(hook.poll() is None for hook in hooks) and time.perf_counter() < started + _TIMEOUT_SECONDS:
            stock_work.step()
            time.sleep(3 * PAUSE_SECONDS)
        elapsed = time.perf_counter() - started
        for hook, output in zip(hooks, outputs, strict=True):
            hook.kill()
            hook.wait()
            output.seek(0)
        all_delivered = all(_A_LESSON in output.read() for output in outputs)
    if all_delivered:
        yield Sample("20 cold hooks, ten times", elapsed * 1000, _TIMEOUT_SECONDS * 1000)
        yield stock_work.sample("CPU time of the 20 cold hooks", _cpu_milliseconds_of_children() - cpu_before)


def _started(program, payload, output):
    hook = subprocess.Popen(program.command("hook", "claude"), stdin=subprocess.PIPE, stdout=output)
    hook.stdin.write(payload)
    hook.stdin.close()
    return hook
