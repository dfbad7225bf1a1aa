"""What Review and Learnings share: the four questions about a lesson, and the keys that look closer.

The modules that answer them are imported on first use, since the first frame is drawn without advice.
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, listed
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import Row
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import Glyph, Prose

if TYPE_CHECKING:
    from proposals_tui.store.questions.advisor import Advice

_MOST_EXCERPTS, _MOST_EXCERPT_LINES = 3, 12


class Judging:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened
        self._deciding = ProposalRequests(context)

    def describe(
        self, prose: Prose, line: Line, advice: "Advice | None", warnings: Sequence[Caution]
    ) -> None:
        """The warnings and the reach stand above the evidence, which can fill many screens."""
        advisor = self._opened.project.advice if advice else None
        lesson.point(
            prose, line, with_cut=bool(advisor and advice and advisor.is_cut and not advice.reach.rule)
        )
        if advisor and advisor.is_unread and prose.footer:
            prose.footer = Text.assemble(
                signs.CUT.glyph, (" session-orchestrator would cut it here", "muted")
            )
        if not (advice and advisor):
            lesson.evidence(prose, line)
            lesson.files(prose, line)
            return
        from proposals_tui.tui.widgets import advice as drawing

        mends, key = self._opened.advice.mends(line), self._context.key
        drawing.warning_lines(prose, warnings, mends, key)
        if advice.view and advice.opinion and not advice.opinion.doubts:
            drawing.sound_opinion(prose, advice.view, mends, key)
        if advice.nowhere:
            prose.add(f"No tracked file has the name {listed(advice.nowhere)}.", prefix=Text("  "))
        is_unread = advisor.is_unread and advice.reach.status not in ("never", "rule")
        if is_unread:
            drawing.nobody_reads(prose, key)
        elif not any(one.code is WarningCode.RULE_DIFFERS for one in warnings):
            drawing.verdict(prose, advice.reach, mends, key)
        drawing.closest_lines(prose, drawing.candidates(advice))
        prose.gap()
        lesson.evidence(prose, line)
        places = {(cite.path, cite.line): cite for cite in advice.cites if cite.line and not cite.lacks}
        at_lines = list(places.values())[:_MOST_EXCERPTS]
        for nth, cite in enumerate(at_lines):
            is_plain = (
                len(advice.cites) == 1 and cite.text in line.evidence and not (cite.was or cite.is_by_name)
            )
            share = min(_MOST_EXCERPT_LINES, prose.room // (len(at_lines) - nth) - (not is_plain))
            drawing.excerpt(prose, cite, self._opened.advice.excerpt(cite), share, named=not is_plain)
        prose.gap()
        lesson.files(prose, line)
        if mends.lead > 1 and not (
            advice.reach.is_rare or is_unread
        ):  # the verdict has spoken only of the cut
            prose.add(advice.reach.message, "muted")

    def raw_fields(self, prose: Prose, rows: Sequence[tuple[str, str]], unusual: int) -> None:
        """Only when zoomed. Otherwise it counts the `unusual` ones, so that none is stored unseen."""
        prose.gap()
        if self._context.is_zoomed:
            prose.table(rows)
        elif unusual:
            prose.add(f"{self._context.key(Command.ZOOM)} shows {counted(unusual, 'more field')}.", "muted")

    def hints(self, line: Line, advice: "Advice | None", warnings: Sequence[Caution]) -> list[Command]:
        """The keys that apply, and first those that its warnings name."""
        if not advice:
            return []
        from proposals_tui.tui.widgets.advice import candidates, key_for_warning

        mends = self._opened.advice.mends(line)
        named = [offer[0] for warning in warnings if (offer := key_for_warning(warning, mends))]
        applies = {
            Command.FIX: bool(mends.fix),
            Command.OPEN: bool(
                advice.cites or advice.reach.rule or (advice.opinion and advice.opinion.quote)
            ),
            Command.COMPARE: bool(candidates(advice)),
            Command.OPINION: not advice.opinion,
        }
        return list(dict.fromkeys([*named, *filter(applies.get, applies)]))

    def handlers(self, page: Page[Any]) -> dict[Command, Handler]:
        """These change nothing, so they work on any row."""
        listing = page.listing
        return {
            Command.OPEN: lambda: self._open(listing.current.line) if listing.current else None,
            Command.PREVIEW: lambda: self.preview(listing.current.line if listing.current else None),
            Command.OPINION: lambda: self._ask(listing.marked() or listing.shown),
        }

    def _ask(self, rows: Sequence[Row[Any]]) -> Reply:
        from proposals_tui.tui.pages.second_opinion import ask_about

        snapshot = self._opened.snapshot
        lines = (row.line for row in rows if row.open)
        return ask_about(
            self._context,
            [one for one in lines if snapshot.is_pending(one) or one.id in snapshot.learnings.by_id],
        )

    def flag(self, line: Line, warnings: Sequence[Caution]) -> Glyph | None:
        """A row's sign. Most lessons lack paths, and a sign for that would hide those that matter."""
        if codes := [one.code for one in warnings if one.code is not WarningCode.UNSCOPED]:
            return signs.of_warning(codes[0])
        opinion = self._opened.project.advice.opinion(self._opened.snapshot, line)
        return signs.SOUND.glyph if opinion and not opinion.doubts else None

    def compare(self, line: Line) -> Reply:
        from proposals_tui.tui.pages.pairs import Pairs

        return Pairs(self._context, line).compare()

    def fix(self, line: Line) -> Reply:
        from proposals_tui.tui.dialogs.fix_sheet import FixSheet

        is_pending = self._opened.snapshot.is_pending(line)
        return FixSheet(
            self._context, line, partial(self._deciding.accept_fixed, line) if is_pending else None
        )

    def _open(self, line: Line) -> Reply:
        from proposals_tui.tui.dialogs.viewer import CITES_NOTHING, Viewer

        advisor = self._opened.project.advice
        rule = advisor.rules.holding(line)
        opinion = advisor.opinion(self._opened.snapshot, line)
        quote = opinion.quote if opinion else None
        if not (rule or quote or advisor.known_cites(line) or advisor.needs_look_up(line, search=True)):
            return Message(CITES_NOTHING)
        viewer = Viewer(self._context, line, rule and rule.path, quote)
        if self._opened.snapshot.is_pending(line):
            viewer.decisions[Command.ACCEPT] = partial(self._deciding.accept, [line])
            viewer.decisions[Command.DISCARD] = partial(self._deciding.discard, [line])
        return viewer

    def preview(self, line: Line | None) -> Reply:
        from proposals_tui.model.advice.cited.citations import cited_paths
        from proposals_tui.tui.dialogs.preview import Preview

        cites = self._opened.project.advice.known_cites(line) if line else None
        return Preview(self._context, line, line.paths or cited_paths(line, cites or ()) if line else [])
