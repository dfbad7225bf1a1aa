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
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.pages.store_notices import store_notices
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Row
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson, signs
from proposals_tui.tui.widgets.drawing import (
    BLANK,
    EMPTY,
    Glyph,
    Prose,
    clickable,
    first_that_fits,
    joined,
    safe,
)

if TYPE_CHECKING:
    from proposals_tui.store.questions.advisor import Advice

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
        }
        on_marked = {
            Command.ACCEPT: deciding.accept,
            Command.DISCARD: deciding.discard,
            Command.DISCARD_WITH_NOTE: deciding.discard_with_note,
        }
        return {
            **super().handlers(),
            **{
                command: self._on_one(act) for command, act in (on_one | Editing(self.context).ways()).items()
            },
            **{command: self._on_marked(act) for command, act in on_marked.items()},
            **self._judging.handlers(self),
            Command.FIX: partial(self._judging.fix_or_tie, self.listing, self._on_one(self._judging.fix)),
            Command.ACCEPT_SHOWN: deciding.accept_shown,
            Command.DISCARD_SHOWN: deciding.discard_shown,
            Command.DISCARD_BELOW: deciding.discard_below,
            Command.RECOVER: deciding.recover,
        }

    def _on_one(self, act: Callable[[Line], Reply]) -> Handler:
        return self.on_current(lambda row: act(row.line) if row.open else _no_longer_pending(row))

    def _on_marked(self, act: Callable[[list[Line]], Reply]) -> Handler:
        return self.on_chosen(
            lambda rows: act([row.line for row in rows]) if rows[0].open else _no_longer_pending(rows[0])
        )

    def reload(self, *, ours: bool = True) -> None:
        """The open project keeps this list current, whichever page is open."""

    def tab_label(self, tab: str, *, short: bool = False) -> Text:
        waves = self.review.pending_by_wave
        count = waves[tab] if tab else waves.total()
        marks = (
            f"{' • new' if tab in self.review.new_waves else ''}{' !' if tab in self.opened.refused else ''}"
        )
        return safe(
            f"{tab[:20] or 'All'} {count or ('✓' if tab and self.review.rows else 0)}{marks}", joiners=False
        )

    def notices(self, width: int) -> Iterator[Text]:
        opened, key = self.opened, self.context.key
        if refused := opened.refused:
            causes = ("over quota", "by a lock or disk error")
            counts = (
                f"{wave} {n} {why}"
                for wave in refused
                for n, why in zip(refused[wave], causes, strict=True)
                if n
            )
            yield safe(f"! Proposals refused: {', '.join(counts)}", "warn")
        if opened.main_checkout:
            yield clickable(
                Text(f"! A linked worktree · {key(Command.PROJECTS)} offers the main checkout", "warn"),
                Command.PROJECTS,
            )
        elif count := opened.health.in_worktrees:
            offer = f"↗ {count:,} pending in other worktrees · {key(Command.PROJECTS)} offers them"
            yield clickable(Text(offer, "accent"), Command.PROJECTS)
        if count := opened.health.notes:
            offer = f"↓ {counted(count, 'new note')} in Claude's memory · {key(Command.SET_UP)} imports"
            yield clickable(Text(offer, "accent"), Command.SET_UP)
        if count := opened.health.stranded:
            doubt = f" ({unsure:,} may have been decided)" if (unsure := opened.health.unsure) else ""
            what, how = f"↺ {counted(count, 'stranded proposal')}", f" · {key(Command.RECOVER)} to recover"
            offers = (Text(what + middle + how, "accent") for middle in (doubt, ""))
            yield clickable(first_that_fits(width, *offers), Command.RECOVER)
        if not opened.snapshot.pending:  # a wave under review needs the room, and the key that asks
            yield from store_notices(self.context, width, partial(self._judging.tying_offer, self.listing))

    def _is_from_earlier_run(self, line: Line) -> bool:
        started = self.opened.run.started_at
        return bool(started and line.created and line.created < started)

    def _advice(self, row: Row[State]) -> "Advice | None":
        return self.opened.advice.get(row.line) if row.open else None

    def glyphs(self, row: Row[State]) -> tuple[Glyph, Glyph]:
        advice = self._advice(row)
        quiet = signs.EARLIER_RUN.glyph if self._is_from_earlier_run(row.line) else BLANK
        return signs.of_state(row.item), (advice and self._judging.flag(row.line, advice.warnings)) or quiet

    def position(self) -> Text:
        tab = self.review.tab
        others = {
            wave: count for wave, count in self.review.pending_by_wave.items() if tab not in (ALL, wave)
        }
        if not others:
            return super().position()
        more = safe(
            f"{sum(others.values())} more pending in {listed(sorted(others, key=natural_key))}", "warn"
        )
        return joined([super().position(), more]) if len(self.review.shown) > 1 else more

    def hints(self) -> Iterator[Command]:
        row = self.listing.current
        if row and row.open:
            advice = self._advice(row)
            yield from (Command.ACCEPT, Command.DISCARD)
            if row.line.wave == IMPORTED_WAVE:
                yield Command.PREVIEW
            yield from self._judging.hints(row.line, advice, advice.warnings if advice else ())
        elif row and row.item is State.ACCEPTED:
            yield Command.PREVIEW
        yield Command.UNDO if self.review.rows else Command.SET_UP
        if len(self.review.tabs) > 2:
            yield from (Command.PREVIOUS_TAB, Command.NEXT_TAB)
        yield from (Command.RAISE_THRESHOLD, Command.LOWER_THRESHOLD)

    def describe(self, row: Row[State], prose: Prose) -> Text:
        line, now, advice = row.line, time.time(), self._advice(row)
        if not row.open:
            self._describe_decided(row, prose)
        self._judging.describe(prose, line, advice, advice.warnings if advice else ())
        lifetime_days = None
        if advice:  # the first frame is drawn before the readers are known
            lifetime_days = self.project.advice.delivery.readers.lifetime_days
        learning = host_forms.as_learning(line, self.opened.run.session, now, lifetime_days)
        source = [line.wave, as_text(line.record.get("proposed_by_agent")), self.opened.run.session]
        # A date or a privacy key is text like any other unless it is the usual one.
        usual = [name for name in ("created_at", "expires_at") if parse_time(learning[name])]
        usual += [name for name in ("host_class", "anonymized") if name not in line.record]
        unusual = lesson.other_keys(learning, ["id", *_HOST_KEYS, *usual])
        rows = [
            *unusual,
            expiry_row(parse_time(learning["expires_at"]), now, lifetime_days),
            ("from", " · ".join(filter(None, source))),
            ("id", line.id),
            ("schema_version", as_text(line.record["schema_version"])),
        ]
        self._judging.raw_fields(prose, rows, len(unusual))
        earlier = Text("earlier run", "warn") if self._is_from_earlier_run(line) else EMPTY
        return lesson.title(line, earlier, Text(relative(line.created, now), "muted"))

    def _describe_decided(self, row: Row[State], prose: Prose) -> None:
        pending, key = self.review.pending_by_wave.total(), self.context.key
        if not pending and row.item is State.ACCEPTED:
            onward = f"The queue is clear. {key(Command.PREVIEW)} shows what brings this lesson."
        elif not pending:
            onward = "The queue is clear; new proposals will appear here."
        elif self.review.open_shown:
            onward = f"{key(Command.DOWN)} and {key(Command.UP)} move on."
        else:
            where = "hidden by the filters" if self.review.hidden else "in other waves"
            onward = f"{pending} still pending, {where}."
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
    said = "is gone from the queue" if row.item is State.GONE else f"is already {row.item}"
    return Message(f"{row.line.label} {said}.", "warn")
