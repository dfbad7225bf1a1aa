"""The sections of a prompt that tell an agent what the project already knows."""

import time
from collections.abc import Iterable
from importlib.resources import files
from math import inf

from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.files import layout
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import terminal_safe_json
from proposals_tui.model.safety.secrets import mask_record
from proposals_tui.store.advice.advisor import Advisor
from proposals_tui.store.git.ignored import holds_secrets

# In characters. The largest real store fits.
_ROOM_FOR_LEARNINGS = 160_000
_ROOM_FOR_THE_REST = 40_000
_ROOM_FOR_FILE_NAMES = 12_000


def text_of(name: str) -> str:
    """Returns the text of one of the Markdown files in this folder."""
    return files(__package__).joinpath(name).read_text("utf-8")


def how_to_tie() -> str:
    """Returns the instructions for suggesting a lesson's paths and cues, under a heading of their own."""
    return text_of("triggers.md")


def section(title: str, records: Iterable[Record], room: float = inf) -> str:
    """Returns a heading and as many records as fit, one JSON object a line, with secrets masked.

    Without any record it returns nothing.
    """
    rows = []
    for record in records:
        row = terminal_safe_json(jsonline.dumps(mask_record(record))) + "\n"
        room -= len(row)
        if room < 0:
            break
        rows.append(row)
    if not rows:
        return ""
    return f"\n## {title}\n\n{''.join(rows)}"


def in_short(line: Line) -> Record:
    """Returns as much of a record as it takes to see whether another repeats it."""
    return {"id": line.id, "type": line.type, "subject": line.subject, "insight": line.insight}


def what_is_known(advisor: Advisor, snapshot: Snapshot) -> str:
    """Returns the sections on the store, the queue, the instruction files and past discards.

    Where there are too many records, the newest are sent.
    """
    advisor.notice_changes()
    return known_sections(
        advisor,
        learnings=reversed(live_learnings(snapshot)),
        pending=reversed(snapshot.pending),
        passages=_without_repeats(advisor.passages),
        discards=reversed(snapshot.tables[Role.REJECTED].records),
    )


def known_sections(
    advisor: Advisor,
    *,
    learnings: Iterable[Line],
    pending: Iterable[Line],
    passages: list[Passage],
    discards: Iterable[Line],
) -> str:
    """Returns a section for each kind, with the first that fit. No file that git ignores is quoted."""
    texts = advisor.repository.shown_lines({passage.path for passage in passages})
    shown = [passage._asdict() for passage in passages if texts[passage.path]]
    noted = (in_short(line) | {"note": discard_note(line)} for line in discards)
    return (
        section("Learnings", map(in_short, learnings), _ROOM_FOR_LEARNINGS)
        + section("Other pending proposals", map(in_short, pending), _ROOM_FOR_THE_REST)
        + section("Passages of instruction files", shown, _ROOM_FOR_THE_REST)
        + section("Discarded earlier, with the reviewer's note", noted, _ROOM_FOR_THE_REST)
    )


def file_names(advisor: Advisor) -> str:
    """Returns a section that lists the project's files, so that an agent need not search for its paths.

    For a large project it returns nothing, since a part of the list would mislead.
    """
    paths = advisor.repository.files()
    if len(paths) > _ROOM_FOR_FILE_NAMES:
        return ""
    by_folder: dict[str, list[str]] = {}
    for path in sorted(paths):
        if not path.startswith(f"{layout.STORE}/") and not holds_secrets(path):
            folder, _, name = path.rpartition("/")
            by_folder.setdefault(folder or ".", []).append(name)
    rows = [{"folder": folder, "files": names} for folder, names in by_folder.items()]
    listing = section("Files of the project", rows)
    if len(listing) > _ROOM_FOR_FILE_NAMES:
        return ""
    return listing


def live_learnings(snapshot: Snapshot) -> list[Line]:
    """Returns the learnings that have not expired, oldest first."""
    now = time.time()
    return [line for line in snapshot.learnings.records if not line.has_expired(now)]


def _without_repeats(passages: Iterable[Passage]) -> list[Passage]:
    """Returns the passages without the single sentences that follow each long paragraph."""
    whole: list[Passage] = []
    for passage in passages:
        if whole and passage.path == whole[-1].path and passage.text in whole[-1].text:
            continue
        whole.append(passage)
    return whole
