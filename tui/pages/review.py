"""The Review page: what it shows. Its decisions are in `deciding`."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from proposals_tui.model.codes import State
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import parse_time, relative
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import IMPORTED_WAVE
from proposals_tui.model.records.status import expiry_row
from proposals_tui.model.records.text import counted, listed
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.first_steps import describe_empty_queue
from proposals_tui.tui.pages.judging import Judging
from proposals_tui.tui.pages.notices import queue_notices, store_notices
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.pages.upkeep import LearningRequests
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Row
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import (
    BLANK,
    Glyph,
    Prose,
    joined,
    safe,
)

if TYPE_CHECKING:
    from proposals_tui.store.advice.advisor import Advice

# Every learning has these, always the same, or they are shown in words.
_HOST_KEYS = ("schema_version", "scope", "occurrences", "_provenance", "wave_id", "source_session")


class ReviewPage(Page[State]):
    place = Place.REVIEW

    def __init__(self, context: Context) -> None:
        self.review = context.opened.review
        super().__init__(context, self.review)
        self._judging = Judging(context)

    def handlers(self) -> dict[Command, Handler]:
        deciding = ProposalRequests(self.context)
        on_one = {
            Command.REDACT: deciding.redact,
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
        waves = self.review.pending_by_wave
        if not tab:
            return Text(f"All {waves.total()}")
        words = [tab[:20], str(waves[tab])]
        if self.review.rows and not waves[tab]:
            words[1] = "✓"
        if tab in self.review.new_waves:
            words.append("• new")
        if tab in self.opened.refused:
            words.append("!")
        return safe(" ".join(words), joiners=False)

    def notices(self, width: int) -> Iterator[Text]:
        yield from queue_notices(self.context, width)
        yield from store_notices(self.context, width, partial(self._judging.tying_offer, self.listing))

    def _is_from_earlier_run(self, line: Line) -> bool:
        started = self.opened.run.started_at
        return bool(started and line.created and line.created < started)

    def _advice(self, row: Row[State]) -> "Advice | None":
        """Returns the advice on a pending row, once it has been worked out."""
        if not row.open:
            return None
        return self.opened.advice.get(row.line)

    def glyphs(self, row: Row[State]) -> tuple[Glyph, Glyph]:
        flag = None
        if advice := self._advice(row):
            flag = self._judging.flag(row.line, advice.warnings)
        if not flag and self._is_from_earlier_run(row.line):
            flag = signs.EARLIER_RUN.glyph
        return signs.of_state(row.item), flag or BLANK

    def position(self) -> Text:
        pending = self.review.pending_by_wave
        others = sorted((wave for wave in pending if wave != self.review.tab), key=natural_key)
        if self.review.tab == ALL or not others:
            return super().position()
        more = safe(f"{sum(pending[wave] for wave in others)} more pending in {listed(others)}", "warn")
        if len(self.review.shown) <= 1:
            return more
        return joined([super().position(), more])

    def hints(self) -> Iterator[Command]:
        row = self.listing.current
        if row and row.open:
            yield from (Command.ACCEPT, Command.DISCARD)
            if row.line.wave == IMPORTED_WAVE:
                yield Command.PREVIEW
            if advice := self._advice(row):
                yield from self._judging.hints(row.line, advice, advice.warnings)
        elif row and row.item is State.ACCEPTED:
            yield Command.PREVIEW
        if self.review.rows:
            yield Command.UNDO
        if not self.opened.snapshot.pending:
            yield Command.SET_UP
        if len(self.review.tabs) > 2:
            yield from (Command.PREVIOUS_TAB, Command.NEXT_TAB)
        yield from (Command.RAISE_THRESHOLD, Command.LOWER_THRESHOLD)

    def describe(self, row: Row[State], prose: Prose) -> Text:
        line, advice = row.line, self._advice(row)
        if not row.open:
            self._describe_decided(row, prose)
        if advice:
            self._judging.describe(prose, line, advice, advice.warnings)
            self._describe_fields(line, prose, self.project.advice.delivery.readers.lifetime_days)
        else:  # the first frame is drawn before the readers are known
            self._judging.describe(prose, line, None, ())
            self._describe_fields(line, prose, None)
        age = Text(relative(line.created, time.time()), "muted")
        if self._is_from_earlier_run(line):
            return lesson.title(line, Text("earlier run", "warn"), age)
        return lesson.title(line, age)

    def _describe_fields(self, line: Line, prose: Prose, lifetime_days: int | None) -> None:
        """Writes the other fields of the learning that this proposal would become."""
        now = time.time()
        learning = host_forms.as_learning(line, self.opened.run.session, now, lifetime_days)
        source = [line.wave, as_text(line.record.get("proposed_by_agent")), self.opened.run.session]
        # A date or a privacy key is text like any other unless it is the usual one.
        usual = [name for name in ("created_at", "expires_at") if parse_time(learning[name])]
        usual += [name for name in ("host_class", "anonymized") if name not in line.record]
        if self.opened.snapshot.disputed_by(line):
            usual.append("replaces")  # the learning itself is shown
        unusual = lesson.other_keys(learning, ["id", *_HOST_KEYS, *usual])
        rows = [
            *unusual,
            expiry_row(parse_time(learning["expires_at"]), now, lifetime_days),
            ("from", " · ".join(filter(None, source))),
            ("id", line.id),
            ("schema_version", as_text(line.record["schema_version"])),
        ]
        self._judging.raw_fields(prose, rows, len(unusual))

    def _describe_decided(self, row: Row[State], prose: Prose) -> None:
        """Writes what was decided on this row, and where the review goes on."""
        pending, key = self.review.pending_by_wave.total(), self.context.key
        if not pending and row.item is State.ACCEPTED:
            onward = f"The queue is clear. {key(Command.PREVIEW)} shows what brings this lesson."
        elif not pending:
            onward = "The queue is clear; new proposals will appear here."
        elif self.review.open_shown:
            onward = f"{key(Command.DOWN)} and {key(Command.UP)} move on."
        elif self.review.hidden:
            onward = f"{pending} still pending, hidden by the filters."
        else:
            onward = f"{pending} still pending, in other waves."
        glyph, tone = signs.of_state(row.item)
        prose.add(Text.assemble((f"{glyph} {row.item.capitalize()}. ", tone), (onward, "muted")))
        prose.gap()

    def top_threshold_message(self) -> str:
        return f"{super().top_threshold_message()} {self.context.key(Command.DISCARD_SHOWN)} discards these."

    def describe_nothing(self, prose: Prose) -> None:
        root, key = self.project.root, self.context.key
        problems = unusable(self.opened.snapshot, [Role.QUEUE])
        if problems:
            prose.add(f"The queue has {counted(len(problems), 'problem')}, and no usable proposal.", "bad")
            prose.add(f"{problems[0].message[:1].upper()}{problems[0].message[1:]}.")
            prose.add(f"Press {key(Command.PROBLEMS)} to see and repair it.")
        else:
            describe_empty_queue(self.context, prose)
        prose.section("Looked in", [str(root / FILE_NAMES[Role.QUEUE])])


def _no_longer_pending(row: Row[State]) -> Message:
    if row.item is State.GONE:
        return Message(f"{row.line.label} is gone from the queue.", "warn")
    return Message(f"{row.line.label} is already {row.item}.", "warn")
