"""Merging two versions of one record, field by field."""

from collections.abc import Callable
from typing import Any, NamedTuple

from proposals_tui.model.records import jsonline
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.fields import (
    clamped_confidence,
    confidence_of,
    key_for,
    paths_of,
    text_of,
    type_of,
)
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

_TEXTS = ("subject", "insight", "evidence")
_DATES = ("created_at", "expires_at", "last_reinforced", "last_accessed", "updated_at", "next_review")
# What the host fills in when it rewrites the store. Each means the same as a missing key.
_DEFAULTS: dict[str, tuple[object, ...]] = {
    "scope": ("local",),
    "anonymized": (False,),
    "anonymization_version": (1,),
    "schema_version": (0, 1),
}
# These say who stored a record, and differ when two people accept one proposal. Either value will do.
_BOOKKEEPING = ("id", "source_session", "session_id", "_provenance", "wave_id")


class Field(NamedTuple):
    meaning: Any  # the same however the host spells it; None for a field that is missing or at its default
    spelling: Record  # the keys and values that hold it


_MISSING = Field(None, {})


def fields_of(record: Record) -> dict[str, Field]:
    """By today's names."""
    names = {key_for(record, name): name for name in (*_TEXTS, "file_paths")}
    if record.get("updated_at") is None:
        names["last_seen"] = "updated_at"
    spellings: dict[str, Record] = {}
    for key, value in record.items():
        spellings.setdefault(names.get(key, key), {})[key] = value
    return {name: Field(_meaning(name, spelling), spelling) for name, spelling in spellings.items()}


def _meaning(name: str, spelling: Record) -> object:
    if name == "type":
        return type_of(spelling) or None
    if name in _TEXTS:
        return text_of(spelling, name) or None
    if name == "file_paths":
        return paths_of(spelling) or None
    value = next((value for value in spelling.values() if value is not None), None)
    if name in _DATES:
        return parse_time(value) or value or None
    return None if value in _DEFAULTS.get(name, ()) else value


def merge_record(base: Line | None, ours: Line, theirs: Line, *, adds_up: bool = True) -> Line | None:
    """None if both sides changed one field, and no rule says what comes of that.

    With `adds_up`, confidence and occurrences are tallies: the same step on both sides is two steps.
    """
    if base and base.record in (ours.record, theirs.record):
        return ours if base.record == theirs.record else theirs
    old = fields_of(base.record) if base else {}
    # An order that does not depend on who merges whom, so that both get the same record.
    sides = sorted((ours.record, theirs.record), key=lambda record: (-len(record), jsonline.dumps(record)))
    first, second = map(fields_of, sides)
    merged: Record = {}
    for name in first | second:
        was, one, other = (fields.get(name, _MISSING) for fields in (old, first, second))
        spelling = _tally(name, was, one, other) if base and adds_up else None
        if spelling is None:
            spelling = _one_sides(was, one, other)
        if spelling is None:
            spelling = _both_sides(name, was, one, other)
        if spelling is None:
            return None
        merged |= spelling
    return next((line for line in (ours, theirs) if line.record == merged), None) or Line.of(merged)


def _tally(name: str, *versions: Field) -> Record | None:
    if name == "confidence":
        was, one, other = (confidence_of(version.spelling) for version in versions)
        if was is not None and one is not None and other is not None and was not in (one, other):
            return {name: clamped_confidence(one + other - was)}
    if name == "occurrences":
        counts = [1 if version.meaning is None else version.meaning for version in versions]
        if all(type(count) is int for count in counts) and counts[0] not in counts[1:]:
            return {name: max(1, counts[1] + counts[2] - counts[0])}
    return None


def _one_sides(was: Field, one: Field, other: Field) -> Record | None:
    """The field, unless the sides changed it in different ways."""
    if one.meaning == other.meaning:
        return other.spelling if one.spelling == was.spelling else one.spelling
    if was.meaning in (one.meaning, other.meaning):
        return other.spelling if one.meaning == was.meaning else one.spelling
    return None


def _both_sides(name: str, was: Field, one: Field, other: Field) -> Record | None:
    if name in _BOOKKEEPING:
        return one.spelling or other.spelling
    if name == "file_paths":
        old, mine, yours = (dict.fromkeys(field.meaning or ()) for field in (was, one, other))
        paths = [path for path in mine | yours if path not in old or (path in mine and path in yours)]
        return {name: paths} if paths else {}
    if name in (*_DATES, "confidence", "occurrences"):
        choose: Callable[..., Field] = min if name == "created_at" else max
        if numbers := [field for field in (one, other) if type(field.meaning) in (int, float)]:
            return choose(numbers, key=lambda field: field.meaning).spelling
    return None
