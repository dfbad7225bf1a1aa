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
from proposals_tui.tui.state.listing import Listing, Row
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import Glyph, Prose

if TYPE_CHECKING:
    from proposals_tui.store.advice.advisor import Advice

_MOST_EXCERPTS, _MOST_EXCERPT_LINES = 3, 12
_JUDGEMENT_IN_VIEW = 3  # lines


class Judging:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened
        self._deciding = ProposalRequests(context)

    def describe(
        self, prose: Prose, line: Line, advice: "Advice | None", warnings: Sequence[Caution]
    ) -> None:
        """Writes the record's detail, with as much of the advice as is known."""
        snapshot = self._opened.snapshot
        disputed = snapshot.is_pending(line) and snapshot.disputed_by(line)
        if disputed:
            from proposals_tui.tui.widgets import dispute

            dispute.both_lessons(prose, line, disputed, self._context.key)
        if not advice:
            if not disputed:
                lesson.text(prose, line)
            return
        from proposals_tui.tui.widgets import advice as drawing

        if disputed:
            self._judge(
                prose, line, advice, [one for one in warnings if one.code is not WarningCode.REPLACES]
            )
        else:
            self._lesson_and_judgement(prose, line, advice, warnings)
        for quote in advice.quotes:
            lesson.labelled(prose, "You typed", f"“{quote}”")
        drawing.closest_lines(prose, drawing.candidates(advice))
        prose.gap()
        lesson.evidence(prose, line)
        self._excerpts(prose, line, advice)
        prose.gap()
        lesson.triggers(prose, line)

    def _lesson_and_judgement(
        self, prose: Prose, line: Line, advice: "Advice", warnings: Sequence[Caution]
    ) -> None:
        """Writes the insight and then the judgement, unless a long insight would push that out of view."""
        cut = None
        if not advice.reach.rule:
            cut = self._opened.project.advice.delivery.readers.cut(line.record)
        if cut is not None:
            who = "the host's agents" if len(advice.reach.readers) > 1 else "agents"
            prose.footer = Text.assemble(signs.CUT.glyph, (f" {who} stop reading here", "muted"))
        point, judgement = Prose(prose.width), Prose(prose.width)
        lesson.insight(point, line, cut)
        self._judge(judgement, line, advice, warnings)
        lesson.subject(prose, line)
        if len(point.lines) - 1 + min(len(judgement.lines), _JUDGEMENT_IN_VIEW) <= prose.room:
            prose.lines += point.lines + judgement.lines
        else:
            prose.lines += judgement.lines
            prose.gap()
            prose.lines += point.lines

    def _judge(self, prose: Prose, line: Line, advice: "Advice", warnings: Sequence[Caution]) -> None:
        """Writes the warnings, the second opinion and the reach."""
        from proposals_tui.tui.widgets import advice as drawing

        mends, key = self._opened.advice.mends(line), self._context.key
        drawing.warning_lines(prose, warnings, mends, key)
        if advice.view and advice.opinion and not advice.opinion.doubts:
            drawing.sound_opinion(prose, advice.view, mends, key)
        if advice.nowhere:
            prose.add(f"No tracked file has the name {listed(advice.nowhere)}.", prefix=Text("  "))
        is_told_by_warning = advice.reach.rule and any(w.code is WarningCode.RULE_DIFFERS for w in warnings)
        if not is_told_by_warning:
            drawing.verdict(prose, advice.reach, self._opened.project.advice.delivery.readers, mends, key)

    def _excerpts(self, prose: Prose, line: Line, advice: "Advice") -> None:
        """Writes the first few places in the code that the record cites, in the room that is left."""
        from proposals_tui.tui.widgets import advice as drawing

        places = {(cite.path, cite.line): cite for cite in advice.cites if cite.line and not cite.lacks}
        cites = list(places.values())[:_MOST_EXCERPTS]
        lines_of_triggers = bool(line.triggers.places) + bool(line.cues)  # which come after these
        for nth, cite in enumerate(cites):
            is_named_above = len(advice.cites) == 1 and cite.text in line.evidence
            needs_name = bool(cite.was or cite.is_by_name or not is_named_above)
            room = prose.room - lines_of_triggers
            share = min(_MOST_EXCERPT_LINES, room // (len(cites) - nth) - needs_name)
            drawing.excerpt(prose, cite, self._opened.advice.excerpt(cite), share, named=needs_name)

    def raw_fields(self, prose: Prose, rows: Sequence[tuple[str, str]], unusual: int) -> None:
        """Writes the other fields when zoomed. Otherwise it says how many are `unusual`."""
        prose.gap()
        if self._context.is_zoomed:
            prose.table(rows)
        elif unusual:
            prose.add(f"{self._context.key(Command.ZOOM)} shows {counted(unusual, 'more field')}.", "muted")

    def hints(self, line: Line, advice: "Advice | None", warnings: Sequence[Caution]) -> list[Command]:
        """Returns the commands that apply to the record, and first those that its warnings name."""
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

    def flag(self, line: Line, warnings: Sequence[Caution]) -> Glyph | None:
        """Returns the sign for a row: that of its first warning, or else that of a sound opinion."""
        # Most lessons lack paths, and a sign for that would hide those that matter.
        if codes := [one.code for one in warnings if one.code is not WarningCode.UNSCOPED]:
            return signs.of_warning(codes[0])
        opinion = self._opened.project.opinions.on(self._opened.snapshot, line)
        if opinion and not opinion.doubts:
            return signs.SOUND.glyph
        return None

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
