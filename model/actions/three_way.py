"""Merging two branches' versions of a shared file, by id and field.

Git does not tell a merge driver which file it has, so each record's own keys say which rules apply to it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import ceil, inf
from typing import Any, NamedTuple

from proposals_tui.model.actions.decisions import occurrences
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.fields import (
    as_text,
    clamped_confidence,
    confidence_of,
    id_of,
    key_for,
    paths_of,
    text_of,
    type_of,
)
from proposals_tui.model.records.host_forms import CONFIRMATION, MERGED_FROM, merged_from
from proposals_tui.model.records.jsonline import BOM, Record
from proposals_tui.model.records.line import Line

_LOG_MARKS = ("_archived_at", "_archive_reason", "_rejected_at", "_rejected_reason")
_STORE_MARKS = ("source_session", "_provenance", "scope", "occurrences", "expires_at")

Key = Callable[[Line], Hashable]


class Versions(NamedTuple):
    """The lines of one file, or of one record in it."""

    base: Sequence[Line]
    ours: Sequence[Line]
    theirs: Sequence[Line]


class Merged(NamedTuple):
    lines: list[Line]
    # One line for each record whose two versions are both in `lines`, for a person to choose from.
    disputed: list[Line]

    @property
    def conflicts(self) -> list[Line]:
        """The disputed learnings. Two versions of a proposal can wait for the review that it gets anyway."""
        return [line for line in self.disputed if _is_learning(line)]


def merge(base: Sequence[Line], ours: Sequence[Line], theirs: Sequence[Line]) -> Merged:
    """Our lines in their order, then their additions. Blank lines and a BOM are left out."""
    key = identity(base)
    old, mine, yours = (grouped(lines, key) for lines in (base, ours, theirs))
    merged = Merged([], [])
    for name in mine | yours:
        one = merge_versions(Versions(old.get(name, ()), mine.get(name, ()), yours.get(name, ())))
        merged.lines.extend(one.lines)
        merged.disputed.extend(one.disputed)
    return merged


def identity(base: Sequence[Line]) -> Key:
    """What makes lines versions of one record."""
    ids = {line.id for line in base}
    handles = {line.id for line in base if line.id and not line.has_own_id}

    def key(line: Line) -> Hashable:
        if not line.id:
            return content(line)
        if _is_log_entry(line):  # one record can rightly be archived or rejected several times
            return line.id, *(as_text(line.record.get(mark)) for mark in _LOG_MARKS)
        # The host's migration gives an id to a record that had none.
        if handles and line.id not in ids and (handle := id_of(line.record | {"id": None})) in handles:
            return handle
        return line.id

    return key


def content(line: Line) -> bytes:
    """The line's bytes, whatever editor or checkout saved it."""
    return line.raw.removeprefix(BOM).removesuffix(b"\r")


def grouped(lines: Iterable[Line], key: Key) -> dict[Hashable, list[Line]]:
    groups: dict[Hashable, list[Line]] = {}
    for line in lines:
        if not line.is_blank:
            plain = Line(line.raw.removeprefix(BOM)) if line.raw.startswith(BOM) else line
            groups.setdefault(key(plain), []).append(plain)
    return groups


def merge_versions(versions: Versions) -> Merged:
    """The merge of one record, which a side may hold once, not at all or several times."""
    base, ours, theirs = versions
    if not ours and not theirs:
        return Merged([], [])
    some = (ours or theirs)[0]
    if not some.id:
        return Merged(list(ours if len(ours) >= len(theirs) else theirs), [])
    if all(len(lines) <= 1 for lines in versions):
        lines = _merge_one(*(lines[0] if lines else None for lines in versions))
        is_disputed = len(lines) > 1
    else:
        lines, is_disputed = _merge_by_wording(base, ours, theirs)
    # Records without an id that differ are simply two records.
    return Merged(lines, [some] if is_disputed and some.has_own_id and not _is_log_entry(some) else [])


def _merge_one(base: Line | None, ours: Line | None, theirs: Line | None) -> list[Line]:
    if ours and theirs:
        merged = merge_record(base, ours, theirs, adds_up=_is_learning(ours) and _is_learning(theirs))
        return [merged] if merged else [ours, theirs]
    left = ours or theirs
    if not left or not base or not (base.has_own_id and left.has_own_id):
        return [left] if left else []
    return [left] if _is_learning(left) and _is_wanted(left, base) else []


