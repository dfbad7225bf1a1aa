"""What Review and Learnings share: the four questions about a lesson, and the keys that look closer.

The modules that answer them are imported on first use, since the first frame is drawn without advice.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.drawing import Prose

if TYPE_CHECKING:
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.model.advice.fixes import Fix
    from proposals_tui.store.questions.advisor import Advice

_MOST_EXCERPTS = 3


@lru_cache(maxsize=8)
def _fixes(line: Line, cites: "tuple[Cite, ...]", missing: tuple[str, ...]) -> "list[Fix]":
    from proposals_tui.model.advice.fixes import fixes_for

    return fixes_for(line, cites, missing)


def fixes(line: Line, advice: "Advice") -> "list[Fix]":
    return _fixes(line, tuple(advice.cites), tuple(advice.missing_paths))


class Judging:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened

    def describe(
        self, prose: Prose, line: Line, advice: "Advice | None", warnings: Sequence[Caution]
    ) -> None:
        """The reach and the warnings stand above the evidence, which can fill many screens."""
        lesson.point(prose, line, with_cut=not (advice and advice.reach.rule))
        if not advice:
            lesson.evidence(prose, line)
            lesson.files(prose, line)
            return
        from proposals_tui.tui.widgets import advice as drawing

        drawing.verdict(prose, advice.reach, warnings, fixes(line, advice), self._context.key)
        prose.gap()
        lesson.evidence(prose, line)
        at_lines = [cite for cite in advice.cites if cite.line][:_MOST_EXCERPTS]
        for cite in at_lines:
            is_plain = len(advice.cites) == 1 and cite.text in line.evidence and not cite.was
            drawing.excerpt(prose, cite, self._opened.advice.excerpt(cite), named=not is_plain)
        prose.gap()
        lesson.files(prose, line)
        drawing.related_lines(prose, advice.related, warnings)

    def hints(self, line: Line, advice: "Advice | None") -> Iterator[Command]:
        if advice:
            from proposals_tui.tui.widgets.advice import worth_listing

            applies = {
                Command.FIX: fixes(line, advice),
                Command.OPEN: advice.cites or advice.reach.rule,
                Command.COMPARE: worth_listing(advice.related, advice.warnings)
                or any(warning.passage for warning in advice.warnings),
            }
            yield from (command for command in applies if applies[command])

    def handlers(self, page: Page[Any]) -> dict[Command, Handler]:
        """These change nothing, so they work on any row."""
        listing = page.listing
        return {
            Command.OPEN: lambda: self._open(listing.current.line) if listing.current else None,
            Command.PREVIEW: lambda: self.preview(listing.current.line if listing.current else None),
        }

    def compare(self, line: Line) -> Reply:
        from proposals_tui.tui.pages.pairs import Pairs

        return Pairs(self._context, line).compare()

    def fix(self, line: Line) -> Reply:
        from proposals_tui.tui.dialogs.fix_menu import FixMenu

        return FixMenu(self._context, line)

    def _open(self, line: Line) -> Reply:
        from proposals_tui.model.advice.cited.mentions import mentions
        from proposals_tui.tui.dialogs.viewer import CITES_NOTHING, Viewer

        project = self._opened.project
        rule = project.advice.rules.holding(line)
        if not rule and (not mentions(line) or project.advice.known_cites(line) == []):
            return Message(CITES_NOTHING)
        return Viewer(self._context, line, rule and rule.path)

    def preview(self, line: Line | None) -> Reply:
        from proposals_tui.model.advice.cited.citations import cited_paths
        from proposals_tui.tui.dialogs.preview import Preview

        cites = self._opened.project.advice.known_cites(line) if line else None
        return Preview(self._context, line, line.paths or cited_paths(line, cites or ()) if line else [])
