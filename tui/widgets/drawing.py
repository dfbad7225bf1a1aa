"""Building styled lines. Record text enters them through `safe`, and is never parsed as markup."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.style import Style
from rich.text import Text

from proposals_tui.model.records.text import visible_runs
from proposals_tui.tui.input.commands import Command

_MEASURE = Console()
_LABEL_WIDTH = 10
_NARROW = 58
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
    return [text] if text.cell_len <= width else list(text.wrap(_MEASURE, max(2, width), overflow="fold"))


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
    """Wrapped paragraphs and labelled fields, at one width."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.lines: list[Text] = []

    def add(self, text: Text | str, style: str = "", *, prefix: Text = EMPTY) -> None:
        body = safe(text, style) if isinstance(text, str) else text
        indent = Text(" " * prefix.cell_len)
        for at, line in enumerate(wrapped(body, self.width - prefix.cell_len)):
            self.lines.append(Text.assemble(indent if at else prefix, line))

    def field(self, label: str, value: Text | str, style: str = "") -> None:
        body = safe(value, style) if isinstance(value, str) else value
        if not body:
            return
        if self.width < _NARROW or len(label) >= _LABEL_WIDTH:
            self.add(Text.assemble(safe(label, "muted"), "  ", body))
        else:
            self.add(body, prefix=cell(label, _LABEL_WIDTH, "muted"))

    def gap(self) -> None:
        if self.lines and self.lines[-1] and self.width >= _NARROW - 10:
            self.lines.append(EMPTY)

    def section(self, title: str, paragraphs: Iterable[str], style: str = "", bullet: str = "  ") -> None:
        if paragraphs := list(paragraphs):
            self.gap()
            self.add(title, "muted")
            for paragraph in paragraphs:
                self.add(paragraph, style, prefix=Text(bullet, style))
