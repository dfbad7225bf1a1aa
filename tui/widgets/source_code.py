"""A file's lines with their numbers, highlighted and wrapped only as they come into view."""

from typing import Any

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token
from rich.text import Text

from proposals_tui.tui.widgets.advice import source_line
from proposals_tui.tui.widgets.drawing import wrapped

_BLOCK = 150  # lines that are highlighted together
_STYLES = {
    Token.Comment: "muted",
    Token.Keyword: "type",
    Token.Literal.String: "good",
    Token.Literal.Number: "warn",
    Token.Name.Function: "accent",
    Token.Name.Class: "accent",
    Token.Name.Tag: "accent",
    Token.Generic.Inserted: "good",
    Token.Generic.Deleted: "bad",
    Token.Generic.Heading: "title",
    Token.Generic.Subheading: "accent",
}


class SourceCode:
    """Making one can take a while for a long file, so do it in a thread."""

    def __init__(self, text: str, file_name: str, cited: range) -> None:
        self._lines = [source_line(line) for line in text.split("\n")]
        self._cited, self._is_numbered = cited, bool(file_name) and not file_name.endswith(".diff")
        lexer = find_lexer_class_for_filename(file_name) if file_name else None
        self._lexer: Any = lexer and lexer()
        self._highlighted: set[int] = set()
        self._laid_out: tuple[int, list[tuple[int, int]]] = 0, []
        self._highlight(cited.start // _BLOCK)

    def find(self, words: str, step: int) -> int | None:
        """Mark the next line that has these words, in any case, and return its number."""
        count, start = len(self._lines), max(0, self._cited.start - 1) + step * bool(self._cited)
        for at in ((start + step * nth) % count for nth in range(count)):
            if words.casefold() in self._lines[at].plain.casefold():
                self._cited = range(at + 1, at + 2)
                return at + 1
        return None

    def _room(self, width: int) -> int:
        return max(8, width - self._is_numbered * (len(str(len(self._lines))) + 4))

    def rows(self, width: int) -> list[tuple[int, int]]:
        """For each row of the screen, its line and which part of that."""
        if self._laid_out[0] != width:
            room = self._room(width)
            counts = (len(wrapped(line, room)) for line in self._lines)
            self._laid_out = width, [(at, part) for at, count in enumerate(counts) for part in range(count)]
        return self._laid_out[1]

    def row(self, width: int, index: int) -> Text:
        at, part = self.rows(width)[index]
        self._highlight(at // _BLOCK)
        code = wrapped(self._lines[at], self._room(width))[part]
        if not self._is_numbered:
            return code
        is_cited = at + 1 in self._cited
        number = f"{'' if part else at + 1:>{len(str(len(self._lines)))}}"
        gutter = f"{'▸' if is_cited else ' '} {number}  ", "key" if is_cited else "frame"
        return Text.assemble(gutter, code, style="cursor" if is_cited else "")

    def _highlight(self, block: int) -> None:
        if not self._lexer or block in self._highlighted:
            return
        self._highlighted.add(block)
        lines = self._lines[block * _BLOCK : (block + 1) * _BLOCK]
        at = column = 0
        for _, token, value in self._lexer.get_tokens_unprocessed("".join(f"{x.plain}\n" for x in lines)):
            style = next((style for kind, style in _STYLES.items() if token in kind), None)
            for nth, piece in enumerate(value.split("\n")):
                if nth:
                    at, column = at + 1, 0
                if style and piece and at < len(lines):
                    lines[at].stylize_before(style, column, column + len(piece))
                column += len(piece)
