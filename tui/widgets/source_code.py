"""A file's lines with their numbers, highlighted and wrapped only as they come into view."""

from typing import Any

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token
from rich.text import Text

from proposals_tui.tui.widgets.advice import source_line
from proposals_tui.tui.widgets.drawing import wrapped

_BLOCK = 150  # lines that are highlighted together
# No colours, which would pass for doubts.
_STYLES = {
    Token.Comment: "muted",
    Token.Keyword: "title",
    Token.Generic.Deleted: "muted",
    Token.Generic.Heading: "title",
    Token.Generic.Subheading: "title",
}


class SourceCode:
    """A file's text, ready to be shown. Making one takes a while for a long file, so do it in a thread."""

    def __init__(self, text: str, file_name: str, cited: range) -> None:
        self._lines = [source_line(line) for line in text.split("\n")]
        self._digits = len(str(len(self._lines)))
        self._cited = cited
        self._is_numbered = bool(file_name) and not file_name.endswith(".diff")
        self._lexer: Any = None
        if file_name:
            lexer_class = find_lexer_class_for_filename(file_name)
            self._lexer = lexer_class and lexer_class()
        self._highlighted: set[int] = set()
        self._laid_out: tuple[int, list[tuple[int, int]]] = 0, []
        self._highlight(cited.start // _BLOCK)

    def find(self, words: str, step: int) -> int | None:
        """Marks the next line that has these words, in any case, and returns its number.

        `step` is 1 to search forwards, -1 to search backwards, and 0 to begin with the marked line.
        """
        count = len(self._lines)
        start = max(0, self._cited.start - 1)
        if self._cited:
            start += step  # the marked line itself comes last
        for nth in range(count):
            at = (start + (step or 1) * nth) % count
            if words.casefold() in self._lines[at].plain.casefold():
                self._cited = range(at + 1, at + 2)
                return at + 1
        return None

    def _room(self, width: int) -> int:
        """Returns the columns that are left for code beside the line numbers."""
        if self._is_numbered:
            width -= self._digits + 4
        return max(8, width)

    def rows(self, width: int) -> list[tuple[int, int]]:
        """Returns for each row of the screen the index of its line, and which part of that line it shows."""
        if self._laid_out[0] != width:
            room = self._room(width)
            rows: list[tuple[int, int]] = []
            for at, line in enumerate(self._lines):
                rows += [(at, part) for part in range(len(wrapped(line, room)))]
            self._laid_out = width, rows
        return self._laid_out[1]

    def row(self, width: int, index: int) -> Text:
        """Returns one row of the screen, with the number of its line if that line begins there."""
        at, part = self.rows(width)[index]
        self._highlight(at // _BLOCK)
        code = wrapped(self._lines[at], self._room(width))[part]
        if not self._is_numbered:
            return code
        number = " " * self._digits
        if part == 0:
            number = str(at + 1).rjust(self._digits)
        if at + 1 in self._cited:
            return Text.assemble((f"▸ {number}  ", "key"), code, style="cursor")
        return Text.assemble((f"  {number}  ", "frame"), code)

    def _highlight(self, block: int) -> None:
        """Colours one block of lines, unless that has been done."""
        if not self._lexer or block in self._highlighted:
            return
        self._highlighted.add(block)
        lines = self._lines[block * _BLOCK : (block + 1) * _BLOCK]
        at = column = 0
        code = "".join(f"{line.plain}\n" for line in lines)
        for _, token, value in self._lexer.get_tokens_unprocessed(code):
            style = next((style for kind, style in _STYLES.items() if token in kind), None)
            for nth, piece in enumerate(value.split("\n")):
                if nth:
                    at, column = at + 1, 0
                if style and piece and at < len(lines):
                    lines[at].stylize_before(style, column, column + len(piece))
                column += len(piece)
