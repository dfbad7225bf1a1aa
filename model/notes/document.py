"""A file of notes, split into its front matter and its body."""

from typing import NamedTuple

from proposals_tui.model.notes.exported import ExportedLesson, exported_lines, lessons_in
from proposals_tui.model.notes.front_matter import FrontMatter, read_front_matter


class Document(NamedTuple):
    """Holds a file's parts. In `lines` all but the body is blank, so that each line keeps its number."""

    front_matter: FrontMatter | None
    lines: list[str]
    exported: list[ExportedLesson]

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
    numbers = exported_lines(lines)
    exported = list(lessons_in([lines[number] for number in numbers]))
    for number in numbers:
        lines[number] = ""
    return Document(front_matter, lines, exported)
