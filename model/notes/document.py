"""A file of notes, split into its front matter and its body."""

import re
from typing import NamedTuple

from proposals_tui.model.notes.front_matter import FrontMatter, read_front_matter

_BLOCK_BEGINS = re.compile(r"<!--\s*proposals-tui: begin\b")
_BLOCK_ENDS = re.compile(r"<!--\s*proposals-tui: end\b")


class Document(NamedTuple):
    """Holds a file's parts. In `lines` all but the body is blank, so that each line keeps its number."""

    front_matter: FrontMatter | None
    lines: list[str]
    has_exported_block: bool

    @property
    def is_about_the_user(self) -> bool:
        return self.front_matter is not None and self.front_matter.is_about_the_user

    def whole_text(self) -> str:
        """Returns the body as it was written, after what the front matter says about it."""
        parts = ["\n".join(self.lines).strip()]
        if front := self.front_matter:
            parts = [front.title, front.text("description"), front.other_fields(), *parts]
        return "\n\n".join(filter(None, parts))


def read_document(text: str) -> Document:
    """Returns the parts of a file's text. Raises `TooLong` if its front matter is over the limit."""
    # Text pasted from a web page has no-break spaces, after which Markdown sees no heading or item.
    lines = text.replace("\N{NO-BREAK SPACE}", " ").split("\n")
    front_matter, taken = read_front_matter(lines)
    lines[:taken] = [""] * taken
    exported = _exported_lines(lines)
    for number in exported:
        lines[number] = ""
    return Document(front_matter, lines, bool(exported))


def _exported_lines(lines: list[str]) -> list[int]:
    """Returns the numbers of the lines that `export` wrote. They hold learnings that the store has."""
    numbers: list[int] = []
    begin = None
    for number, line in enumerate(lines):
        if _BLOCK_BEGINS.match(line.strip()):
            begin = number
        elif begin is not None and _BLOCK_ENDS.match(line.strip()):
            numbers += range(begin, number + 1)
            begin = None
    return numbers
