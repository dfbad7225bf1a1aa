"""Merging two branches' versions of a shared file, by id and field.

Git does not tell a merge driver which file it has, so each record's own keys say which rules apply to it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import ceil, inf
from typing import Any, NamedTuple

from proposals_tui.model.actions.decisions import occurrences
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.clock import DAY, parse_time
from proposals_tui.model.records.fields import (
    as_text,
    clamped_confidence,
    confidence_of,
    id_of,
    key_for,
    paths_of,
    strings_of,
    text_of,
    type_of,
)
from proposals_tui.model.records.host_forms import CONFIRMATION, MERGED_FROM, merged_from
from proposals_tui.model.records.jsonline import BOM, Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import TRIGGER_FIELDS

_LOG_MARKS = ("_archived_at", "_archive_reason", "_rejected_at", "_rejected_reason")
_STORE_MARKS = ("source_session", "_provenance", "scope", "occurrences", "expires_at")
_MADE_TO_LAST = 5 * 365 * DAY  # a gain far beyond any of the host's lifetimes

Key = Callable[[Line], Hashable]


class Versions(NamedTuple):
    """The lines of one file, or of one record in it."""

    base: Sequence[Line]
    ours: Sequence[Line]
    theirs: Sequence[Line]


class Merged(NamedTuple):
    """The result of a merge."""

    lines: list[Line]
    # One line for each record whose two versions are both in `lines`, for a person to choose from.
    disputed: list[Line]

    @property
    def conflicts(self) -> list[Line]:
        """Returns the disputed learnings. Two versions of a proposal can wait for its review."""
        return [line for line in self.disputed if _is_learning(line)]


def merge(base: Sequence[Line], ours: Sequence[Line], theirs: Sequence[Line]) -> Merged:
    """Merges a whole file: our lines in their order, then their additions, without blank lines or a BOM."""
    key = identity(base)
    old, mine, yours = (grouped(lines, key) for lines in (base, ours, theirs))
    merged = Merged([], [])
    for name in mine | yours:
        one = merge_versions(Versions(old.get(name, ()), mine.get(name, ()), yours.get(name, ())))
        merged.lines.extend(one.lines)
        merged.disputed.extend(one.disputed)
    return merged


def identity(base: Sequence[Line]) -> Key:
    """Returns a function that gives the same key for all the lines that are versions of one record."""
    ids = {line.id for line in base}
    handles = {line.id for line in base if line.id and not line.has_own_id}

    def key(line: Line) -> Hashable:
        if not line.id:
            return content(line)
        if _is_log_entry(line):  # one record can rightly be archived or rejected several times
            return line.id, *(as_text(line.record.get(mark)) for mark in _LOG_MARKS)
        if handles and line.id not in ids:
            # The host's migration gives an id to a record that had none.
            handle = id_of(line.record | {"id": None})
            if handle in handles:
                return handle
        return line.id

    return key


def content(line: Line) -> bytes:
    """Returns the line's bytes, without the BOM or carriage return that an editor or checkout added."""
    return line.raw.removeprefix(BOM).removesuffix(b"\r")


def without_bom(line: Line) -> Line:
    """Returns the line without a byte order mark, or the very same line if it has none."""
    if line.raw.startswith(BOM):
        return Line(line.raw.removeprefix(BOM))
    return line


def grouped(lines: Iterable[Line], key: Key) -> dict[Hashable, list[Line]]:
    """Groups the lines by their key, and leaves out the blank ones."""
    groups: dict[Hashable, list[Line]] = {}
    for line in map(without_bom, lines):
        if not line.is_blank:
            groups.setdefault(key(line), []).append(line)
    return groups


def merge_versions(versions: Versions) -> Merged:
    """Merges one record, which a side may hold once, not at all or several times."""
    base, ours, theirs = versions
    if not ours and not theirs:
        return Merged([], [])
    some = (ours or theirs)[0]
    if not some.id:
        longer = max(ours, theirs, key=len)
        return Merged(list(longer), [])
    if all(len(lines) <= 1 for lines in versions):
        lines = _merge_one(_only(base), _only(ours), _only(theirs))
        is_disputed = len(lines) > 1
    else:
        lines, is_disputed = _merge_by_wording(base, ours, theirs)
    # Records without an id that differ are simply two records.
    if is_disputed and some.has_own_id and not _is_log_entry(some):
        return Merged(lines, [some])
    return Merged(lines, [])


