"""Notes that agents have written elsewhere, as proposals."""

import re
from itertools import pairwise
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.identity import canonical
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import LIMITS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.sentences import STOPS
from proposals_tui.model.records.text import counted, utf16_length

IMPORTED_WAVE = "imported"
_CONFIDENCE = 0.7  # a note has none
_REPEATED_START = 48
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:(.*?)^---[ \t]*$|(.*?)^$)", re.DOTALL | re.MULTILINE)
_INDEX_ENTRY = re.compile(r"\[[^]]*\]\([^):]+\.md\)")
_ORIGIN = re.compile(r"From .+?(?=, under “|\.(?: |$))")
_FROM_CLAUDE = re.compile(r"From Claude's note (.+?\.md)\b")


class Note(NamedTuple):
    subject: str
    text: str
    heading: str = ""

    @property
    def id(self) -> str:
        """From the text alone, so that a note is offered again only once that changes."""
        return str(uuid5(NAMESPACE_OID, canonical(self.text)))


def _field(front_matter: str, name: str) -> str:
    """Line by line, since a model's YAML is not always valid. Deeper lines continue a value."""
    found = re.search(rf"(?m)^([ \t]*){name}:[ \t]*(?:[>|][+-]?)?(.*(?:\n\1[ \t]+.*)*)", front_matter)
    value = " ".join(found[2].split()) if found else ""
    return value[1:-1] if value[:1] + value[-1:] in ('""', "''") else value


def notes_in(text: str) -> tuple[list[Note], str]:
    """A file with front matter or without a list is one note. Otherwise each item of its lists is.

    Also says what was left out, if anything was.
    """
    if found := _FRONT_MATTER.match(text):
        front_matter, text = found[1] or found[2] or "", text[found.end() :]
        if re.search(r"""(?im)(?:^|[{,])\s*type:\s*["']?user\b""", front_matter):
            return [], "it is about you, and the store is often committed"
        name, summary, body = (
            _field(front_matter, "name"),
            _field(front_matter, "description"),
            " ".join(text.split()),
        )
        if name or summary or _field(front_matter, "type"):
            lead = "" if body.startswith(summary) else summary if summary[-1] in STOPS else f"{summary}."
            whole = f"{lead} {body}".strip() or name
            return [Note(name or whole, whole)] if whole else [], ""
    from markdown_it import MarkdownIt  # slow to import

    lines, items, heading, loose = text.split("\n"), [], "", 0
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
    for token, following in pairwise([*tokens, *tokens[-1:]]):
        if token.type == "heading_open" and not token.level:
            heading = following.content
        elif token.type == "list_item_open" and token.level == 1 and token.map:
            item = " ".join(" ".join(lines[slice(*token.map)]).split()[1:])
            items.append(Note(item := re.sub(r"^\[[ xX]\] ", "", item), item, heading))
        elif token.map and not token.level and not token.type.endswith("_list_open") and token.type != "hr":
            loose += 1
    if not items:
        return [Note(heading or text, " ".join(text.split()))] if loose else [], ""
    lessons = [note for note in items if note.text and not _INDEX_ENTRY.match(note.text)]
    return lessons, f"{counted(loose, 'paragraph')} outside its lists" if loose else ""


def _split(text: str, limit: int) -> tuple[str, str]:
    """What fits, up to the end of a word, and the rest."""
    end = limit
    while (over := utf16_length(text[:end]) - limit) > 0:
        end -= (over + 1) // 2
    if end < len(text) and " " in text[end // 2 : end + 1]:
        end = text.rindex(" ", 0, end + 1)
    return text[:end], text[end:].strip()


def as_proposal(note: Note, source: str, is_claudes: bool, now: float) -> tuple[Record, str]:
    """The record, and a sentence on what did not fit."""
    insight, overflow = _split(note.text, LIMITS["insight"])
    origin = f"From Claude's note {source}" if is_claudes else f"From {source}"
    origin += f", under “{note.heading}”." if note.heading else "."
    evidence, lost = _split(
        " ".join(f"{origin} {overflow and 'It goes on:'} {overflow}".split()), LIMITS["evidence"]
    )
    title = " ".join(note.subject.replace("**", "").split()) or note.text
    # The host's line holds the subject too, so one that only repeats the text must leave room.
    subject, more = _split(title, _REPEATED_START if note.subject == note.text else LIMITS["subject"] - 1)
    record = {
        "id": note.id,
        "created_at": stamp(now),
        "wave_id": IMPORTED_WAVE,
        "type": "convention",
        "subject": f"{subject}…" if more else subject,
        "insight": insight,
        "evidence": evidence,
        "confidence": _CONFIDENCE,
        "schema_version": 1,
    }
    cut = f"{source} is too long for an insight: its last {len(overflow):,} characters are in the evidence"
    cut += (
        f", but for {len(lost):,} that stay in the original alone." if lost else ", which agents don't get."
    )
    return record, cut if overflow else ""


def evidence_less_origin(line: Line) -> str:
    """An imported note is not about the file that it was taken from."""
    found = _ORIGIN.match(line.evidence) if line.wave == IMPORTED_WAVE else None
    return line.evidence[found.end() :] if found else line.evidence


def claudes_note(line: Line) -> str | None:
    """The name of the file that an imported proposal came from, if Claude loads that."""
    found = _FROM_CLAUDE.match(line.evidence) if line.wave == IMPORTED_WAVE else None
    return found[1] if found else None
