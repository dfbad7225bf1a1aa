"""Reading back the lessons that `export` wrote."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from proposals_tui.model.export.escaping import unescaped
from proposals_tui.model.export.markdown import (
    FOR_A_TOPIC,
    FOR_ANY_TASK,
    INTRODUCTION,
    MATCHING,
    NO_LESSONS,
    TITLE,
    looks_like_a_path,
)
from proposals_tui.model.notes.note import Note
from proposals_tui.model.records.learning_types import OLDER_NAMES, PROPOSABLE_TYPES
from proposals_tui.model.records.triggers import Triggers

_BLOCK_BEGINS = re.compile(r"<!--\s*proposals-tui: begin\b")
_BLOCK_ENDS = re.compile(r"<!--\s*proposals-tui: end\b")
_SECTION = re.compile(r"### (?:For any task|When .+)")
_PLACE = re.compile(r"### When working on (.+)")
_ITEM = re.compile(r"[-*+] +\[(?P<id>[^\]\s]+)\] (?P<text>.+)")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)]) +")
_COMMENT = re.compile(r"<!--.*-->")
_TEXT = re.compile(r"(?P<type>[\w-]+)(?:/(?P<subject>.+?))?: (?P<insight>.+)")
_TRIGGERS = re.compile(r"(?:^| )(Also for|Topics:|Guards:) ")


class ExportedLesson(NamedTuple):
    short_id: str  # the start of its learning's id, or nothing if it was added by hand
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
    """Yields the lessons in the lines of an export. What was added by hand is one too, of its section."""
    place = lead = ""
    for first, *rest in _entries(lines):
        if first.startswith("#"):
            heading = _PLACE.fullmatch(first)
            place = heading[1] if heading else ""
            lead = "" if first == TITLE or _is_our_section(first) else f"{first.lstrip('# ')}: "
            continue
        text = " ".join([first, *(line for line in rest if not _TRIGGERS.match(line))])
        triggers = _triggers(place, " ".join(filter(_TRIGGERS.match, rest)))
        if item := _ITEM.fullmatch(text):
            yield _lesson(item["id"], unescaped(item["text"]), triggers)
        elif text not in (INTRODUCTION, NO_LESSONS):
            bullet = _BULLET.match(text)
            note = Note(lead + text[bullet.end() if bullet else 0 :], range(0))
            yield ExportedLesson("", "convention", note, triggers)


def _is_our_section(heading: str) -> bool:
    return heading in (FOR_ANY_TASK, FOR_A_TOPIC) or bool(_PLACE.fullmatch(heading))


def _entries(lines: Sequence[str]) -> list[list[str]]:
    """Returns the lines of each heading, item and paragraph."""
    entries: list[list[str]] = []
    is_open = False
    for line in lines:
        text = line.strip()
        if not text or _COMMENT.fullmatch(text):
            is_open = False
            continue
        is_new = text.startswith("#") or _BULLET.match(text)
        if is_open and not is_new and (line.startswith(" ") or not _ITEM.fullmatch(entries[-1][0])):
            entries[-1].append(text)
        else:
            entries.append([text])
        is_open = not text.startswith("#")
    return entries


def _lesson(short_id: str, text: str, triggers: Triggers) -> ExportedLesson:
    parts = _TEXT.fullmatch(text)
    if not parts:
        return ExportedLesson(short_id, "convention", Note(text, range(0)), triggers)
    kind = OLDER_NAMES.get(parts["type"], parts["type"])
    note = Note(parts["insight"], range(0), title=parts["subject"] or "")
    return ExportedLesson(short_id, kind if kind in PROPOSABLE_TYPES else "convention", note, triggers)


def _triggers(place: str, further: str) -> Triggers:
    """Returns the place in a lesson's heading, with the triggers on its second line."""
    _, *parts = _TRIGGERS.split(further)
    lists = {label: text.removesuffix(".") for label, text in zip(parts[::2], parts[1::2], strict=True)}
    named = ", ".join(filter(None, [place, lists.get("Also for")]))
    unmarked, _, marked = f", {named}".partition(f", {MATCHING}")
    places = _in_code(unmarked.removeprefix(", "))
    paths = list(takewhile(looks_like_a_path, places))  # the export lists them before the globs
    globs = places[len(paths) :] + _in_code(marked)
    cues = [unescaped(cue) for cue in lists.get("Topics:", "").split(", ") if cue]
    return Triggers(paths, globs, cues, _in_code(lists.get("Guards:", "")))


def _in_code(spans: str) -> list[str]:
    """Returns the texts in a list such as "`a`, `b`"."""
    return unescaped(spans)[1:-1].split("`, `") if spans else []
