"""The text that a connected agent is given. It states facts, since orders can be taken for an injection."""

from __future__ import annotations

import time
from zlib import crc32

from proposals_tui.store.disk.store_folder import StoreFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from proposals_tui.model.delivery.choosing import Choice
    from proposals_tui.model.delivery.lesson import Lesson

WHEN_TO_PROPOSE = (
    'The moment to propose a lesson is when the user corrects you or says "remember this", or when something '
    "here cost you time and would cost the next agent the same. A diary of the task is no lesson, nor is "
    "what the code or docs make plain. The insight gives the advice first, in one sentence, and then why. "
    "A lesson is delivered when one of its file paths or globs (from the project's root) is opened, or when "
    "a prompt or command has all the words of one of its cues: short phrases that someone would use who "
    "needs the lesson and does not know it. A person reviews each proposal."
)
WHEN_TO_GUARD = (
    "A guard stops an agent just before an action, and gives it the lesson. `run git push --force*` is a "
    "program and words that are all among its arguments. `write uv.lock` is any change to matching files, "
    "and `write *.go os.Getwd()` one that adds this text. A guard fits only where the action itself is the "
    "mistake, and never where an agent that does right would set it off. Most lessons have none."
)
WHOSE_LESSON = (
    "A lesson about the user and not the project, such as their taste or their way of working, is the user's "
    "own, and holds in all their projects."
)
_WHEN_TO_PROPOSE_OWN = (
    'The moment to propose one is when the user says "remember this", or corrects how you work in a way that '
    "would hold in any project. What holds only here is none. The insight gives the advice first, in one "
    "sentence, and then why. A lesson is delivered when a file that one of its globs matches is opened, or "
    "when a prompt or command has all the words of one of its cues. The user reviews each proposal."
)
_MOST_IN_A_REASON = 4  # so many of the longest lessons fit the 9,900 characters that all agents take


def checksum(text: str) -> str:
    """Returns eight hexadecimal digits that change with the text."""
    return f"{crc32(text.encode(errors='replace')):08x}"


def mark_of(lesson: Lesson, text: str = "") -> str:
    """Returns what stands for a lesson in a session. No project's lesson has the mark of a user's own."""
    return checksum(lesson.id + text) + ("u" if lesson.is_own else "")


def wave_of(agent: str, session: str) -> str:
    """Returns a wave's name such as claude-dec26-3f2a. Each session has its own, and so its own quota."""
    return f"{agent}-{time.strftime('%b%d').lower()}-{checksum(session)[:4]}"


def at_start(
    root: str,
    given: Sequence[Lesson],
    others: int,
    agent: str,
    wave: str | None,
    *,
    is_own: bool = False,
    follows_own: bool = False,
) -> str:
    """Returns the briefing, with the lessons for any task. Without a `wave`, it invites no proposals.

    With `is_own` there is no project, and `root` is the folder of the user's own store.
    One that `follows_own`, the briefing on that store alone, leaves out what both would say.
    """
    from proposals_tui.store.agents.program import program, quoted

    where = f"--root {quoted(root)}"
    parts = ["This project keeps lessons that earlier agents proposed and a person accepted."]
    if is_own:
        where += " --mine"
        parts = ["The user keeps lessons of their own, which hold in all their projects."]
    if given:
        parts += ["These are for any task:", *(lesson.as_given for lesson in given)]
    if others == 1:
        parts.append("There is 1 other lesson.")
    elif others:
        parts.append(f"There are {others} other lessons.")
    how_to_recall = (
        "A lesson that is tied to files or cues arrives when they come up. "
        "This prints the lessons on a topic, or with --files a,b on files:"
    )
    parts += [
        "This searches them too:" if follows_own else how_to_recall,
        f"{program()} recall {where} some words",
    ]
    if wave:
        paths = "" if is_own else "--file-paths 'src/a.py,src/b.py' "
        parts += [
            _WHEN_TO_PROPOSE_OWN if is_own else WHEN_TO_PROPOSE,
            f"{program()} propose {where} --agent {agent} --wave {wave} --type convention "
            "--subject 'short-name' --insight 'The advice. Why it holds.' --evidence 'What showed it.' "
            f"--confidence 0.8 {paths}--file-globs '*.sql' --cues 'slow query,add index'",
        ]
    if wave and not follows_own:
        parts += [
            "Other types are anti-pattern, proven-pattern, recurring-issue, fragile-file and "
            "workflow-pattern. Paths, globs and cues are each optional, and a lesson for any task has none.",
            f"`--guard 'run git stash'` adds a guard, and can be repeated. {WHEN_TO_GUARD}",
            "A lesson that proves wrong is disputed by `propose --replaces ID`: the same command with what "
            "is true instead, where ID is the lesson's id in brackets.",
        ]
    if wave and not is_own:
        parts.append(f"{WHOSE_LESSON} `--mine` proposes one.")
    return "\n".join(parts)


def reason_for_stop(lessons: Sequence[Lesson]) -> str:
    """Returns what the agent is told in place of the tool's result."""
    parts = ["This call was not run. A guard stopped it, for a lesson that a person has accepted:"]
    if len(lessons) > _MOST_IN_A_REASON:
        from proposals_tui.model.delivery.choosing import in_turns  # few stops need it

        lessons = in_turns(list(lessons), _MOST_IN_A_REASON)
    parts += [lesson.as_given for lesson in lessons[:_MOST_IN_A_REASON]]
    if len(lessons) > _MOST_IN_A_REASON:
        parts.append(f"{len(lessons) - _MOST_IN_A_REASON} more also guard it.")
    parts.append(
        "If the lesson does not apply here, repeat the same call unchanged: it will then run, and that "
        "lesson's guards rest for this session."
    )
    return "\n".join(parts)


def notice_of_stop(lessons: Sequence[Lesson]) -> str:
    """Returns what the person is told, where the agent does not show them the reason."""
    return f"proposals-tui stopped a call, which runs if it is repeated.\n{lessons[0].as_given}"


def waits_for_review(*, is_own: bool) -> str:
    """Returns what the person is told once an agent has proposed. `is_own` is for the user's own queue."""
    command = "proposals-tui --mine" if is_own else "proposals-tui"
    return f"The proposed lesson waits for your review. To accept or discard it, run `{command}`."


def for_the_model_to_pass_on(root: str) -> str:
    """Returns the same for the answer to `propose`, which has queued in the store at `root`."""
    way = "`proposals-tui --mine`" if root == StoreFolder.mine().root else f"`proposals-tui` in {root}"
    return f"Tell the user that this lesson waits for their review, which they open by running {way}."


def later(choice: Choice) -> str:
    """Returns the text for the lessons that a prompt, a command or a file brings. It is empty for none."""
    if not choice.given:
        return ""
    scope = "" if any(lesson.is_own for lesson in choice.given) else " for this project"
    parts = [f"Lessons that apply here, which a person has accepted{scope}:"]
    parts += [lesson.as_given for lesson in choice.given]
    if choice.waiting:
        from proposals_tui.store.agents.program import program

        count = len(choice.waiting)
        parts.append(f"{count} more will come the next time. `{program()} recall` finds any of them now.")
    return "\n".join(parts)
