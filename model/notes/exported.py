"""Reading back the lessons that `export` wrote."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from proposals_tui.model.export.escaping import unescaped
from proposals_tui.model.export.markdown import INTRODUCTION, TITLE
from proposals_tui.model.notes.note import Note
from proposals_tui.model.records.learning_types import OLDER_NAMES, PROPOSABLE_TYPES
from proposals_tui.model.records.limits import are_paths
from proposals_tui.model.records.triggers import Triggers

_BLOCK_BEGINS = re.compile(r"<!--\s*proposals-tui: begin\b")
_BLOCK_ENDS = re.compile(r"<!--\s*proposals-tui: end\b")
_SECTION = re.compile(r"### (?:For any task|When .+)")
_PLACE = re.compile(r"### When working on (.+)")
_ITEM = re.compile(r"[-*+] +\[(?P<id>[^\]\s]+)\] (?P<text>.+)")
_TEXT = re.compile(r"(?P<type>[\w-]+)(?:/(?P<subject>.+?))?: (?P<insight>.+)")
_TRIGGERS = re.compile(r"(?:^| )(Also for|Topics:|Guards:) ")


class ExportedLesson(NamedTuple):
    short_id: str  # the start of its learning's id
    type: str
    note: Note  # whose title is the subject
    triggers: Triggers


def exported_lines(lines: Sequence[str]) -> list[int]:
    """Returns the numbers of the lines that `export` wrote: a block, or else what it printed."""
    numbers: list[int] = []
    begin = None
    for number, line in enumerate(lines):
        if _BLOCK_BEGINS.match(line.strip()):
            begin = number
        elif begin is not None and _BLOCK_ENDS.match(line.strip()):
            numbers += range(begin, number + 1)
            begin = None
    return numbers or list(_printed_lines(lines))


def _printed_lines(lines: Sequence[str]) -> Iterator[int]:
    if TITLE not in lines or INTRODUCTION not in lines:
        return
    for number in range(lines.index(TITLE), len(lines)):
        line = lines[number]
        is_plain = line in (TITLE, INTRODUCTION, "") or line.startswith("  ")
        if not (is_plain or _SECTION.fullmatch(line) or _ITEM.fullmatch(line)):
            return
        yield number


def lessons_in(lines: Sequence[str]) -> Iterator[ExportedLesson]:
    """Yields the lessons in the lines of an export."""
    places: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if line.startswith("#"):
            heading = _PLACE.fullmatch(line.rstrip())
            places = _in_code(heading[1]) if heading else []
        elif item := _ITEM.fullmatch(line.rstrip()):
            further = following.strip() if following.startswith(" ") else ""
            yield _lesson(item["id"], unescaped(item["text"]), _triggers(places, further))


def _lesson(short_id: str, text: str, triggers: Triggers) -> ExportedLesson:
    parts = _TEXT.fullmatch(text)
    if not parts:
        return ExportedLesson(short_id, "convention", Note(text, range(0)), triggers)
    kind = OLDER_NAMES.get(parts["type"], parts["type"])
    note = Note(parts["insight"], range(0), title=parts["subject"] or "")
    return ExportedLesson(short_id, kind if kind in PROPOSABLE_TYPES else "convention", note, triggers)


def _triggers(places: list[str], further: str) -> Triggers:
    """Returns the places of a lesson's heading, with the triggers on its second line."""
    _, *parts = _TRIGGERS.split(further)
    lists = {label: text.removesuffix(".") for label, text in zip(parts[::2], parts[1::2], strict=True)}
    places = places + _in_code(lists.get("Also for", ""))
    paths = list(takewhile(_looks_like_a_path, places))  # the export lists them before the globs
    cues = [unescaped(cue) for cue in lists.get("Topics:", "").split(", ") if cue]
    return Triggers(paths, places[len(paths) :], cues, _in_code(lists.get("Guards:", "")))


def _looks_like_a_path(place: str) -> bool:
    return are_paths([place]) and not place.startswith(("!", "/"))


def _in_code(spans: str) -> list[str]:
    """Returns the texts in a list such as "`a`, `b`"."""
    return unescaped(spans)[1:-1].split("`, `") if spans else []
