"""The base of our widgets: lines drawn by a function, with no widget for each row and no layout pass."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import Console
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from proposals_tui.tui.input.commands import Command


class Clicked(Message):
    """Asks the app to run a command, as the mouse has chosen it."""

    def __init__(self, command: Command, *arguments: int) -> None:
        super().__init__()
        self.command = command
        self.arguments = arguments
        self.seen_on: object = None  # the page or dialog that was showing


class Canvas(Widget):
    """A widget whose lines come from its `draw` method."""

    ALLOW_SELECT = False
    named_styles: ClassVar[Console]  # set by the app, from its theme

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self._texts: list[Text] = []
        self._strips: list[Strip] = []
        self._drawn_for: tuple[Size, Console] | None = None

    def draw(self, width: int, height: int) -> list[Text]:
        """Returns the lines to show at this size."""
        raise NotImplementedError

    def redraw(self) -> None:
        """Repaints the lines that have changed."""
        if self._drawn_for != (self.size, self.named_styles):
            self.refresh()
        elif changed := self._update():
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _update(self) -> list[int]:
        """Draws the lines again, and returns the numbers of those that have changed."""
        width, height = self.size
        size, styles = self._drawn_for or (Size(), None)
        self._drawn_for = (self.size, self.named_styles)
        # A new height, as when a message takes another line, leaves most lines as they were.
        earlier = self._texts if (size.width, styles) == (width, self.named_styles) else []
        self._strips = [*self._strips, *[Strip([])] * height][:height]
        texts = self.draw(width, height)[:height]
        texts += [Text()] * (height - len(texts))
        changed = [y for y, text in enumerate(texts) if y >= len(earlier) or not _same(text, earlier[y])]
        base = self.named_styles.get_style("text")
        for y in changed:
            segments = Text.assemble(texts[y], style=base).render(self.named_styles)
            self._strips[y] = Strip(segments).adjust_cell_length(width).apply_style(base)
        self._texts = texts
        return changed

    def render_lines(self, crop: Region) -> list[Strip]:
        """Hands over the lines as they are. Textual would add borders and padding, and cache them again."""
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != (self.size, self.named_styles):
            self._update()
        if y >= len(self._strips):
            return Strip.blank(self.size.width)
        return self._strips[y]

    def pointed_at(self, event: events.MouseEvent) -> Clicked | None:
        """Returns the command that a click or a turn of the wheel here asks for, if any."""
        if not (isinstance(event, events.MouseDown) and event.button == 1):
            return None
        meta = self.screen.get_style_at(event.screen_x, event.screen_y).meta
        if "command" not in meta:
            return None
        return Clicked(Command(meta["command"]), *meta["arguments"])


def _same(one: Text, other: Text) -> bool:
    return one is other or (one == other and one.style == other.style)


class Bar(Canvas):
    """A canvas of a few lines, which is as high as they need."""

    def __init__(self, source: Callable[[int], list[Text]], *, id: str) -> None:
        super().__init__(id=id)
        self._source = source
        self._height = 0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._height = len(self._source(width))
        return self._height

    def draw(self, width: int, height: int) -> list[Text]:
        lines = self._source(width or self.screen.size.width)
        if len(lines) != self._height:
            self._height = len(lines)
            self.refresh(layout=True)
        return lines

    def redraw(self) -> None:
        if self.size.height:
            super().redraw()
        else:
            self.draw(0, 0)
