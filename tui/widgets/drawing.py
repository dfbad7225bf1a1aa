"""Building styled lines. Record text enters them through `safe`, and is never parsed as markup."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.text import Text

from proposals_tui.model.records.text import visible_runs
from proposals_tui.tui.input.commands import Command

_WORD = re.compile("[^ ]+ *| +")
# Up to a mark, or one character of a script without spaces with its closing punctuation.
# It is slow to compile and seldom needed, so it stays a string.
_PART = "[\u2e80-\ud7ff][、。，！？）」]* *|[^-/_,.\u2e80-\ud7ff]*[-/_,.]+ *|[^-/_,.\u2e80-\ud7ff]+"
_LABEL_WIDTH = 10
_LONGEST_NAME = 15
_NARROW = 52
_TALL = 28
EMPTY = Text()
BARS = "▁▂▃▄▅▆▇█"


class Sheet(NamedTuple):
    """The content of a pane. Only the lines in view are ever asked for."""

    length: int
    line: Callable[[int], Text]
    title: Text = EMPTY
    footer: Text = EMPTY
    focus: int | None = None  # the line to keep in view
    heading: Text = EMPTY  # a line above the others, which does not scroll

    @classmethod
    def of(cls, lines: Sequence[Text], title: Text = EMPTY, footer: Text = EMPTY) -> "Sheet":
        return cls(len(lines), lines.__getitem__, title, footer)


def safe(text: str, style: str = "", *, joiners: bool = True) -> Text:
    """Returns untrusted text as styled text, with an escape for whatever a terminal would act on or hide."""
    result = Text(style=style)
    for run, is_escape in visible_runs(text, joiners=joiners):
        if is_escape:
            result.append(run, "escape")
        else:
            result.append(run)
    return result


def cell(text: str, width: int, style: str = "") -> Text:
    """Returns untrusted text, cut or padded to exactly `width` columns."""
    return padded(safe(text[: 4 * width], style, joiners=False), width)


def padded(text: Text, width: int) -> Text:
    """Returns a copy of the text, cut or padded to exactly `width` columns."""
    if width <= 0:
        return text.blank_copy()
    text = text.copy()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def clickable(text: Text, command: Command, *arguments: int) -> Text:
    """Makes a click on the text run the command, and returns the text."""
    text.stylize(Style(meta={"command": command.value, "arguments": arguments}))
    return text


def joined(parts: Iterable[Text], separator: str = " · ") -> Text:
    """Returns the parts that are not empty, with the separator between them."""
    result = Text()
    for part in filter(None, parts):
        if result:
            result.append(separator, "muted")
        result.append_text(part)
    return result


def spread(left: Text, right: Text, width: int) -> Text:
    """Returns one line with a text at each end. The left one is cut if both do not fit."""
    return Text.assemble(padded(left, width - right.cell_len), right)


def first_that_fits(width: int, *choices: Text) -> Text:
    """Returns the first choice that fits in the width, or else the last."""
    return next((choice for choice in choices if choice.cell_len <= width), choices[-1])


def wrapped(text: Text, width: int) -> list[Text]:
    """Returns the text in lines of this width, broken at spaces.

    A word that is too long for a line, such as a path or a kebab-case subject, breaks at its marks.
    """
    if text.cell_len <= width:
        return [text]
    width = max(2, width)  # a wide character needs two columns
    breaks = []
    filled = 0
    for start, piece in _pieces(text.plain, width):
        if filled and filled + cell_len(piece.rstrip(" ")) > width:
            breaks.append(start)
            filled = 0
        filled += cell_len(piece)
    lines = list(text.divide(breaks))
    for line in lines:
        line.rstrip()
    return lines


def _pieces(text: str, width: int) -> Iterator[tuple[int, str]]:
    """Yields the parts of the text that are never broken, each with its position."""
    for word in _WORD.finditer(text):
        if cell_len(word[0].rstrip(" ")) <= width:
            yield word.start(), word[0]
            continue
        for part in re.compile(_PART).finditer(text, *word.span()):
            start = part.start()
            pieces = [part[0]]
            if cell_len(part[0].rstrip(" ")) > width:
                pieces = chop_cells(part[0], width)
            for piece in pieces:
                yield start, piece
                start += len(piece)


def hint_lines(pairs: Iterable[tuple[str, str]], width: int) -> list[Text]:
    """Returns lines of keys and what they do. A hint is never split across lines."""
    lines = [Text()]
    for key, word in pairs:
        hint = Text.assemble((key, "key"), (f" {word}", "muted"))
        if lines[-1] and lines[-1].cell_len + 2 + hint.cell_len > width:
            lines.append(Text())
        lines[-1] = joined([lines[-1], hint], "  ")
    return lines


class Prose:
    """Wrapped paragraphs and labelled fields, at one width. `height` is that of the pane, if it is fixed."""

    def __init__(self, width: int, height: int = _TALL) -> None:
        self.width = width
        self._height = height
        self.lines: list[Text] = []
        self.footer = EMPTY

    @property
    def room(self) -> int:
        """Returns how many more lines would be in view."""
        return self._height - len(self.lines)

    def sheet(self, title: Text = EMPTY) -> Sheet:
        """Returns the lines as the content of a pane. A short pane that overflows loses the gaps."""
        if self._height < _TALL and len(self.lines) > self._height:
            return Sheet.of([line for line in self.lines if line is not EMPTY], title, self.footer)
        return Sheet.of(list(self.lines), title, self.footer)

    def add(self, text: Text | str, style: str = "", *, prefix: Text = EMPTY) -> None:
        """Adds a wrapped paragraph. The prefix begins its first line, and the others are indented as far."""
        if isinstance(text, str):
            text = safe(text, style)
        indent = Text(" " * prefix.cell_len)
        start = prefix
        for line in wrapped(text, self.width - prefix.cell_len):
            self.lines.append(Text.assemble(start, line))
            start = indent

    def add_with_hint(self, text: Text, hint: Text, *, prefix: Text) -> None:
        """Adds a paragraph and then a hint, which stays on the last line if it fits there whole."""
        self.add(text, prefix=prefix)
        if hint and self.lines[-1].cell_len + 1 + hint.cell_len <= self.width:
            self.lines[-1] = joined([self.lines[-1], hint], " ")
        elif hint:
            self.add(hint, prefix=Text(" " * prefix.cell_len))

    @property
    def indent(self) -> int:
        """Returns the column at which the values of fields begin. A narrow pane has no such column."""
        return _LABEL_WIDTH if self.width >= _NARROW else 0

    def field(self, label: str, value: Text | str, style: str = "", hint: Text = EMPTY) -> None:
        """Adds a value after its label, unless the value is empty, and then the hint."""
        if isinstance(value, str):
            value = safe(value, style)
        if not value:
            return
        if len(label) >= self.indent:
            self.add_with_hint(Text.assemble(safe(label, "muted"), "  ", value), hint, prefix=EMPTY)
        else:
            self.add_with_hint(value, hint, prefix=cell(label, self.indent, "muted"))

    def table(self, rows: Sequence[tuple[str, str]]) -> None:
        """Adds names and their values in two columns. A name that is too long moves only its own value."""
        longest = max((cell_len(name) for name, _ in rows), default=0)
        column = min(longest, _LONGEST_NAME, self.width // 3) + 2
        for name, value in rows:
            if cell_len(name) + 2 <= column and name.isprintable():
                self.add(value, "muted", prefix=cell(name, column, "muted"))
            else:
                self.add(f"{name}  {value}", "muted")

    def gap(self) -> None:
        """Adds a blank line, unless it would be the first line or follow another."""
        if self.lines and self.lines[-1]:
            self.lines.append(EMPTY)

    def section(self, title: str, paragraphs: Iterable[str]) -> None:
        """Adds a title and its indented paragraphs, unless there are none."""
        paragraphs = list(paragraphs)
        if paragraphs:
            self.gap()
            self.add(title, "muted")
            for paragraph in paragraphs:
                self.add(paragraph, prefix=Text("  "))
