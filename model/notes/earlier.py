"""Recognising notes that release 1.2 imported. It divided files otherwise, so its ids are not today's."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from proposals_tui.model.notes.note import Note, id_of
from proposals_tui.model.records.identity import canonical
from proposals_tui.model.records.sentences import STOPS

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:(.*?)^---[ \t]*$|(.*?)^$)", re.DOTALL | re.MULTILINE)


class _Piece(NamedTuple):
    """Holds what 1.2 took as one note."""

    text: str
    lines: range


class EarlierImport:
    """Knows what 1.2 took from one file, as far as that is still queued or was decided.

    `whole_texts` are the texts of the known records that hold this file undivided. They show which entries
    it had then, once more have been added and its id is another.
    """

    def __init__(self, text: str, known_ids: Container[str], whole_texts: Iterable[str]) -> None:
        self._lines = text.split("\n")
        self._whole_texts = [canonical(whole) for whole in whole_texts]
        self._known_lines: set[int] = set()
        for piece in _pieces_of(text):
            if id_of(piece.text) in known_ids:
                self._known_lines.update(piece.lines)

    def holds(self, note: Note) -> bool:
        """Returns whether the person has already been offered most of the note's text."""
        lines = self._lines[note.lines.start : note.lines.stop]
        written = canonical(" ".join(lines))
        if note.headings and any(written in whole for whole in self._whole_texts):
            return True
        known = [self._lines[number] for number in note.lines if number in self._known_lines]
        return 2 * len(canonical(" ".join(known))) > len(written)


def _pieces_of(text: str) -> list[_Piece]:
    """Returns the notes exactly as 1.2 found them, since their ids depend on each character."""
    from markdown_it import MarkdownIt  # slow to import

    every_line = range(text.count("\n") + 1)
    if found := _FRONT_MATTER.match(text):
        body = text[found.end() :]
        if whole := _described_note(found[1] or found[2] or "", " ".join(body.split())):
            return [_Piece(whole, every_line)]
        text = "\n" * found[0].count("\n") + body
    lines = text.split("\n")
    items = []
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.type == "list_item_open" and token.level == 1 and token.map:
            _bullet, *words = " ".join(lines[slice(*token.map)]).split() or [""]
            items.append(_Piece(re.sub(r"^\[[ xX]\] ", "", " ".join(words)), range(*token.map)))
    return items or [_Piece(text, every_line)]


def _described_note(front_matter: str, body: str) -> str:
    """Returns the text of a file that its front matter made one note, and nothing for any other."""
    name = _field(front_matter, "name")
    summary = _field(front_matter, "description")
    if not (name or summary or _field(front_matter, "type")):
        return ""
    if body.startswith(summary):
        return body or name
    if summary[-1] not in STOPS:
        summary += "."
    return f"{summary} {body}"


def _field(front_matter: str, name: str) -> str:
    found = re.search(rf"(?m)^([ \t]*){name}:[ \t]*(?:[>|][+-]?)?(.*(?:\n\1[ \t]+.*)*)", front_matter)
    if not found:
        return ""
    value = " ".join(found[2].split())
    if value[:1] + value[-1:] in ('""', "''"):
        return value[1:-1]
    return value
