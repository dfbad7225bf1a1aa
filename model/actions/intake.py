"""The rules for getting into the queue: proposing, and recovering what was stranded."""

import re
from collections.abc import Sequence

from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, add
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED, Role
from proposals_tui.model.records.limits import LONGEST_PATH, MOST_PATHS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened, utf16_length
from proposals_tui.model.result import Refusal

WAVE_NAME = re.compile(r"[A-Za-z0-9_-]{1,200}")


def intake_faults(wave: str, paths: Sequence[str]) -> list[str]:
    """What the host's CLI refuses beyond the schema."""
    faults = []
    if not WAVE_NAME.fullmatch(wave):
        faults.append("wave_id may hold only letters, digits, _ and -")
    if len(paths) > MOST_PATHS:
        faults.append(f"file_paths has {len(paths)} paths, and the limit is {MOST_PATHS}")
    for path in paths:
        if path.startswith("/") or ".." in re.split(r"[\\/]", path):
            faults.append(f"file_paths must be relative and without “..”, unlike {shortened(path)}")
        if utf16_length(path) > LONGEST_PATH:
            faults.append(f"file_paths has a path over {LONGEST_PATH} characters: {shortened(path)}")
    return faults


def already_held(snapshot: Snapshot, proposal: Line, now: float) -> Line | None:
    """An expired learning does not count: agents no longer get it, so saying it again is news."""
    content = proposal.content_hash
    stored = (line for line in snapshot.learnings.records if line.content_hash == content)
    unexpired = (line for line in stored if not line.has_expired(now))
    return snapshot.pending_by_content.get(content) or next(unexpired, None)


def lines_in_wave(snapshot: Snapshot, wave: str) -> int:
    """As the host counts for its quota: every line of the wave, valid or not."""
    leftovers = set(snapshot.sorted_queue.leftovers)
    return sum(line.wave == wave and line not in leftovers for line in snapshot.queue.records)


def is_known(snapshot: Snapshot, line: Line) -> bool:
    return any(line.id in snapshot.tables[role].by_id for role in SHARED)


def recover(snapshot: Snapshot, stranded: Line) -> Change:
    if is_known(snapshot, stranded):
        raise Refusal(SkipCode.ALREADY_DONE, f"{stranded.label} is already queued or decided.")
    edits = [add(Role.QUEUE, Line.of(stranded.record))]
    return Change(Action.RECOVER, stranded.id, edits, f"Recovered {stranded.label} into {stranded.wave}.")


def import_note(snapshot: Snapshot, note: Line) -> Change:
    if is_known(snapshot, note):
        raise Refusal(SkipCode.ALREADY_DONE, f"{masked(note).label} is already queued or decided.")
    return Change(Action.IMPORT, note.id, [add(Role.QUEUE, note)], f"Imported {masked(note).label}.")