def _is_wanted(line: Line, base: Line) -> bool:
    """Has somebody reworded, confirmed, extended or rescoped it? The host alone only lowers confidence."""
    lives_longer = line.expires and base.expires and line.expires > base.expires
    is_reworded = (line.wording, line.paths) != (base.wording, base.paths)
    is_confirmed = line.record.get("last_reinforced") != base.record.get("last_reinforced")
    return bool(lives_longer or is_reworded or is_confirmed or line.confidence > base.confidence)


def _merge_by_wording(*versions: Sequence[Line]) -> tuple[list[Line], bool]:
    """Where an id is on several lines, as after an unsettled conflict, each wording is merged by itself."""
    base, ours, theirs = map(_numbered, versions)
    merged = [_merge_one(base.get(key), ours.get(key), theirs.get(key)) for key in ours | theirs]
    lines = [line for some in merged for line in some]
    if ours and theirs and not lines:  # each side kept what the other removed
        return [*ours.values(), *theirs.values()], True
    old, mine, yours = ({wording for wording, _ in side} for side in (base, ours, theirs))
    both_reworded = bool(mine - old - yours and yours - old - mine)
    return lines, both_reworded or any(len(some) > 1 for some in merged)


def _numbered(lines: Sequence[Line]) -> dict[tuple[tuple[str, ...], int], Line]:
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

    With `adds_up`, confidence and occurrences are tallies, to which both sides contribute.
    """
    if base and base.record in (ours.record, theirs.record):
        return ours if base.record == theirs.record else theirs
    old = fields_of(base.record) if base else {}
    # An order that does not depend on who merges whom, so that both get the same record.
    sides = sorted((ours.record, theirs.record), key=lambda record: (-len(record), jsonline.dumps(record)))
    first, second = map(fields_of, sides)
    tallies = _tallies(base, ours, theirs) if base and adds_up else {}
    merged: Record = {}
    for name in first | second:
        was, one, other = (fields.get(name, _MISSING) for fields in (old, first, second))
        spelling = {name: tallies[name]} if name in tallies else _one_sides(was, one, other)
        if spelling is None:
            spelling = _both_sides(name, was, one, other)
        if spelling is None:
            return None
        merged |= spelling
    return next((line for line in (ours, theirs) if line.record == merged), None) or Line.of(merged)


def _tallies(base: Line, *sides: Line) -> Record:
    """Confidence and occurrences, where both sides changed them.

    Rises add up, but for those that both sides are known to share. Of two falls only the larger counts:
    after a squash or a criss-cross they may be one and the same.
    """
    one, other = (set(merged_from(side.record)) - set(merged_from(base.record)) for side in sides)
    stamps = [line.record.get("last_reinforced") for line in (base, *sides)]
    shared = inf if stamps[0] != stamps[1] == stamps[2] else len(one & other)
    tallies: Record = {}
    was, *now = (confidence_of(line.record) for line in (base, *sides))
    if (
        was is not None
        and len(steps := [value - was for value in now if value is not None and value != was]) == 2
    ):
        # A confirmation renews the expiry, and may hide some decay behind its rise.
        rises = [
            max(
                0.0, step if side.expires == base.expires else CONFIRMATION * ceil(step / CONFIRMATION - 1e-6)
            )
            for side, step in zip(sides, steps, strict=True)
        ]
        fall = max(rise - step for rise, step in zip(rises, steps, strict=True))
        tallies["confidence"] = clamped_confidence(
            was + sum(rises) - min(*rises, shared * CONFIRMATION) - fall
        )
    if all(gains := [occurrences(side) - occurrences(base) for side in sides]):
        tallies["occurrences"] = max(1, occurrences(base) + sum(gains) - max(0, min(*gains, shared)))
    return tallies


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
    if name == MERGED_FROM:
        return {name: list(dict.fromkeys(merged_from(one.spelling) + merged_from(other.spelling)))}
    if name == "file_paths":
        old, mine, yours = (dict.fromkeys(field.meaning or ()) for field in (was, one, other))
        paths = [path for path in mine | yours if path not in old or (path in mine and path in yours)]
        return {name: paths} if paths else {}
    if name in (*_DATES, "confidence", "occurrences"):
        choose: Callable[..., Field] = min if name == "created_at" else max
        if numbers := [field for field in (one, other) if type(field.meaning) in (int, float)]:
            return choose(numbers, key=lambda field: field.meaning).spelling
    return None
