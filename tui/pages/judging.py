"""What Review and Learnings share: the keys that look closer.

Their dialogs are imported on first use, since the first frame is drawn without them.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import Listing, Row


class Judging:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened

    def handlers(self, page: Page[Any]) -> dict[Command, Handler]:
        """Returns the handlers that only look, and so work on any row."""
        looking = (Command.OPEN, Command.PREVIEW, Command.ZOOM)
        return {
            **{command: partial(self._inspect_current, page.listing, command) for command in looking},
            Command.OPINION: partial(self._ask, page.listing),
        }

    def _inspect_current(self, listing: Listing[Any], at: Command) -> Reply:
        from proposals_tui.tui.pages.inspecting import inspect, inspect_delivery

        if listing.current:
            return inspect(self._context, listing.current.line, at)
        return inspect_delivery(self._context) if at is Command.PREVIEW else None

    def _ask(self, listing: Listing[Any]) -> Reply:
        from proposals_tui.tui.pages.tying import ask_or_tie

        marked = listing.marked()
        return ask_or_tie(self._context, self._judgeable(marked or listing.shown), are_marked=bool(marked))

    def tying_offer(self, listing: Listing[Any]) -> str:
        """Returns words for what asking would do about the learnings that reach no agent, if anything."""
        from proposals_tui.tui.pages.tying import offer

        marked = listing.marked()
        return offer(self._context, self._judgeable(marked or listing.shown), are_marked=bool(marked))

    def fix_or_tie(self, listing: Listing[Any], fix_current: Handler) -> Reply:
        """Ties the marked records, or else opens the editor for the one under the cursor."""
        from proposals_tui.tui.pages.tying import tie_marked

        marked = listing.marked()
        if not marked:
            return fix_current()
        return tie_marked(self._context, self._judgeable(marked), lambda: listing.unmark(marked))

    def _judgeable(self, rows: Sequence[Row[Any]]) -> list[Line]:
        """Returns the rows' records that are still pending or stored."""
        snapshot = self._opened.snapshot
        lines = [row.line for row in rows if row.open]
        return [
            line for line in lines if snapshot.is_pending(line) or line in snapshot.learnings.named(line.id)
        ]

    def compare(self, line: Line) -> Reply:
        from proposals_tui.tui.pages.inspecting import inspect

        return inspect(self._context, line, Command.COMPARE)

    def fix(self, line: Line) -> Reply:
        from proposals_tui.tui.pages.editing import Editing

        return Editing(self._context).fix(line)
