"""A scrolling view of a Sheet, with its own frame and scroll bar."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.geometry import Offset, Size

from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.widgets.canvas import Canvas, Clicked
from proposals_tui.tui.widgets.drawing import EMPTY, Sheet, first_that_fits, joined, padded

_WHEEL_LINES = 3
_DIALOG_LINES = 8  # the most that a dialog needs around its pane


class Pane(Canvas):
    """Shows the sheet that `source` returns for a width.

    `frame` is a style's name, or empty for no frame. `more` names the key that scrolls to what is below.
    """

    def __init__(self, source: Callable[[int], Sheet], *, id: str, frame: str = "", more: str = "") -> None:
        super().__init__(id=id)
        self._source = source
        self._frame = frame
        self._more = more
        self._border = int(bool(frame))  # the lines or columns that the frame takes on each side
        self._sheet = Sheet.of([])
        self._framed: dict[object, Text] = {}  # most lines are the same from one key to the next
        self.top = 0

    @property
    def _above(self) -> int:
        """Returns how many lines stand above those that scroll."""
        return self._border + bool(self._sheet.heading)

    @property
    def page_height(self) -> int:
        return max(1, self.size.height - self._above - self._border)

    @property
    def inner_width(self) -> int:
        return self._inner_width(self.size.width)

    def _inner_width(self, width: int) -> int:
        return max(1, width - 2 - 2 * self._border)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # Capped here, since Textual ignores max-height when it measures an auto-sized parent.
        return min(self._source(self._inner_width(width)).length, max(3, viewport.height - _DIALOG_LINES))

    def scroll_by(self, lines: int) -> None:
        self.top = max(0, self.top + lines)
        self.redraw()

    def scroll_half_page(self, direction: int) -> None:
        self.scroll_by(direction * max(1, self.page_height // 2))

    def draw(self, width: int, height: int) -> list[Text]:
        inner = self._inner_width(width)
        sheet = self._sheet = self._source(inner)
        self._follow_focus(sheet)
        lines = self._lines_in_view(sheet, inner)
        if sheet.heading:
            lines.insert(0, sheet.heading)
        if not self._frame:
            return lines
        return [
            self._edge("╭╮", sheet.title, width),
            *lines,
            self._edge("╰╯", self._footer(sheet, width), width),
        ]

    def _follow_focus(self, sheet: Sheet) -> None:
        """Scrolls so that the focused line is in view, and so that the view ends within the sheet."""
        room = self.page_height
        if sheet.focus is not None:
            margin = int(room > 2)
            self.top = min(self.top, sheet.focus - margin)
            self.top = max(self.top, sheet.focus + margin + 1 - room)
        self.top = max(0, min(self.top, sheet.length - room))
        if sheet.focus is not None and self.screen.is_active and not self.screen.focused:
            # A screen reader follows the terminal's cursor, even while it is hidden.
            place = Offset(2 * self._border, sheet.focus - self.top + self._above)
            self.app.cursor_position = self.region.offset + place

    def _lines_in_view(self, sheet: Sheet, width: int) -> list[Text]:
        room = self.page_height
        thumb = self._thumb(sheet.length, room)
        earlier = self._framed
        self._framed = {}
        lines = []
        for y, at in enumerate(range(self.top, self.top + room)):
            body = EMPTY
            if at < sheet.length:
                body = sheet.line(at)
            look = width, at == sheet.focus, y in thumb
            key = body.plain, body.style, *body.spans, *look
            line = self._framed[key] = earlier.get(key) or self._frame_line(body, *look)
            lines.append(line)
        return lines

    def _footer(self, sheet: Sheet, width: int) -> Text:
        """Returns the sheet's footer and the count of lines below the view, or the count if only one fits."""
        below = sheet.length - self.top - self.page_height
        more = EMPTY
        if below > 0 and self._more:
            more = Text(f"↓ {below} more · {self._more}", "muted")
        return first_that_fits(width - 5, joined([sheet.footer, more]), more or sheet.footer)

    def _frame_line(self, body: Text, width: int, focused: bool, on_thumb: bool) -> Text:
        left = right = EMPTY
        if self._frame:
            left = right = Text("│", self._frame)
        if on_thumb:
            right = Text("┃", "muted")
        body = Text.assemble(" " * self._border, padded(body, width), " ")
        if focused:
            body.style = "cursor"
        return Text.assemble(left, body, right)

    def _thumb(self, length: int, room: int) -> range:
        """Returns the lines in view on which the scroll bar's thumb lies."""
        if length <= room:
            return range(0)
        size = max(1, room * room // length)
        start = round(self.top * (room - size) / (length - room))
        return range(start, start + size)

    def _edge(self, corners: str, label: Text, width: int) -> Text:
        """Returns the top or the bottom of the frame, with a label in it."""
        if label:
            label = Text.assemble(" ", padded(label, min(label.cell_len, width - 5)), " ")
        rule = "─" * (width - 3 - label.cell_len)
        return Text.assemble((f"{corners[0]}─", self._frame), label, (rule + corners[1], self._frame))

    def pointed_at(self, event: events.MouseEvent) -> Clicked | None:
        turn = isinstance(event, events.MouseScrollDown) - isinstance(event, events.MouseScrollUp)
        if self._sheet.focus is None:
            self.scroll_by(turn * _WHEEL_LINES)
        elif turn > 0:
            return Clicked(Command.DOWN)
        elif turn < 0:
            return Clicked(Command.UP)
        elif isinstance(event, events.MouseDown):
            y = event.screen_y - self.region.y - self._above
            if 0 <= y < min(self.page_height, self._sheet.length - self.top):
                return Clicked(Command.SELECT_ROW, self.top + y)
        return super().pointed_at(event)
