"""A learning's line as the lesson that connected agents get."""

import posixpath
import re
from collections.abc import Iterable

from proposals_tui.model.delivery.lesson import Lesson, best_first
from proposals_tui.model.failures import contained
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.clock import day, parse_time
from proposals_tui.model.records.fields import confidence_of
from proposals_tui.model.records.guards import usable
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import repeats_subject
from proposals_tui.model.safety.scanning import hidden_in
from proposals_tui.model.safety.secrets import secret_kinds

_DATES_OF_CHANGE = ("last_reinforced", "last_accessed", "updated_at", "created_at")
# Agents wrap their own messages in tags with such words in their names.
_WORDS_OF_WRAPPERS = (
    "system|reminder|hook_|context|instruction|notification|important|assistant|human|developer"
    "|user[-_>]|tool[-_]|function[-_]|command-|invoke|thinking|turn_"
)
_TAG_START = rf"(?i)<(?=\s?/\s?[a-z]|\||[\w:-]{{0,40}}?(?:{_WORDS_OF_WRAPPERS}))"


def why_withheld(line: Line, now: float) -> str | None:
    """Returns why no connected agent gets this learning, or None if they may."""
    if line.has_expired(now):
        return f"it expired on {day(line.expires)}"
    return why_unfit(line)


def why_unfit(line: Line) -> str | None:
    """Returns why no connected agent would get this learning on any day, or None if they may."""
    if (confidence_of(line.record) or 0) <= CONFIDENCE_FLOOR:
        return f"its confidence is not above {CONFIDENCE_FLOOR}"
    if not (line.subject or line.insight):
        return "it has no subject or insight"
    if contained(line, lambda: bool(secret_kinds(line) or hidden_in(line)), True):
        return "it may hold a secret or hidden text"
    return None


def as_plain_text(text: str) -> str:
    """Returns a record's text on one line, in a form that can't pass for a part of the agent's own messages.

    The "<" of each closing tag, and of each tag that is named like an agent's own, becomes "&lt;".
    Code such as `List<int>` and a placeholder such as `<name>` stay as they are.
    """
    text = " ".join(text.split())
    if "<" not in text:
        return text
    for name in set(re.findall(r"</([\w:-]+)>", text)):
        text = text.replace(f"<{name}>", f"&lt;{name}>")
    return re.sub(_TAG_START, "&lt;", text)


def text_of_lesson(line: Line) -> str:
    """Returns the type, subject and insight on one line. A subject that the insight repeats is left out."""
    head = [line.type]
    if not repeats_subject(line):
        head.append(line.subject)
    parts = ["/".join(filter(None, head)), line.insight]
    return as_plain_text(": ".join(filter(None, parts)))


def as_lesson(line: Line) -> Lesson:
    """Returns the line as a lesson, whether or not it is withheld."""
    return Lesson(
        line.id,
        text_of_lesson(line),
        paths=paths_of(line),
        globs=[glob for glob in line.globs if glob.strip()],
        cues=[cue for cue in line.cues if cue.strip()],
        guards=usable(line.guards),
        expires=line.expires,
        confidence=confidence_of(line.record) or 0.0,
        created=line.age_order,
        touched=_last_touched(line),
    )


@per_line
def has_trigger(line: Line) -> bool:
    """Says whether the line's lesson is tied, without the work of wording it."""
    return any(map(str.strip, [*line.cues, *line.paths, *line.globs])) or bool(usable(line.guards))


def paths_of(line: Line) -> list[str]:
    """Returns the record's files and folders, spelt as the hook spells an opened file."""
    return [posixpath.normpath(path.strip()) for path in line.paths if path.strip()]


def _last_touched(line: Line) -> float | None:
    """Returns when the learning was last confirmed, used, changed or made, as the host reads that."""
    for name in _DATES_OF_CHANGE:
        instant = parse_time(line.record.get(name))
        if instant is not None:
            return instant
    return None


def ranked_lessons(lines: Iterable[Line], now: float) -> dict[Lesson, Line]:
    """Returns a lesson for each line that is not withheld, best first, each with its line."""
    lessons = {as_lesson(line): line for line in lines if line.id and not why_withheld(line, now)}
    return {lesson: lessons[lesson] for lesson in best_first(lessons, now)}
