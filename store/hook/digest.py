"""Reading the shared files into the answers that the hook keeps. It runs only after they have changed.

A decision changes a line or two, so each line's result is kept under the line's hash and used again.
"""

from __future__ import annotations

import json
import os
import time
from hashlib import blake2b
from itertools import accumulate, pairwise

from proposals_tui.model.delivery.headwords import headwords_of
from proposals_tui.model.delivery.lesson import Lesson, longer_ids
from proposals_tui.model.files import layout
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import IMPORTED_WAVE
from proposals_tui.model.records.private_drafts import is_for_user
from proposals_tui.model.records.succession import in_its_place
from proposals_tui.store.disk.origin import FOREIGN
from proposals_tui.store.disk.private_file import APPENDIX
from proposals_tui.store.hook.cache import PARTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

    from proposals_tui.store.disk.store_folder import StoreFolder

QUEUES = (layout.QUEUE, layout.PRIVATE_QUEUE)
_MOST_BYTES = 2**28
_FEWEST_NEW_LINES = 50  # that one hook reads, however late it is


def read_learnings(
    folder: StoreFolder, earlier: dict[str, Any], deadline: float, *, in_outline: bool
) -> dict[str, Any]:
    """Returns the store as the hook keeps it.

    The lessons are a table, kept by its columns since those are quicker to parse: `keys` (each line's hash),
    `ids`, `expiries` and `headwords`. The appendix has the lessons in full, and `starts` says where.
    `others` has the id and expiry of each line that agents don't get, by its hash.
    New lines that are not reached by the deadline are left out, and the next hook goes on with them.
    `in_outline` spares new lines the scan and the cues, which tell nothing of circumstances.
    """
    known_entries = _entries_in(earlier) if earlier else {}
    known_others = earlier.get("others", {})
    make_lesson = _lesson_of
    if in_outline:
        make_lesson = _outline_of
    raws = _lines_of(folder, layout.LEARNINGS)
    entries, others = {}, {}
    new_lines = 0
    is_partial = False
    for raw in raws or ():
        key = _hash(raw)
        if key in known_entries:
            entries[key] = known_entries[key]
        elif key in known_others:
            others[key] = known_others[key]
        elif new_lines >= _FEWEST_NEW_LINES and time.time() > deadline:
            is_partial = True
        else:
            new_lines += 1
            line = Line(raw)
            lesson = make_lesson(line)
            if lesson:
                row = json.dumps(lesson.as_row(), separators=(",", ":")).encode()
                entries[key] = (lesson.id, lesson.expires, headwords_of(lesson), row)
            else:
                others[key] = [line.id, line.expires]
    has_records = bool(entries) or any(id_ for id_, _ in others.values())
    ids, expiries, headwords, rows = ([entry[column] for entry in entries.values()] for column in range(4))
    return {
        "keys": list(entries),
        "ids": ids,
        "expiries": expiries,
        "headwords": headwords,
        "starts": list(accumulate(map(len, rows), initial=0)),
        "others": others,
        "hash": _hash(" ".join([*entries, *others]).encode()),
        "is_readable": has_records or (raws is not None and _is_json_lines(raws)),
        PARTIAL: is_partial,
        APPENDIX: b"".join(rows),
    }


def _entries_in(store: dict[str, Any]) -> dict[str, tuple[Any, ...]]:
    """Returns each lesson's id, expiry, headwords and row, by its line's hash."""
    rows = [store[APPENDIX][start:end] for start, end in pairwise(store["starts"])]
    entries = zip(store["ids"], store["expiries"], store["headwords"], rows, strict=True)
    return dict(zip(store["keys"], entries, strict=True))


def _lesson_of(line: Line) -> Lesson | None:
    """Returns the line as a lesson, or None if no agent may get it."""
    from proposals_tui.model.delivery.as_lesson import as_lesson, why_unfit

    if not line.id or why_unfit(line):
        return None
    return as_lesson(line)


