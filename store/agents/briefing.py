"""The text that a connected agent is given. It states facts, since orders can be taken for an injection."""

from __future__ import annotations

import os
import sys
import time
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from proposals_tui.model.lessons.choosing import Choice
    from proposals_tui.model.lessons.lesson import Lesson

_PLAIN_IN_A_SHELL = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-")
WHEN_TO_PROPOSE = (
    'The moment to propose a lesson is when the user corrects you or says "remember this", or when something '
    "here cost you time and would cost the next agent the same. A diary of the task is no lesson, nor is "
    "what the code or docs make plain. The insight gives the advice first, in one sentence, and then why. "
    "A lesson is delivered when one of its file paths or globs (from the project's root) is opened, or when "
    "a prompt or command has all the words of one of its cues: short phrases that someone would use who "
    "needs the lesson and does not know it. A person reviews each proposal."
)


def checksum(text: str) -> str:
    """Returns eight hexadecimal digits that change with the text."""
    return f"{crc32(text.encode(errors='replace')):08x}"


def program() -> str:
    """Returns the command by which a shell starts this program, whatever its PATH."""
    script = sys.argv[0]
    if os.path.basename(script) != "proposals-tui":
        script = os.path.join(os.path.dirname(sys.executable), "proposals-tui")
    if os.path.exists(script):
        return _quoted(os.path.realpath(script))
    return f"{_quoted(sys.executable)} -Pm proposals_tui.cli"


def _quoted(path: str) -> str:
    """Returns the path as one word for a shell."""
    if _PLAIN_IN_A_SHELL.issuperset(path):
        return path
    import shlex  # few paths need it

    return shlex.quote(path)


def wave_of(agent: str, session: str) -> str:
    """Returns a wave's name such as claude-dec26-3f2a. Each session has its own, and so its own quota."""
    return f"{agent}-{time.strftime('%b%d').lower()}-{checksum(session)[:4]}"


def at_start(root: str, given: Sequence[Lesson], others: int, agent: str, wave: str | None) -> str:
    """Returns the briefing, with the lessons for any task. Without a `wave`, it invites no proposals."""
    where = f"--root {_quoted(root)}"
    parts = ["This project keeps lessons that earlier agents proposed and a person accepted."]
    if given:
        parts += ["These are for any task:", *(lesson.as_given for lesson in given)]
    if others == 1:
        parts.append("There is 1 other lesson.")
    elif others:
        parts.append(f"There are {others} other lessons.")
    parts += [
        "A lesson that is tied to files or cues arrives when they come up. "
        "This prints the lessons on a topic, or with --files a,b on files:",
        f"{program()} recall {where} some words",
    ]
    if wave:
        parts += [
            WHEN_TO_PROPOSE,
            f"{program()} propose {where} --agent {agent} --wave {wave} --type convention "
            "--subject 'short-name' --insight 'The advice. Why it holds.' --evidence 'What showed it.' "
            "--confidence 0.8 --file-paths 'src/a.py,src/b.py' --file-globs '*.sql' "
            "--cues 'slow query,add index'",
            "Other types are anti-pattern, proven-pattern, recurring-issue, fragile-file and "
            "workflow-pattern. Paths, globs and cues are each optional, and a lesson for any task has none.",
            "A lesson that proves wrong is disputed by `propose --replaces ID`: the same command with what "
            "is true instead, where ID is the lesson's id in brackets.",
        ]
    return "\n".join(parts)


def later(choice: Choice) -> str:
    """Returns the text for the lessons that a prompt, a command or a file brings. It is empty for none."""
    if not choice.given:
        return ""
    parts = ["Lessons that apply here, which a person has accepted for this project:"]
    parts += [lesson.as_given for lesson in choice.given]
    if choice.waiting:
        count = len(choice.waiting)
        parts.append(f"{count} more will come the next time. `{program()} recall` finds any of them now.")
    return "\n".join(parts)