def _only(lines: Sequence[Line]) -> Line | None:
    return next(iter(lines), None)


def _merge_one(base: Line | None, ours: Line | None, theirs: Line | None) -> list[Line]:
    """Returns the merged line, or both lines if they can't be merged, or none if the record is removed."""
    if ours and theirs:
        merged = merge_record(base, ours, theirs, adds_up=_is_learning(ours) and _is_learning(theirs))
        if merged is None:
            return [ours, theirs]
        return [merged]
    left = ours or theirs
    if not left:
        return []
    if not base or not base.has_own_id or not left.has_own_id:
        return [left]
    # The other side has removed it.
    if _is_learning(left) and _is_wanted(left, base):
        return [left]
    return []


def _is_wanted(line: Line, base: Line) -> bool:
    """Tells whether a person has reworded, tied, confirmed or extended it since the base."""
    is_reworded = (line.wording, line.triggers) != (base.wording, base.triggers)
    is_confirmed = line.record.get("last_reinforced") != base.record.get("last_reinforced")
    return is_reworded or is_confirmed or _is_extended(line, base) or line.confidence > base.confidence


def _is_extended(line: Line, base: Line) -> bool:
    if not line.expires or not base.expires:
        return False
    # A whole store is made to last at once, so that says nothing about this learning.
    return 0 < line.expires - base.expires < _MADE_TO_LAST


def _merge_by_wording(*versions: Sequence[Line]) -> tuple[list[Line], bool]:
    """Merges each wording of an id by itself, as is needed after an unsettled conflict.

    Returns the lines, and whether a person has to choose between them.
    """
    base, ours, theirs = map(_numbered, versions)
    merged = [_merge_one(base.get(key), ours.get(key), theirs.get(key)) for key in ours | theirs]
    lines = [line for some in merged for line in some]
    if ours and theirs and not lines:  # each side kept what the other removed
        return [*ours.values(), *theirs.values()], True
    old = {wording for wording, _ in base}
    mine = {wording for wording, _ in ours}
    yours = {wording for wording, _ in theirs}
    both_reworded = bool(mine - old - yours and yours - old - mine)
    return lines, both_reworded or any(len(some) > 1 for some in merged)


def _numbered(lines: Sequence[Line]) -> dict[tuple[tuple[str, ...], int], Line]:
    """Keys each line by its wording, and by how many times that wording has come so far."""
    seen: Counter[tuple[str, ...]] = Counter()
    numbered = {}
    for line in lines:
        seen[line.wording] += 1
        numbered[line.wording, seen[line.wording]] = line
    return numbered


def _is_log_entry(line: Line) -> bool:
    return any(mark in line.record for mark in _LOG_MARKS)


def _is_learning(line: Line) -> bool:
    is_proposal = "wave_id" in line.record and not any(mark in line.record for mark in _STORE_MARKS)
    return not is_proposal and not _is_log_entry(line)


# Merging two versions of one record, field by field.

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
    """One field of a record."""

    meaning: Any  # the same however the host spells it; None for a field that is missing or at its default
    spelling: Record  # the keys and values that hold it


_MISSING = Field(None, {})


def fields_of(record: Record) -> dict[str, Field]:
    """Returns the record's fields by today's names, whichever older keys hold them."""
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
    if name in TRIGGER_FIELDS:
        return strings_of(spelling, name) or None
    value = next((value for value in spelling.values() if value is not None), None)
    if name in _DATES:
        return parse_time(value) or value or None
    if value in _DEFAULTS.get(name, ()):
        return None
    return value


