"""What Review and Learnings share: the keys that look closer.

Their dialogs are imported on first use, since the first frame is drawn without them.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import Listing, Row
from proposals_tui.tui.state.replies import Message


class Judging:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened
        self._deciding = ProposalRequests(context)

    def handlers(self, page: Page[Any]) -> dict[Command, Handler]:
        """Returns the handlers that only look, and so work on any row."""
        listing = page.listing

        def open_current() -> Reply:
            if not listing.current:
                return None
            return self._open(listing.current.line)

        def preview_current() -> Reply:
            if not listing.current:
                return self.preview(None)
            return self.preview(listing.current.line)

        return {
            Command.OPEN: open_current,
            Command.PREVIEW: preview_current,
            Command.OPINION: lambda: self._ask(listing),
        }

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
        """Ties the marked records, or else opens the fix sheet for the one under the cursor."""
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
        """Opens the record beside those that are related to it."""
        from proposals_tui.tui.pages.pairs import Pairs

        return Pairs(self._context, line).compare()

    def fix(self, line: Line) -> Reply:
        """Opens the fix sheet, from which a proposal can also be accepted."""
        from proposals_tui.tui.dialogs.fix_sheet import FixSheet

        if self._opened.snapshot.is_pending(line):
            return FixSheet(self._context, line, partial(self._deciding.accept_fixed, line))
        return FixSheet(self._context, line, None)

    def _open(self, line: Line) -> Reply:
        """Opens the viewer on the record's rule, its opinion's quote and what it cites."""
        from proposals_tui.tui.dialogs.viewer import CITES_NOTHING, Viewer

        advisor = self._opened.project.advice
        rule = advisor.delivery.rules.holding(line)
        opinion = self._opened.project.opinions.on(self._opened.snapshot, line)
        quote = opinion and opinion.quote
        if not (rule or quote or advisor.repository.known(line) or advisor.needs_look_up(line, search=True)):
            return Message(CITES_NOTHING)
        viewer = Viewer(self._context, line, rule and rule.path, quote)
        if self._opened.snapshot.is_pending(line):
            viewer.decisions[Command.ACCEPT] = partial(self._deciding.accept, [line])
            viewer.decisions[Command.DISCARD] = partial(self._deciding.discard, [line])
        return viewer

    def preview(self, line: Line | None) -> Reply:
        """Opens what an agent would be told, starting from this record's files and its first cue."""
        from proposals_tui.model.advice.cited.citations import cited_paths
        from proposals_tui.tui.dialogs.preview import Preview

        if not line:
            return Preview(self._context, None, [])
        cites = self._opened.project.advice.repository.known(line) or ()
        if line.triggers:
            return Preview(self._context, line, line.paths)
        return Preview(self._context, line, cited_paths(line, cites))