def _outline_of(line: Line) -> Lesson | None:
    """Returns the record's text and files as a lesson that is not fit to give, or None if it is no record."""
    from proposals_tui.model.delivery.as_lesson import paths_of, text_of_lesson

    if not line.id:
        return None
    return Lesson(line.id, text_of_lesson(line), paths_of(line), line.globs)


def _is_json_lines(raws: list[bytes]) -> bool:
    """Says whether the file is JSON Lines at all, and not UTF-16 or one JSON array."""
    from proposals_tui.model.files.damage import wrong_format

    return wrong_format([Line(raw) for raw in raws]) is None


def read_queue(folder: StoreFolder, learning_ids: Collection[str], earlier: dict[str, Any]) -> dict[str, Any]:
    """Returns what the hook needs of the pending proposals, and the short ids that must be longer.

    As in `Snapshot.pending`, a proposal is pending if it is valid and no outcome has its id.
    """
    known = earlier.get("lines", {})
    lines = {}
    for queue in QUEUES:
        for raw in _lines_of(folder, queue) or ():
            key = _hash(raw)
            lines[key] = (known.get(key) or _facts_of(Line(raw))) | {"queue": queue}
    archived = {line.id: line for line in map(Line, _lines_of(folder, layout.ARCHIVE) or ())}
    pending: dict[str, dict[str, Any]] = {}
    for facts in lines.values():
        if facts["is_valid"] and facts["id"] not in learning_ids and facts["id"] not in archived:
            pending.setdefault(facts["id"], facts)
    for line in map(Line, _lines_of(folder, layout.REJECTED) or ()):
        if line.has_id_in(pending):
            del pending[line.id]
    for_this_store = [one for one in pending.values() if not (one["is_for_user"] and folder.is_in_project)]
    corrected = {in_its_place(facts["replaces"], learning_ids, archived) for facts in for_this_store}
    longer = longer_ids([*learning_ids, *archived, *pending])
    return {
        "lines": lines,
        "pending": len(pending),
        "from_agents": sum(not facts["is_imported"] for facts in pending.values()),
        "last_proposed_at": max([0.0, *(one["at"] for one in pending.values() if one["at"] <= time.time())]),
        "disputed": sorted(corrected.intersection(learning_ids)),
        "disputed_own": _disputes_of_own(folder, pending.values()),
        "longer_ids": {id_: short for id_, short in longer.items() if id_ in learning_ids},
    }


def _disputes_of_own(folder: StoreFolder, pending: Iterable[dict[str, Any]]) -> list[str]:
    """Returns the ids of the user's own lessons that are disputed here, unless the queue was shipped."""
    disputes = [facts for facts in pending if facts["is_for_user"] and facts["replaces"]]
    shipped = {name for name in {facts["queue"] for facts in disputes} if folder.by_git(name) == FOREIGN}
    return sorted({facts["replaces"] for facts in disputes if facts["queue"] not in shipped})


def _facts_of(proposal: Line) -> dict[str, Any]:
    """Returns the little that the hook needs to know of a proposal."""
    return {
        "id": proposal.id,
        "is_valid": bool(proposal.id) and not proposal.proposal_faults,
        "is_imported": proposal.wave == IMPORTED_WAVE,
        "replaces": proposal.replaces,
        "is_for_user": is_for_user(proposal),
        "at": parse_time(proposal.record.get("created_at")) or 0.0,
    }


def learnings_by_hash(folder: StoreFolder) -> dict[str, Line]:
    return {_hash(raw): Line(raw) for raw in _lines_of(folder, layout.LEARNINGS) or ()}


def _lines_of(folder: StoreFolder, name: str) -> list[bytes] | None:
    """Returns a file's lines, which are none if it is missing. Returns None if it can't be read."""
    try:
        path = folder.checked(name)
        if not os.path.exists(path):
            return []
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            return None
        with open(path, "rb") as file:
            return list(filter(None, file.read().split(b"\n")))
    except OSError:
        return None


def _hash(raw: bytes) -> str:
    return blake2b(raw, digest_size=10).hexdigest()
