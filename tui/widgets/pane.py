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
    """`frame` is a style's name, or empty for no frame."""

    def __init__(self, source: Callable[[int], Sheet], *, id: str, frame: str = "", more: str = "") -> None:
        super().__init__(id=id)
        self._source, self._frame, self._more = source, frame, more
        self._sheet = Sheet.of([])
        self._framed: dict[object, Text] = {}  # most lines are the same from one key to the next
        self.top = 0

    @property
    def page_height(self) -> int:
        return max(1, self.size.height - 2 * bool(self._frame))

    @property
    def inner_width(self) -> int:
        return self._inner_width(self.size.width)

    def _inner_width(self, width: int) -> int:
        return max(1, width - (4 if self._frame else 2))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        # Capped here, since Textual ignores max-height when it measures an auto-sized parent.
        return min(self._source(self._inner_width(width)).length, max(3, viewport.height - _DIALOG_LINES))

    def scroll_by(self, lines: int) -> None:
        self.top = max(0, self.top + lines)
        self.redraw()

    def scroll_half_page(self, direction: int) -> None:
        self.scroll_by(direction * max(1, self.page_height // 2))

    def draw(self, width: int, height: int) -> list[Text]:
        inner, room = self._inner_width(width), self.page_height
        sheet = self._sheet = self._source(inner)
        if sheet.focus is not None:
            margin = int(room > 2)
            self.top = max(min(self.top, sheet.focus - margin), sheet.focus + margin + 1 - room)
        self.top = max(0, min(self.top, sheet.length - room))
        if sheet.focus is not None and self.screen.is_active and not self.screen.focused:
            # A screen reader follows the terminal's cursor, even while it is hidden.
            inset = int(bool(self._frame))
            self.app.cursor_position = self.region.offset + Offset(2 * inset, sheet.focus - self.top + inset)
        thumb = self._thumb(sheet.length, room)
        earlier, self._framed, lines = self._framed, {}, []
        for y, at in enumerate(range(self.top, self.top + room)):
            body = sheet.line(at) if at < sheet.length else EMPTY
            look = inner, at == sheet.focus, y in thumb
            key = body.plain, body.style, *body.spans, *look
            line = self._framed[key] = earlier.get(key) or self._frame_line(body, *look)
            lines.append(line)
        if not self._frame:
            return lines
        below = sheet.length - self.top - room
        more = Text(f"↓ {below} more · {self._more}", "accent") if below > 0 and self._more else EMPTY
        return [
            self._edge("╭╮", sheet.title, width),
            *lines,
            self._edge(
                "╰╯", first_that_fits(width - 5, joined([sheet.footer, more]), more or sheet.footer), width
            ),
        ]

    def _frame_line(self, body: Text, width: int, focused: bool, on_thumb: bool) -> Text:
        side = Text("│", self._frame) if self._frame else EMPTY
        body = Text.assemble(" " if side else "", padded(body, width), " ", style="cursor" if focused else "")
        return Text.assemble(side, body, ("┃", "accent") if on_thumb else side)

    def _thumb(self, length: int, room: int) -> range:
        if length <= room:
            return range(0)
        size = max(1, room * room // length)
        start = round(self.top * (room - size) / (length - room))
        return range(start, start + size)

    def _edge(self, corners: str, label: Text, width: int) -> Text:
        if label:
            label = Text.assemble(" ", padded(label, min(label.cell_len, width - 5)), " ")
        rule = "─" * (width - 3 - label.cell_len)
        return Text.assemble((f"{corners[0]}─", self._frame), label, (rule + corners[1], self._frame))

    def pointed_at(self, event: events.MouseEvent) -> Clicked | None:
        turn = isinstance(event, events.MouseScrollDown) - isinstance(event, events.MouseScrollUp)
        if self._sheet.focus is None:
            self.scroll_by(turn * _WHEEL_LINES)
        elif turn:
            return Clicked(Command.DOWN if turn > 0 else Command.UP)
        elif isinstance(event, events.MouseDown):
            y = event.screen_y - self.region.y - bool(self._frame)
            if 0 <= y < min(self.page_height, self._sheet.length - self.top):
                return Clicked(Command.SELECT_ROW, self.top + y)
        return super().pointed_at(event)
