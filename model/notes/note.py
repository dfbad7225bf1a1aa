"""One note of a file, and the proposal that it becomes."""

from collections.abc import Container
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from proposals_tui.model.notes.outline import as_lead
from proposals_tui.model.notes.signs import says_nothing
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.identity import canonical
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import LIMITS
from proposals_tui.model.records.notes import HEADING_SEPARATOR, IMPORTED_WAVE, SUMMARY_LABEL, without_bold
from proposals_tui.model.records.text import utf16_length
from proposals_tui.model.safety.personal import find_personal
from proposals_tui.model.safety.secrets import mask

_CONFIDENCE = 0.7  # a note has none
_LONGEST_SUBJECT = LIMITS["subject"] - 6  # which leaves room for “…” and the start of the id
# The host's line holds the subject too, so one that only repeats the text must leave room.
_SHORT_SUBJECT = 48
_LEAST_OF_THE_BODY = 24


class Note(NamedTuple):
    body: str
    lines: range  # where the body stands in its file
    headings: tuple[str, ...] = ()  # from the outermost to the line that leads its list
    title: str = ""  # from the front matter
    more: str = ""  # the file of further notes that a heading links to

    @property
    def context(self) -> list[str]:
        """Returns the headings that add to the body's sense."""
        return [without_bold(heading) for heading in self.headings if not says_nothing(heading)]

    @property
    def text(self) -> str:
        """Returns the note after its headings, so that it can stand alone."""
        return self._after(self.context)

    @property
    def id(self) -> str:
        # Stored ids rest on headings without any pair of stars.
        return id_of(self._after([heading.replace("**", "") for heading in self.context]))

    def _after(self, headings: list[str]) -> str:
        return f"{as_lead(HEADING_SEPARATOR.join(headings))} {self.body}" if headings else self.body


class Proposed(NamedTuple):
    record: Record
    overflow: int  # characters that did not fit in the insight
    lost: int  # those of them that did not fit in the evidence either


def id_of(text: str) -> str:
    """Returns an id from the text alone, so that a note is offered again only once that changes."""
    return str(uuid5(NAMESPACE_OID, canonical(text)))


def as_proposal(note: Note, origin: str, fields: str, taken_subjects: Container[str], now: float) -> Proposed:
    """Returns the note's record. `origin` names its file, and `fields` is the rest of its front matter."""
    insight, overflow = _split(note.text, LIMITS["insight"])
    evidence = f"From {origin}"
    if note.more:
        evidence += f" (more in {note.more})"
    if note.headings:
        evidence += f", under “{note.headings[-1]}”"
    evidence += "."
    if fields:
        evidence += f" Its front matter has {fields}."
    if overflow:
        evidence += f" It goes on: {overflow}"
    evidence, lost = _split(evidence, LIMITS["evidence"])
    record = {
        "id": note.id,
        "created_at": stamp(now),
        "wave_id": IMPORTED_WAVE,
        "type": "convention",
        "subject": _subject_of(note, taken_subjects),
        "insight": insight,
        "evidence": evidence,
        "confidence": _CONFIDENCE,
        "schema_version": 1,
    }
    return Proposed(record, len(overflow), len(lost))


def _subject_of(note: Note, taken: Container[str]) -> str:
    """Returns the note's title, or the start of its summary, or else its start from the nearest heading on.

    No two notes get the same, since the host's prune keeps one learning of each subject.
    """
    plain_body = without_bold(note.body)
    if note.title:
        text, length = note.title, _LONGEST_SUBJECT
    elif plain_body.startswith(SUMMARY_LABEL):  # the heading of such an entry is often only its number
        text, length = plain_body.removeprefix(SUMMARY_LABEL), _SHORT_SUBJECT
    elif note.context:
        lead = as_lead(note.context[-1])
        text, length = f"{lead} {note.body}", max(_SHORT_SUBJECT, len(lead) + _LEAST_OF_THE_BODY)
    else:
        text, length = note.body, _SHORT_SUBJECT
    for limit in (min(length, _LONGEST_SUBJECT), _LONGEST_SUBJECT):
        subject, rest = _split(without_bold(text) or text, limit)
        if rest:
            subject += "…"
        if subject not in taken:
            return subject
    return f"{subject} {note.id[:4]}"


def _split(text: str, limit: int) -> tuple[str, str]:
    """Returns as much as fits in the limit, up to the end of a word, and the rest.

    Half a secret or half an address could no longer be found, so secrets are masked first, and an
    address stays whole.
    """
    text = mask(text)
    end = limit
    excess = utf16_length(text[:end]) - limit
    while excess > 0:
        end -= (excess + 1) // 2  # a character takes one unit or two
        excess = utf16_length(text[:end]) - limit
    if end < len(text) and " " in text[end // 2 : end + 1]:
        end = text.rindex(" ", 0, end + 1)
    if end < len(text):
        end = next((found.start for found in find_personal(text) if 0 < found.start < end < found.end), end)
    return text[:end], text[end:].strip()
