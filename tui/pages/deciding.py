"""What the Review page's keys ask for."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from proposals_tui.model.advice.holding import holding_warnings
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.table import oldest_first
from proposals_tui.model.records.host_forms import natural_expiry
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_private
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.model.safety.redaction import NO_FIX, Fix
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.one_line import ask_for_lesson, ask_for_note
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Later, Message, Request, refusal
from proposals_tui.tui.widgets import doubts


class ProposalRequests:
    """Makes the requests that decide on proposals.

    Each holds the lines as they were shown, and a commit refuses any that has changed since.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._opened = context.opened
        self._project = context.opened.project
        self._review = context.opened.review

    def accept(self, lines: Sequence[Line]) -> Reply:
        """Accepts the proposal on the card as it is shown there, or else marked ones as they are written."""
        current = self._review.current
        if current and [line.id for line in lines] == [current.line.id]:
            return self._as_shown(lines[0], "Accept", self._project.queue.accept)
        return self._in_bulk(lines)

    def accept_as_written(self, line: Line) -> Reply:
        return self._unless_held(self._accepting([line]))

    def accept_fixed(self, line: Line, fix: Fix) -> Reply:
        """Fixes the proposal and accepts it, as one change."""
        request = self._request("Accept", "", partial(self._project.queue.accept, fix=fix), [line])
        return self._unless_held(request, judged=fix.applied_to(line))

    def accept_beside(self, line: Line) -> Reply:
        """Accepts the proposal, and leaves in the store any learning that it disputes."""
        return self._as_shown(line, "Accept", partial(self._project.queue.accept, keep_both=True))

    def _as_shown(
        self, line: Line, verb: str, store: Callable[..., Result], replacing: Line | None = None
    ) -> Reply:
        """Stores the proposal with the mends that are on the screen.

        A key can come before git has said what the proposal cites. It then waits for the answer, and stores
        nothing if that brings mends which were not shown.
        """
        feed = self._opened.advice
        shown = feed.shown_fix(line) or NO_FIX

        def unless_mended_since() -> Reply:
            if feed.fresh_mends(line).fix != shown:
                feed.advise_now(line)
                return refusal("Not accepted yet: its mends have only just come in. Look, and press again.")
            request = self._request(verb, "", partial(store, fix=shown), [line])
            return self._unless_held(request, replacing, shown.applied_to(line) if shown else line)

        def once_looked_up() -> Reply:
            feed.advise_now(line)
            return unless_mended_since()

        if self._project.advice.can_mend(line) and feed.has_begun:
            return unless_mended_since()
        return Later(partial(feed.look_up, line), once_looked_up)

    def accept_shown(self) -> Reply:
        """Asks whether to accept every pending proposal that the list shows."""
        return _asking(self._in_bulk(self._shown()))

    def discard(self, lines: Sequence[Line], note: str = "") -> Request:
        return self._request("Discard", "Discarded {}.", partial(self._project.discard, reason=note), lines)

    def discard_in_favour_of(self, line: Line, kept: Line) -> Request:
        """Discards the proposal, with a note that names the one to keep."""
        return self.discard([line], f"In favour of {kept.id if is_private(kept) else kept.label}")

    def discard_with_note(self, lines: Sequence[Line]) -> Reply:
        """Asks for a note, and then discards. For one proposal it offers the reason of a doubting opinion."""
        discard = partial(self.discard, lines)
        if len(lines) > 1:
            return ask_for_note(self._context, counted(len(lines), "proposal"), "", discard)
        opinion = self._project.opinions.on(self._opened.snapshot, lines[0])
        offered = opinion.reason if opinion and opinion.doubts else ""
        return ask_for_note(self._context, lines[0].label, offered, discard)

    def discard_shown(self) -> Reply:
        """Asks whether to discard every pending proposal that the list shows."""
        return _asking(self.discard(self._shown()))

    def discard_below(self) -> Reply:
        """Asks whether to discard the proposals that the confidence threshold hides."""
        threshold = self._review.threshold
        if not threshold:
            return Message(f"First raise the threshold with {self._context.key(Command.RAISE_THRESHOLD)}.")
        lines = [row.line for row in self._review.below_threshold()]
        return _asking(self.discard(lines)._replace(which=f" below {threshold:.2f}"))

    def retire_disputed(self, line: Line) -> Reply:
        """Retires the learning that this correction disputes, and discards the correction."""
        if not self._opened.snapshot.disputed_by(line):
            return Message(f"{line.label} disputes no learning that is in the store.")
        said = "Retired the learning, and discarded its correction."
        request = self._request("Retire", said, self._project.queue.retire_disputed, [line])
        return request._replace(noun="disputed learning")

    def redact(self, line: Line) -> Request:
        return Request("Redact", "Redacted {}.", self._project.queue.redact, [line])

    def change_audience(self, line: Line) -> Request:
        return Request("Change", "Changed {}.", self._project.queue.change_audience, [line])

    def add(self) -> Reply:
        """Asks for a sentence, and queues it. Its card then shows any doubt, and whom it is for."""
        intake, key = self._project.intake, self._context.key

        def then(result: Result) -> str:
            if result.done[0] not in self._opened.snapshot.pending_by_id:
                return f"It waits in your own queue, which {key(Command.PROJECTS)} opens."
            self._review.go_to(result.done[0])
            return f"{key(Command.ACCEPT)} accepts it."

        def queue(sentence: str) -> Request:
            return Request("Add", "", intake.add_typed, [intake.drafted_from(sentence)], then=then)

        return ask_for_lesson(self._context, queue)

    def merge(self, line: Line, learning: Line) -> Reply:
        """Counts the proposal as a confirmation of the learning."""
        merge = partial(self._project.queue.merge, into=learning)
        return self._as_shown(line, "Merge", merge, replacing=line)

    def supersede(self, line: Line, learning: Line) -> Reply:
        """Accepts the proposal in place of the learning."""
        return self._as_shown(
            line, "Supersede", partial(self._project.queue.supersede, old=learning), learning
        )

    def recover(self) -> Reply:
        """Asks whether to put the stranded proposals into the queue."""
        stranded = self._project.intake.stranded(self._opened.snapshot)
        if not stranded.lines:
            return Message("No stranded proposals.")
        return Request(
            "Recover",
            "Recovered {}.",
            self._project.intake.recover,
            stranded.lines,
            then=lambda result: self._review.go_to(result.done[0]),
            ask=True,
            why=stranded.doubt(stranded.lines) or "Nobody was shown these, or they wait in another worktree.",
        )

    def _shown(self) -> list[Line]:
        return [row.line for row in self._review.shown if row.open]

    def _request(self, verb: str, said: str, action: Callable[..., Result], lines: Sequence[Line]) -> Request:
        return Request(verb, said, action, oldest_first(lines), then=self._move_on)

    def _move_on(self, _result: Result) -> str:
        """Moves to the next proposal, and returns words for it if that is in another wave."""
        review, wave = self._review, self._review.tab
        if review.current:
            review.new_waves.discard(review.current.line.wave)
        review.advance()
        if review.tab == wave:
            return ""
        hidden = review.pending_by_wave[wave]
        left_behind = f"{wave} has {hidden:,} hidden" if hidden else f"{wave} is done"
        return f"{left_behind}; on to {review.tab}."

    def _unless_held(
        self, request: Request, replacing: Line | None = None, judged: Line | None = None
    ) -> Reply:
        """Returns the request, or a question if a warning holds its one proposal back.

        `judged` is the proposal as the request would store it, where that differs.
        """
        (line,) = request.targets
        warnings = list(holding_warnings(self._opened.snapshot, judged or line, time.time(), replacing))
        if not warnings:
            return request
        key = self._context.key
        if all(warning.code is WarningCode.DUPLICATE for warning in warnings):
            other_way = f"{key(Command.COMPARE)} compares"
        else:
            other_way = f"{key(Command.FIX)} redacts"
        instead = f"Or say no, and then {other_way} or {key(Command.EDIT)} edits."
        details = [line.label, *(warning.message for warning in warnings), instead]
        forced = request._replace(action=partial(request.action, force=True))
        return Confirm(self._context, f"{request.verb} anyway?", details, forced)

    def _accepting(self, lines: Sequence[Line]) -> Request:
        def then(result: Result) -> str:
            return f"{self._on_lifetimes(lines, set(result.done))} {self._move_on(result)}".strip()

        return self._request("Accept", "Accepted {}.", self._project.queue.accept, lines)._replace(then=then)

    def _on_lifetimes(self, lines: Sequence[Line], accepted: set[str]) -> str:
        """Returns a sentence on the lifetimes of several new learnings. A single accept has its own."""
        if len(accepted) < 2:
            return ""
        if self._project.advised.lasting_days():
            return "They do not expire."
        now = time.time()
        if renewed := sum(line.id in accepted and natural_expiry(line, now) <= now for line in lines):
            return f"{renewed} had expired, so their lifetime runs from now."
        return ""

    def _in_bulk(self, lines: Sequence[Line]) -> Request:
        return self._accepting(lines)._replace(
            action=self._project.queue.accept_unless_warned,
            confirmed=self._project.queue.accept_in_bulk,
            remark=self._doubt,
        )

    def _doubt(self, line: Line) -> str:
        advice = self._opened.advice.get(line)
        return doubts.gravest(advice.warnings, advice.nowhere).words if advice else ""


def _asking(request: Request) -> Reply:
    if not request.targets:
        return Message(f"No pending proposal{request.which or ' is shown'}.")
    return request._replace(ask=True)
