"""The Review page: what it shows. Its decisions are in `deciding`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text

from proposals_tui.model.codes import State
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.clock import relative
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import FOR_USER, PRIVATE
from proposals_tui.model.records.text import counted
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.card import Card
from proposals_tui.tui.pages.first_steps import describe_empty_queue
from proposals_tui.tui.pages.judging import Judging
from proposals_tui.tui.pages.notices import queue_notices, store_notices
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Row
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.doubts import NO_REMARK, Remark
from proposals_tui.tui.widgets.drawing import Prose, safe

# These are no part of a lesson.
_USUAL_KEYS = ("id", "created_at", "wave_id", "schema_version", "proposed_by_agent", PRIVATE, FOR_USER)
_SIGNS = {State.ACCEPTED: "✓", State.MERGED: "✓", State.DISCARDED: "✗"}


class ReviewPage(Page[State]):
    place = Place.REVIEW
    footer = (Command.ACCEPT, Command.DISCARD, Command.EDIT, Command.OPEN, Command.UNDO)

    def __init__(self, context: Context) -> None:
        self.review = context.opened.review
        super().__init__(context, self.review)
        self._judging, self._card = Judging(context), Card(context)

    def handlers(self) -> dict[Command, Handler]:
        # The first frame goes without these.
        from proposals_tui.tui.pages.deciding import ProposalRequests
        from proposals_tui.tui.pages.editing import Editing
        from proposals_tui.tui.pages.upkeep import LearningRequests

        deciding = ProposalRequests(self.context)
        on_one = {
            Command.ACCEPT_AS_WRITTEN: deciding.accept_as_written,
            Command.REDACT: deciding.redact,
            Command.MINE: deciding.change_audience,
            Command.COMPARE: self._judging.compare,
            Command.RETIRE_DISPUTED: deciding.retire_disputed,
            **Editing(self.context).ways(),
        }
        on_marked = {
            Command.ACCEPT: deciding.accept,
            Command.DISCARD: deciding.discard,
            Command.DISCARD_WITH_NOTE: deciding.discard_with_note,
        }
        return {
            **super().handlers(),
            **{command: self._on_one(act) for command, act in on_one.items()},
            **{command: self._on_marked(act) for command, act in on_marked.items()},
            **self._judging.handlers(self),
            Command.FIX: partial(self._judging.fix_or_tie, self.listing, self._on_one(self._judging.fix)),
            Command.ACCEPT_SHOWN: deciding.accept_shown,
            Command.DISCARD_SHOWN: deciding.discard_shown,
            Command.DISCARD_BELOW: deciding.discard_below,
            Command.RECOVER: deciding.recover,
            Command.ADD: deciding.add,
            Command.KEEP_ALL: LearningRequests(self.context).keep_all,
        }

    def _on_one(self, act: Callable[[Line], Reply]) -> Handler:
        """Returns a handler for the proposal under the cursor, if that is still pending."""

        def on_row(row: Row[State]) -> Reply:
            if not row.open:
                return _no_longer_pending(row)
            return act(row.line)

        return self.on_current(on_row)

    def _on_marked(self, act: Callable[[list[Line]], Reply]) -> Handler:
        """Returns a handler for the marked proposals, or else for the one under the cursor."""

        def on_rows(rows: list[Row[State]]) -> Reply:
            if not rows[0].open:
                return _no_longer_pending(rows[0])
            return act([row.line for row in rows])

        return self.on_chosen(on_rows)

    def reload(self, *, ours: bool = True) -> None:
        """Does nothing, since the open project keeps this list current whichever page is open."""

    def tab_label(self, tab: str, *, short: bool = False) -> Text:
        """Returns a label such as "W2 ✓1 ✗1 3 left", in which the counts add up to the whole wave."""
        review = self.review
        if not tab:
            return Text(f"All {review.pending_by_wave.total():,}" + ("" if short else " left"))
        left = review.pending_by_wave[tab]
        words = [tab[:20]]
        if not (short and left):
            decided: Counter[str] = Counter()
            for (wave, state), count in review.decided.items():
                if wave == tab and state is not State.GONE:
                    decided["✗" if state is State.DISCARDED else "✓"] += count
            words += [f"{sign}{count:,}" for sign, count in sorted(decided.items())]
        if left:
            words.append(f"{left:,}" if short else f"{left:,} left")
        if tab in review.new_waves:
            words.append("• new")
        return safe(" ".join(words), joiners=False)

    def find_groups(self) -> dict[int, str]:
        review = self.review
        if review.tab != ALL or review.order != "oldest":
            return {}
        waves = [row.tabs[-1] for row in review.shown]
        return {at: wave for at, wave in enumerate(waves) if not at or wave != waves[at - 1]}

    def notices(self, width: int) -> Iterator[Text]:
        yield from queue_notices(self.context, width)
        yield from store_notices(self.context, width, partial(self._judging.tying_offer, self.listing))

    def _is_from_earlier_run(self, line: Line) -> bool:
        started = self.opened.run.started_at
        return bool(started and line.created and line.created < started)

    def sign(self, row: Row[State]) -> str:
        return _SIGNS.get(row.item, " ")

    def remark(self, row: Row[State]) -> Remark:
        if not row.open:
            return Remark(row.item)
        advice = self.opened.advice.get(row.line)
        remark = self._card.remark(row.line, advice.warnings, advice.nowhere) if advice else NO_REMARK
        if not remark.words and self.opened.snapshot.goes_to_user(row.line):
            return Remark("for you")
        if not remark.words and self._is_from_earlier_run(row.line):
            return Remark("earlier run")
        return remark

    def describe(self, row: Row[State], prose: Prose) -> Text:
        line = row.line
        advice = self.opened.advice.get(line) if row.open or row.item is State.ACCEPTED else None
        if not row.open:
            self._describe_decided(row, prose)
        self._card.write(
            prose,
            line,
            advice,
            advice.warnings if advice and row.open else (),
            with_subject=self.needs_subject(row, prose),
            facts=[("Also", self._other_fields(line))] if row.open else (),
        )
        run = Text("earlier run" if self._is_from_earlier_run(line) else "", "muted")
        return lesson.title(line, run, Text(relative(line.created, time.time()), "muted"))

    def _other_fields(self, line: Line) -> str:
        """Returns words for what would be stored and is not on the card, if there is any."""
        shown = ["replaces"] if self.opened.snapshot.disputed_by(line) else []
        others = lesson.other_keys(line.record, [*_USUAL_KEYS, *shown])
        if not others:
            return ""
        return f"{counted(len(others), 'more field')}, which {self.context.key(Command.ZOOM)} shows"

    def _describe_decided(self, row: Row[State], prose: Prose) -> None:
        """Writes what was decided on this row, and where the review goes on."""
        pending, key = self.review.pending_by_wave.total(), self.context.key
        if not pending and row.item is State.ACCEPTED and not self.opened.snapshot.is_users(row.line):
            onward = f"The queue is clear. {key(Command.PREVIEW)} shows when agents get this lesson."
        elif not pending:
            onward = "The queue is clear; new proposals will appear here."
        elif self.review.open_shown:
            onward = f"{key(Command.DOWN)} and {key(Command.UP)} move on."
        elif self.review.hidden:
            onward = f"{pending} still pending, hidden by the filters."
        else:
            onward = f"{pending} still pending, in other waves."
        prose.add(Text.assemble((f"{row.item.capitalize()}. ", "title"), (onward, "muted")))
        prose.gap()

    def top_threshold_message(self) -> str:
        return f"{super().top_threshold_message()} {self.context.key(Command.DISCARD_SHOWN)} discards these."

    def describe_nothing(self, prose: Prose) -> None:
        key = self.context.key
        problems = unusable(self.opened.snapshot, [Role.QUEUE])
        if problems:
            prose.add(f"The queue has {counted(len(problems), 'problem')}, and no usable proposal.", "bad")
            prose.add(f"{problems[0].message[:1].upper()}{problems[0].message[1:]}.")
            prose.add(f"Press {key(Command.PROBLEMS)} to see and repair it.")
        else:
            describe_empty_queue(self.context, prose)
        prose.section("Looked in", [self.project.files.folder.watched(FILE_NAMES[Role.QUEUE])])


def _no_longer_pending(row: Row[State]) -> Message:
    if row.item is State.GONE:
        return Message(f"{row.line.label} is gone from the queue.", "warn")
    return Message(f"{row.line.label} is already {row.item}.", "warn")
