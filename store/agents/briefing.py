"""The text that a connected agent is given. It states facts, since orders can be taken for an injection."""

from __future__ import annotations

import os
import shlex
import sys
import time
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# In bytes. The agent that takes least, Codex, cuts a hook's text at about 10,000.
ROOM_AT_START, ROOM_AFTER_A_FILE = 5500, 7500
WHEN_TO_PROPOSE = (
    "A lesson is worth proposing when the user corrects you, or when something here cost you time and would "
    "cost the next agent the same. A diary of the task is no lesson, nor is what the code or docs make "
    "plain: most sessions have none. The insight gives the advice first, in one sentence, and then why. The "
    "file paths, from the project's root, are those whose editors need it. A person reviews each proposal."
)


class Lesson:
    """A learning as agents get it."""

    def __init__(self, id: str, text: str, paths: list[str], expires: float | None, is_rule: bool) -> None:
        self.id, self.text, self.paths, self.expires, self.is_rule = id, text, paths, expires, is_rule

    def is_for(self, agent: str, now: float) -> bool:
        """Claude loads rules by itself."""
        return (self.expires is None or now < self.expires) and not (self.is_rule and agent == "claude")

    def is_about(self, files: Iterable[str]) -> bool:
        return any(path == "." or f"{file}/".startswith(f"{path}/") for path in self.paths for file in files)


def checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def fitting(lessons: Iterable[Lesson], room: int) -> list[Lesson]:
    """The best that fit whole."""
    chosen = []
    for lesson in lessons:
        if (size := len(lesson.text.encode(errors="replace")) + 1) <= room:
            chosen.append(lesson)
            room -= size
    return chosen


def program() -> str:
    """How a shell starts us, whatever its PATH."""
    script = os.path.join(os.path.dirname(sys.executable), "proposals-tui")
    script = sys.argv[0] if os.path.basename(sys.argv[0]) == "proposals-tui" else script
    is_there = os.path.exists(script)
    return shlex.join(
        [os.path.realpath(script)] if is_there else [sys.executable, "-Pm", "proposals_tui.cli"]
    )


def wave_of(agent: str, session: str) -> str:
    """Such as claude-dec26-3f2a. The quota is for each wave, so each session has its own."""
    return f"{agent}-{time.strftime('%b%d').lower()}-{checksum(session)[:4]}"


def at_start(root: str, lessons: list[Lesson], agent: str, wave: str | None) -> str:
    """Without a `wave`, the agent is not invited to propose."""
    where = f"--root {shlex.quote(root)}"
    parts = ["This project keeps lessons that earlier agents proposed and a person accepted."]
    parts += ["These are for any task:", *(lesson.text for lesson in lessons)] if lessons else []
    parts += [
        "Those about a file arrive when it is read. This prints the lessons on a topic, or with --files a,b "
        f"on files:\n{program()} recall {where} some words"
    ]
    if wave:
        parts += [
            WHEN_TO_PROPOSE,
            f"{program()} propose {where} --agent {agent} --wave {wave} --type convention "
            "--subject 'short-name' --insight 'The advice. Why it holds.' --evidence 'What showed it.' "
            "--confidence 0.8 --file-paths 'src/a.py,src/b.py'",
            "Other types are anti-pattern, proven-pattern, recurring-issue, fragile-file and "
            "workflow-pattern. A lesson for any task has no --file-paths.",
        ]
    return "\n".join(parts)


def after_files(lessons: list[Lesson], left_out: int) -> str:
    parts = ["Lessons about what was just opened, which a person has accepted for this project:"]
    more = [f"{left_out} more did not fit. `{program()} recall --files PATH` prints all."] if left_out else []
    return "\n".join([*parts, *(lesson.text for lesson in lessons), *more])
