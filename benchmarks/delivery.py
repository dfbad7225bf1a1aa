"""How often the lesson that matters reaches an agent, measured through the real hook.

    python -m benchmarks.delivery CHECKOUT LESSONS TASKS [--triggers FILE]

CHECKOUT is the repository that the lessons are about. It is cloned, and never changed.
The others are JSON Lines:

    LESSONS   {"id", "type", "subject", "insight"}, and any other keys of a learning
    TRIGGERS  {"id", "paths", "cues"}, where `paths` may hold globs. A JSON array of such rows will do.
    TASKS     {"prompt", "files", "lesson"}, where `lesson` is the id of the one that matters, or null

Each task is a session of its own: a start, the prompt, and a read of each file.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.delivery.cues import Words
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.clock import DAY, stamp
from proposals_tui.model.records.triggers import Triggers


class Given(NamedTuple):
    """The ids that one task was given at each of its moments."""

    at_start: set[str]
    at_prompt: set[str]
    for_files: set[str]

    @property
    def in_all(self):
        return self.at_start | self.at_prompt | self.for_files


def rows_of(path):
    text = Path(path).read_text("utf-8-sig")
    if text.lstrip().startswith("["):
        return json.loads(text)
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def learnings_of(lessons, triggers):
    """Returns the lessons as learnings of one age and confidence, so that only their triggers differ."""
    now = time.time()
    usual = {
        "created_at": stamp(now - DAY),
        "expires_at": stamp(now + 90 * DAY),
        "confidence": 0.8,
        "evidence": "From the store's own records.",
    }
    tied = {row["id"]: Triggers.typed(row.get("paths") or [], row.get("cues") or []) for row in triggers}
    learnings = []
    for lesson in lessons:
        learning = usual | lesson
        if lesson["id"] in tied:
            its = tied[lesson["id"]]
            learning |= {"file_paths": its.paths, "file_globs": its.globs, "cues": its.cues}
        learnings.append(learning)
    return learnings


def delivered(root, ids, session, **event):
    """Runs the hook as Claude Code would, and returns the ids of the lessons in its reply."""
    payload = json.dumps({"session_id": session, "cwd": str(root)} | event)
    command = [sys.executable, "-Pm", "proposals_tui.cli", "hook", "claude"]
    printed = subprocess.run(command, input=payload, capture_output=True, text=True, check=True).stdout
    context = json.loads(printed or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
    found = set()
    for short_id in re.findall(r"(?m)^- \[(.+?)\] ", context):
        found.add(min((id_ for id_ in ids if id_.startswith(short_id)), key=len))
    return found


def run_task(root, ids, session, task):
    at_start = delivered(root, ids, session, hook_event_name="SessionStart", source="startup")
    at_prompt = delivered(root, ids, session, hook_event_name="UserPromptSubmit", prompt=task["prompt"])
    for_files = set()
    for file in task["files"]:
        read = {"tool_name": "Read", "tool_input": {"file_path": str(root / file)}}
        for_files |= delivered(root, ids, session, hook_event_name="PostToolUse", **read)
    return Given(at_start, at_prompt, for_files)


def report(learnings, tasks, results):
    """Returns the figures as lines of text."""
    cues = {learning["id"]: learning.get("cues", []) for learning in learnings}
    with_lesson, others = [], []
    for task, given in zip(tasks, results, strict=True):
        if task["lesson"]:
            with_lesson.append((task, given))
        else:
            others.append((task, given))
    arrived = sum(task["lesson"] in given.in_all for task, given in with_lesson)
    at_prompt = sum(task["lesson"] in given.at_prompt for task, given in with_lesson)
    cued = 0
    for task, given in others:  # a prompt also brings the lessons of a file that it names
        words = Words(task["prompt"])
        cued += any(words.has(cue) for id_ in given.at_prompt for cue in cues[id_])
    sizes = [len(given.in_all) for _, given in with_lesson] or [0]
    mean_of_all = statistics.mean(len(given.in_all) for given in results)
    return [
        f"The lesson that matters arrived in {arrived} of {len(with_lesson)} tasks, "
        f"in {at_prompt} at the prompt.",
        f"Those tasks got {statistics.mean(sizes):.1f} lessons on average, and at most {max(sizes)}. "
        f"All {len(tasks)} tasks got {mean_of_all:.1f} on average.",
        f"{cued} of the {len(others)} other prompts brought a lesson by a cue.",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("checkout", "lessons", "tasks", "--triggers"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    triggers = []
    if arguments.triggers:
        triggers = rows_of(arguments.triggers)
    learnings = learnings_of(rows_of(arguments.lessons), triggers)
    ids = [learning["id"] for learning in learnings]
    tasks = rows_of(arguments.tasks)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        subprocess.run(["git", "clone", "--quiet", arguments.checkout, root], check=True, capture_output=True)
        store = root / FILE_NAMES[Role.LEARNINGS]
        store.parent.mkdir(parents=True, exist_ok=True)
        store.write_text("".join(json.dumps(learning) + "\n" for learning in learnings))
        results = [run_task(root, ids, str(number), task) for number, task in enumerate(tasks)]
    print("\n".join(report(learnings, tasks, results)))


if __name__ == "__main__":
    main()
