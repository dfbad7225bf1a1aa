"""The card of a proposal or a learning: what agents will read, the doubts, when, and what shows it true.

What draws the advice is imported on first use, since the first frame goes without advice.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from proposals_tui.model.records.guards import usable
from proposals_tui.model.records.line import Line
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets import doubts, lesson
from proposals_tui.tui.widgets.doubts import Remark
from proposals_tui.tui.widgets.drawing import Prose

if TYPE_CHECKING:
    from proposals_tui.model.advice.case import Caution
    from proposals_tui.store.advice.advisor import Advice
    from proposals_tui.store.hook.delivery import Delivery

_MOST_EXCERPTS, _MOST_EXCERPT_LINES = 3, 12


class Card:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened

    @property
    def _delivery(self) -> "Delivery":
        """Loads all the advice, so the first frame must not ask for it."""
        return self._opened.project.advice.delivery

    def remark(self, line: Line, warnings: Sequence["Caution"], unknown_names: Sequence[str] = ()) -> Remark:
        """Returns the words for the record's row: its gravest doubt, or else a guard or a sound opinion."""
        doubt = doubts.gravest(warnings, unknown_names)
        if doubt.words:
            return doubt
        if usable(line.guards):
            return Remark("has a guard")
        opinion = self._opened.project.opinions.on(self._opened.snapshot, line)
        return Remark("looks sound") if opinion and not opinion.doubts else doubt

    def write(
        self,
        prose: Prose,
        line: Line,
        advice: "Advice | None",
        warnings: Sequence["Caution"],
        *,
        with_subject: bool,
        facts: Sequence[tuple[str, str]] = (),
    ) -> None:
        """Writes the card, with as much of the advice as is known. A proposal is shown with its mends.

        `facts` are the page's own labels and words, which follow "When".
        """
        shown = self._opened.advice.as_stored(line)
        self._write_audience(prose, line)
        readers = self._opened.project.advice.readers_of(self._opened.snapshot, line) if advice else None
        cut = readers.cut(shown.record) if readers and advice and not advice.reach.rule else None
        self._write_lesson(prose, line, shown, cut, with_subject=with_subject)
        when = ""
        if advice:
            from proposals_tui.tui.widgets import advice as drawing

            mends, key = self._opened.advice.mends(line), self._context.key
            drawing.doubt_lines(prose, warnings, advice.nowhere, mends, key)
            drawing.sound_opinion(prose, advice, mends, key)
            drawing.suggested_guards(prose, shown, advice, key)
        if shown.guards:
            prose.field("Guard", self._delivery.guards_in_words(shown) if advice else "; ".join(shown.guards))
            if prose.room < 0:
                prose.footer = Text("a guard below", "warn")
        if advice and readers and not self._only_stops(shown):
            when = drawing.when(prose, advice.reach, readers, key)
        lesson.triggers(prose, shown, told_in=when)
        if shown is not line:
            prose.field("Mended", "; ".join(self._opened.advice.mends(line).named))
            if prose.room < 0 and not shown.guards:
                prose.footer = Text("mended", "muted")  # since that line is out of view
        for label, words in facts:
            prose.field(label, words)
        for quote in advice.quotes if advice else ():
            prose.field("You typed", f"“{quote}”")
        prose.field("Evidence", shown.evidence)
        if advice:
            self._write_code(prose, shown, advice)
        if self._is_being_checked(line, advice):
            prose.footer = Text("still checking…", "title")

    def _is_being_checked(self, line: Line, advice: "Advice | None") -> bool:
        if not self._opened.snapshot.is_pending(line):
            return False
        return not (advice and self._opened.project.advice.can_mend(line))

    def _write_audience(self, prose: Prose, line: Line) -> None:
        """Writes that a lesson is the user's own. It comes first, so that no card is too short for it."""
        snapshot = self._opened.snapshot
        words = Text("For you, in all your projects", "title")
        if snapshot.is_users(line):
            prose.add(words)
        elif snapshot.goes_to_user(line) and snapshot.is_pending(line):
            key = self._context.key(Command.MINE)
            prose.add(Text.assemble(words, "  ", (key, "key"), (" shares it", "muted")))

    def _only_stops(self, line: Line) -> bool:
        """Tells whether the line on its guards says all about when agents get it."""
        if line.triggers.places or line.cues or not usable(line.guards):
            return False
        from proposals_tui.model.delivery.readers.stopping import guarded_agents

        readers = self._delivery.readers.found
        return bool(readers) and guarded_agents(readers) == readers

    def _write_lesson(
        self, prose: Prose, line: Line, shown: Line, cut: int | None, *, with_subject: bool
    ) -> None:
        """Writes what agents will read. A correction stands beside the learning that it disputes."""
        snapshot = self._opened.snapshot
        if disputed := snapshot.is_pending(line) and snapshot.disputed_by(line):
            from proposals_tui.tui.widgets import dispute

            dispute.both_lessons(prose, shown, disputed, self._context.key)
            return
        if cut is not None:
            prose.footer = Text(f"{self._who_is_cut_short(line)} don't get the dim text", "muted")
        if with_subject or shown.subject != line.subject or not shown.insight:
            lesson.subject(prose, shown)
        lesson.insight(prose, shown, cut)

    def _who_is_cut_short(self, line: Line) -> str:
        readers = self._opened.project.advice.readers_of(self._opened.snapshot, line)
        return "agents" if len(readers.found) <= 1 else "some agents"

    def _write_code(self, prose: Prose, line: Line, advice: "Advice") -> None:
        """Writes the first few places in the code that the record cites, in the room that is left."""
        from proposals_tui.model.advice.cited.citations import distinct_places
        from proposals_tui.tui.widgets import advice as drawing

        places = distinct_places(cite for cite in advice.cites if cite.line and not cite.lacks)
        # A file that it is merely tied to proves less than a place that its text names.
        cites = ([cite for cite in places if cite.text not in line.paths] or places)[:_MOST_EXCERPTS]
        for nth, cite in enumerate(cites):
            is_named_above = len(cites) == 1 and cite.text in line.evidence
            needs_name = bool(cite.was or cite.is_by_name or not is_named_above)
            share = min(_MOST_EXCERPT_LINES, prose.room // (len(cites) - nth) - needs_name)
            drawing.excerpt(prose, cite, self._opened.advice.excerpt(cite), share, named=needs_name)
