"""The rules for getting into the queue: proposing, and recovering what was stranded."""

import re

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, add
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import LONGEST_PATH, MOST_PATHS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened, utf16_length
from proposals_tui.model.records.triggers import Triggers, trigger_faults
from proposals_tui.model.records.validation import faults_by_field
from proposals_tui.model.result import Refusal
from proposals_tui.model.safety.secrets import masked

WAVE_NAME = re.compile(r"[A-Za-z0-9_-]{1,200}")


def intake_faults(record: Record) -> list[str]:
    """Returns a sentence for each rule that a new proposal breaks: the schema's, the host CLI's and ours."""
    paths = record.get("file_paths", [])
    by_field = faults_by_field(record)
    if "file_paths" in by_field and Triggers.typed(paths).globs:
        by_field["file_paths"] += ". Give a pattern as --file-globs"
    faults = list(by_field.values())
    if not WAVE_NAME.fullmatch(record["wave_id"]):
        faults.append("wave_id may hold only letters, digits, _ and -")
    if len(paths) > MOST_PATHS:
        faults.append(f"file_paths has {len(paths)} paths, and the limit is {MOST_PATHS}")
    for path in paths:
        if path.startswith("/") or ".." in re.split(r"[\\/]", path):
            faults.append(f"file_paths must be relative and without “..”, unlike {shortened(path)}")
        if utf16_length(path) > LONGEST_PATH:
            faults.append(f"file_paths has a path over {LONGEST_PATH} characters: {shortened(path)}")
    return [*faults, *trigger_faults(record).values()]


def learning_to_replace(snapshot: Snapshot, given: str) -> Line:
    """Returns the stored learning that an agent names by the start of its id. Raises a `Refusal` if none."""
    learnings = snapshot.users_learnings.by_id | snapshot.learnings.by_id
    prefix = given
    if given not in learnings:
        prefix = given.strip("[]()#` ")  # an agent may copy the id with what stands around it
    try:
        return resolve(prefix, learnings, "learning")
    except Refusal as refusal:
        if refusal.code is not SkipCode.NOT_FOUND:
            raise
        raise Refusal(refusal.code, f"{refusal} {_instead_of_replacing(snapshot, prefix)}") from None


def _instead_of_replacing(snapshot: Snapshot, prefix: str) -> str:
    """Returns the next step for an agent whose id names no stored learning."""
    archived = [line for line in snapshot.tables[Role.ARCHIVE].records if line.id.startswith(prefix)]
    if not prefix or not archived:
        return "Give the id that came with the lesson."
    last_form = archived[-1].record
    heir = last_form.get("_superseded_by") or last_form.get("_merged_into")
    if isinstance(heir, str) and heir in snapshot.learnings.by_id:
        return f"The learning {heir} has taken its place."
    return "That one has been retired, so there is nothing to replace."


def already_held(snapshot: Snapshot, proposal: Line, now: float) -> Line | None:
    """Returns the pending proposal or live learning that says the same as this new proposal, if any.

    An expired learning does not count: agents no longer get it, so saying it again is news. A correction
    also says that a learning is wrong, so only the same correction repeats it.
    """
    content = proposal.content_hash
    if disputed := snapshot.disputed_by(proposal):
        candidates = snapshot.disputes.get(disputed.id, [])
    elif content in snapshot.pending_by_content:
        return snapshot.pending_by_content[content]
    elif snapshot.goes_to_user(proposal):
        candidates = snapshot.users_learnings.records
    else:
        candidates = snapshot.learnings.records
    for line in candidates:
        if line.content_hash == content and not line.has_expired(now):
            return line
    return None


def lines_in_wave(snapshot: Snapshot, wave: str) -> int:
    """Counts the wave's lines as the host does for its quota: every one, valid or not."""
    leftovers = set(snapshot.sorted_queue.leftovers)
    return sum(line.wave == wave and line not in leftovers for line in snapshot.queue.records)


def is_known(snapshot: Snapshot, line: Line) -> bool:
    """Tells whether a record with this id is queued or decided."""
    return snapshot.is_known(line.id)


def recover(snapshot: Snapshot, stranded: Line) -> Change:
    """Queues a proposal that was found in an emptied queue or in another worktree."""
    if is_known(snapshot, stranded):
        raise Refusal(SkipCode.ALREADY_DONE, f"{stranded.label} is already queued or decided.")
    edits = [add(Role.QUEUE, Line.of(stranded.record))]
    return Change(Action.RECOVER, stranded.id, edits, f"Recovered {stranded.label} into {stranded.wave}.")


def import_note(snapshot: Snapshot, note: Line) -> Change:
    """Queues a proposal that was made from someone's notes."""
    if is_known(snapshot, note):
        raise Refusal(SkipCode.ALREADY_DONE, f"{masked(note).label} is already queued or decided.")
    return Change(Action.IMPORT, note.id, [add(Role.QUEUE, note)], f"Imported {masked(note).label}.")
