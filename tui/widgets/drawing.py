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
_NARROW = 58
_TALL = 28
EMPTY = Text()
BARS = "▁▂▃▄▅▆▇█"

Glyph = tuple[str, str]  # one character, and its style
BLANK = " ", ""


class Sheet(NamedTuple):
    """The content of a pane. Only the lines in view are ever asked for."""

    length: int
    line: Callable[[int], Text]
    title: Text = EMPTY
    footer: Text = EMPTY
    focus: int | None = None  # the line to keep in view

    @classmethod
    def of(cls, lines: Sequence[Text], title: Text = EMPTY, footer: Text = EMPTY) -> "Sheet":
        return cls(len(lines), lines.__getitem__, title, footer)


def safe(text: str, style: str = "", *, joiners: bool = True) -> Text:
    result = Text(style=style)
    for run, is_escape in visible_runs(text, joiners=joiners):
        result.append(run, "escape" if is_escape else None)
    return result


def cell(text: str, width: int, style: str = "") -> Text:
    """Exactly `width` columns."""
    return padded(safe(text[: 4 * width], style, joiners=False), width)


def padded(text: Text, width: int) -> Text:
    text = text.copy()
    text.truncate(max(0, width), overflow="ellipsis" if width > 0 else "crop", pad=True)
    return text


def clickable(text: Text, command: Command, *arguments: int) -> Text:
    text.stylize(Style(meta={"command": command.value, "arguments": arguments}))
    return text


def joined(parts: Iterable[Text], separator: str = " · ") -> Text:
    result = Text()
    for part in filter(None, parts):
        if result:
            result.append(separator, "muted")
        result.append_text(part)
    return result


def spread(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(padded(left, width - right.cell_len), right)


def first_that_fits(width: int, *choices: Text) -> Text:
    return next((choice for choice in choices if choice.cell_len <= width), choices[-1])


def wrapped(text: Text, width: int) -> list[Text]:
    """At spaces. A word too long for a line, such as a path or a kebab-case subject, breaks at its marks."""
    if text.cell_len <= width:
        return [text]
    width, breaks, filled = max(2, width), [], 0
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
    for word in _WORD.finditer(text):
        if cell_len(word[0].rstrip(" ")) <= width:
            yield word.start(), word[0]
            continue
        for part in re.compile(_PART).finditer(text, *word.span()):
            start = part.start()
            for piece in chop_cells(part[0], width) if cell_len(part[0].rstrip(" ")) > width else [part[0]]:
                yield start, piece
                start += len(piece)


def hint_lines(pairs: Iterable[tuple[str, str]], width: int) -> list[Text]:
    """Keys and what they do. A hint is never split across lines."""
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
        self.width, self._height = width, height
        self.lines: list[Text] = []
        self.footer = EMPTY

    @property
    def room(self) -> int:
        """How many more lines are in view."""
        return self._height - sum(line is not EMPTY or self._height >= _TALL for line in self.lines)

    def sheet(self, title: Text = EMPTY) -> Sheet:
        """A short pane has no lines to spare for gaps."""
        is_tight = self._height < _TALL and len(self.lines) > self._height
        return Sheet.of(
            [line for line in self.lines if line is not EMPTY or not is_tight], title, self.footer
        )

    def add(self, text: Text | str, style: str = "", *, prefix: Text = EMPTY) -> None:
        body = safe(text, style) if isinstance(text, str) else text
        indent = Text(" " * prefix.cell_len)
        for at, line in enumerate(wrapped(body, self.width - prefix.cell_len)):
            self.lines.append(Text.assemble(indent if at else prefix, line))

    def add_with_hint(self, text: Text, hint: Text, *, prefix: Text) -> None:
        """The hint follows on the last line if it fits there whole."""
        self.add(text, prefix=prefix)
        if hint and self.lines[-1].cell_len + 1 + hint.cell_len <= self.width:
            self.lines[-1] = joined([self.lines[-1], hint], " ")
        elif hint:
            self.add(hint, prefix=Text(" " * prefix.cell_len))

    def field(self, label: str, value: Text | str, style: str = "") -> None:
        body = safe(value, style) if isinstance(value, str) else value
        if not body:
            return
        if self.width < _NARROW or len(label) >= _LABEL_WIDTH:
            self.add(Text.assemble(safe(label, "muted"), "  ", body))
        else:
            self.add(body, prefix=cell(label, _LABEL_WIDTH, "muted"))

    def table(self, rows: Sequence[tuple[str, str]]) -> None:
        """Names and values, aligned. An overlong name keeps to its own row."""
        column = min(max((cell_len(name) for name, _ in rows), default=0), 15, self.width // 3) + 2
        for name, value in rows:
            if cell_len(name) + 2 <= column and name.isprintable():
                self.add(value, "muted", prefix=cell(name, column, "muted"))
            else:
                self.add(f"{name}  {value}", "muted")

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append(EMPTY)

    def section(self, title: str, paragraphs: Iterable[str]) -> None:
        if paragraphs := list(paragraphs):
            self.gap()
            self.add(title, "muted")
            for paragraph in paragraphs:
                self.add(paragraph, prefix=Text("  "))
