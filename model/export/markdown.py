"""Lessons as Markdown, grouped by when they apply. The same lessons give the same text, in any order."""

from __future__ import annotations

import re

from proposals_tui.model.delivery.lesson import SHORTEST_ID, longer_ids
from proposals_tui.model.export.escaping import as_code, as_prose
from proposals_tui.model.records.limits import are_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from proposals_tui.model.delivery.lesson import Lesson

TITLE = "## Lessons learned in this project"
INTRODUCTION = "These come from earlier work here. Each begins with its id and its kind."
FOR_ANY_TASK, FOR_A_TOPIC = "### For any task", "### When a topic comes up"
NO_LESSONS = "There are none."
MATCHING = "files matching "  # stands before a first glob that could be taken for a path
# The sections, in their order. An agent that cuts a long file then keeps the lessons for any task.
_ANY_TASK, _PLACE, _TOPIC = range(3)


class Export:
    """Holds the lessons that the store gives at present, and their Markdown."""

    def __init__(self, lessons: list[Lesson], left_out: list[str], *, is_general: bool) -> None:
        self.lessons = lessons
        self.left_out = left_out  # sentences about the learnings that no agent may get
        self.is_general = is_general
        self.markdown = markdown_of(lessons)


def chosen_for_export(lessons: Iterable[Lesson], *, general: bool) -> list[Lesson]:
    """Returns all the lessons, or with `general` only those for any task."""
    return [lesson for lesson in lessons if not (general and lesson.is_tied)]


def markdown_of(lessons: Iterable[Lesson]) -> str:
    """Returns the document. It has no dates and no confidences, since those change by themselves."""
    lessons = list(lessons)
    if not lessons:
        return f"{TITLE}\n\n{NO_LESSONS}\n"
    longer = longer_ids(lesson.id for lesson in lessons)
    sections: dict[tuple[int, str, str], set[tuple[str, str]]] = {}
    for lesson in lessons:
        item = _item(lesson, longer.get(lesson.id, lesson.id[:SHORTEST_ID]))
        sections.setdefault(_section_of(lesson), set()).add((lesson.id, item))
    parts = [TITLE, INTRODUCTION]
    for section in sorted(sections):
        parts.append(_heading(*section))
        # By id, so that editing a lesson changes its own lines and moves none.
        parts.append("\n".join(item for _, item in sorted(sections[section])))
    return "\n\n".join(parts) + "\n"


def text_in_item(line: bytes) -> str:
    """Returns what follows the id in a line of the document: `as_prose` of a lesson's text, if any."""
    if not line.startswith(b"- ["):
        return ""
    return line.partition(b"] ")[2].rstrip().decode(errors="replace")


def looks_like_a_path(place: str) -> bool:
    return are_paths([place]) and not place.startswith(("!", "/"))


def _places(lesson: Lesson) -> list[tuple[str, str]]:
    """Returns the lesson's paths and then its globs, each with the words that name it."""
    places = [(place, as_code(place)) for place in dict.fromkeys([*lesson.paths, *lesson.globs])]
    first_glob = len(set(lesson.paths))
    for glob, words in places[first_glob : first_glob + 1]:
        if looks_like_a_path(glob):
            places[first_glob] = glob, MATCHING + words
    return places


def _section_of(lesson: Lesson) -> tuple[int, str, str]:
    """Returns the kind of section, and its file or glob. A lesson goes under the first that it names."""
    places = _places(lesson)
    if places:
        return _PLACE, *places[0]
    if lesson.cues:
        return _TOPIC, "", ""
    return _ANY_TASK, "", ""


def _heading(kind: int, _place: str, words: str) -> str:
    if kind == _ANY_TASK:
        return FOR_ANY_TASK
    if kind == _TOPIC:
        return FOR_A_TOPIC
    return f"### When working on {words}"


def _item(lesson: Lesson, short_id: str) -> str:
    """Returns the lesson on one line, and on a second whatever triggers its heading does not name."""
    plain_id = re.sub(r"[^\w.:/-]", "?", short_id)
    item = f"- [{plain_id}] {as_prose(lesson.text)}"
    triggers = []
    other_places = [words for _, words in _places(lesson)[1:]]
    if other_places:
        triggers.append(f"Also for {', '.join(other_places)}.")
    if lesson.cues:
        triggers.append(f"Topics: {', '.join(map(as_prose, lesson.cues))}.")
    if lesson.guards:
        triggers.append(f"Guards: {', '.join(map(as_code, lesson.guards))}.")
    if triggers:
        item += "\n  " + " ".join(triggers)
    return item