def merge_record(base: Line | None, ours: Line, theirs: Line, *, adds_up: bool = True) -> Line | None:
    """Merges two lines field by field. Returns None if both changed a field, and no rule settles that.

    With `adds_up`, confidence and occurrences are tallies, to which both sides contribute.
    """
    old: dict[str, Field] = {}
    tallies: Record = {}
    if base:
        if base.record == theirs.record:
            return ours
        if base.record == ours.record:
            return theirs
        old = fields_of(base.record)
        if adds_up:
            tallies = _tallies(base, ours, theirs)
    # An order that does not depend on who merges whom, so that both get the same record.
    sides = sorted((ours.record, theirs.record), key=lambda record: (-len(record), jsonline.dumps(record)))
    first, second = map(fields_of, sides)
    merged: Record = {}
    for name in first | second:
        if name in tallies:
            merged[name] = tallies[name]
            continue
        was, one, other = (fields.get(name, _MISSING) for fields in (old, first, second))
        spelling = _changed_by_one(was, one, other)
        if spelling is None:
            spelling = _changed_by_both(name, was, one, other)
        if spelling is None:
            return None
        merged |= spelling
    for side in (ours, theirs):
        if side.record == merged:
            return side
    return Line.of(merged)


def _tallies(base: Line, ours: Line, theirs: Line) -> Record:
    """Returns the merged confidence and occurrences, each only if both sides changed it.

    Rises add up, but for those that both sides are known to share. Of two falls only the larger counts:
    after a squash or a criss-cross they may be one and the same.
    """
    shared = _shared_confirmations(base, ours, theirs)
    tallies: Record = {}
    confidence = _tallied_confidence(base, (ours, theirs), shared)
    if confidence is not None:
        tallies["confidence"] = confidence
    gains = [occurrences(side) - occurrences(base) for side in (ours, theirs)]
    if all(gains):
        counted_twice = max(0, min(*gains, shared))
        tallies["occurrences"] = max(1, occurrences(base) + sum(gains) - counted_twice)
    return tallies


def _shared_confirmations(base: Line, ours: Line, theirs: Line) -> float:
    """Returns how many confirmations since the base both sides have. It is all, if their last is the same."""
    was, mine, yours = (line.record.get("last_reinforced") for line in (base, ours, theirs))
    if mine == yours != was:
        return inf
    on_both_sides = set(merged_from(ours.record)) & set(merged_from(theirs.record))
    return len(on_both_sides - set(merged_from(base.record)))


def _tallied_confidence(base: Line, sides: Sequence[Line], shared: float) -> float | None:
    was = confidence_of(base.record)
    if was is None:
        return None
    rises, falls = [], []
    for side in sides:
        confidence = confidence_of(side.record)
        if confidence is None or confidence == was:
            return None
        step = confidence - was
        rise = step
        if side.expires != base.expires:
            # A confirmation renews the expiry, and may hide some decay behind its rise.
            rise = CONFIRMATION * ceil(step / CONFIRMATION - 1e-6)
        rises.append(max(0.0, rise))
        falls.append(rises[-1] - step)
    counted_twice = min(*rises, shared * CONFIRMATION)
    return clamped_confidence(was + sum(rises) - counted_twice - max(falls))


def _changed_by_one(was: Field, one: Field, other: Field) -> Record | None:
    """Returns the merged field's keys and values, or None if the sides changed it in different ways."""
    if one.meaning == other.meaning:
        if one.spelling == was.spelling:
            return other.spelling
        return one.spelling
    if one.meaning == was.meaning:
        return other.spelling
    if other.meaning == was.meaning:
        return one.spelling
    return None


def _changed_by_both(name: str, was: Field, one: Field, other: Field) -> Record | None:
    """Returns the keys and values of a field that both sides changed, or None if no rule settles it."""
    if name in _BOOKKEEPING:
        return one.spelling or other.spelling
    if name == MERGED_FROM:
        return {name: list(dict.fromkeys(merged_from(one.spelling) + merged_from(other.spelling)))}
    if name in TRIGGER_FIELDS:
        return _merged_list(name, was.meaning or [], one.meaning or [], other.meaning or [])
    if name not in (*_DATES, "confidence", "occurrences"):
        return None
    numbers = [field for field in (one, other) if type(field.meaning) in (int, float)]
    if not numbers:
        return None
    if name == "created_at":
        return min(numbers, key=lambda field: field.meaning).spelling
    return max(numbers, key=lambda field: field.meaning).spelling


def _merged_list(name: str, old: list[str], mine: list[str], yours: list[str]) -> Record:
    """Returns the field with what either side added, and without what either removed."""
    removed = set(old) - (set(mine) & set(yours))
    values = [value for value in dict.fromkeys(mine + yours) if value not in removed]
    if not values:
        return {}
    return {name: values}
