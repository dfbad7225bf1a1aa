"""What the Review page's keys ask for."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from proposals_tui.model.advice.holding import holding_warnings
from proposals_tui.model.advice.safety.redaction import Fix
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.table import oldest_first
from proposals_tui.model.records.host_forms import natural_expiry
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.discard_note import DiscardNote
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request
from proposals_tui.tui.widgets import signs


class ProposalRequests:
    """Each request holds the lines as they were shown: a commit refuses any that has changed since."""

    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened
        self._project, self._review = context.opened.project, context.opened.review

    def _request(self, verb: str, said: str, action: Callable[..., Result], lines: Sequence[Line]) -> Request:
        return Request(verb, said, action, oldest_first(lines), then=self._move_on)

    def _move_on(self, _result: Result) -> None:
        if current := self._review.current:
            self._review.new_waves.discard(current.line.wave)
        self._review.advance()

    def _unless_held(
        self, request: Request, replacing: Line | None = None, judged: Line | None = None
    ) -> Reply:
        (line,), key = request.targets, self._context.key
        warnings = list(holding_warnings(self._opened.snapshot, judged or line, time.time(), replacing))
        if not warnings:
            return request
        is_repeat = all(one.code is WarningCode.DUPLICATE for one in warnings)
        other_way = f"{key(Command.COMPARE)} compares" if is_repeat else f"{key(Command.FIX)} redacts"
        instead = f"Or say no, and then {other_way} or {key(Command.EDIT)} edits."
        details = [line.label, *(one.message for one in warnings), instead]
        forced = request._replace(action=partial(request.action, force=True))
        return Confirm(self._context, f"{request.verb} anyway?", details, forced)

    def _accepting(self, lines: Sequence[Line]) -> Request:
        def then(result: Result) -> str:
            self._move_on(result)
            done, now = set(result.done), time.time()
            renewed = sum(line.id in done and natural_expiry(line, now) <= now for line in lines)
            return (
                f"{renewed} had expired, so their lifetime runs from now."
                if renewed and len(done) > 1
                else ""
            )

        return self._request("Accept", "Accepted {}.", self._project.queue.accept, lines)._replace(then=then)

    def accept(self, lines: Sequence[Line]) -> Reply:
        return self._unless_held(self._accepting(lines)) if len(lines) == 1 else self._in_bulk(lines)

    def accept_fixed(self, line: Line, fix: Fix) -> Reply:
        request = self._request("Accept", "", partial(self._project.queue.accept, fix=fix), [line])
        return self._unless_held(request, judged=fix.applied_to(line))

    def _in_bulk(self, lines: Sequence[Line]) -> Request:
        return self._accepting(lines)._replace(
            action=self._project.queue.accept_unless_warned,
            confirmed=self._project.queue.accept,
            label=self._signed,
        )

    def _signed(self, line: Line) -> str:
        """With the sign that it has in the list."""
        advice = self._opened.advice.get(line)
        sign = signs.of_warning(advice.warnings[0].code)[0] if advice and advice.warnings else " "
        return f"{line.shown_confidence} {sign} {line.headline}"

    def discard(self, lines: Sequence[Line], note: str = "") -> Request:
        return self._request("Discard", "Discarded {}.", partial(self._project.discard, reason=note), lines)

    def discard_in_favour_of(self, line: Line, kept: Line) -> Request:
        return self.discard([line], f"In favour of {kept.label}")

    def discard_with_note(self, lines: Sequence[Line]) -> Reply:
        what = lines[0].label if len(lines) == 1 else counted(len(lines), "proposal")
        opinion = None if lines[1:] else self._project.advice.opinion(self._opened.snapshot, lines[0])
        offered = opinion.reason if opinion and opinion.doubts else ""
        return DiscardNote(self._context, what, offered, partial(self.discard, lines))

    def accept_shown(self) -> Reply:
        return _asking(self._in_bulk([row.line for row in self._review.shown if row.open]))

    def discard_shown(self) -> Reply:
        return _asking(self.discard([row.line for row in self._review.shown if row.open]))

    def discard_below(self) -> Reply:
        if not (threshold := self._review.threshold):
            return Message(f"First raise the threshold with {self._context.key(Command.RAISE_THRESHOLD)}.")
        lines = [row.line for row in self._review.below_threshold()]
        return _asking(self.discard(lines)._replace(which=f" below {threshold:.2f}"))

    def redact(self, line: Line) -> Request:
        return Request("Redact", "Redacted {}.", self._project.queue.redact, [line])

    def merge(self, line: Line, learning: Line) -> Reply:
        merge = partial(self._project.queue.merge, into=learning)
        return self._unless_held(self._request("Merge", "Merged {}.", merge, [line]), replacing=line)

    def supersede(self, line: Line, learning: Line) -> Reply:
        supersede = partial(self._project.queue.supersede, old=learning)
        return self._unless_held(self._request("Supersede", "Accepted {}.", supersede, [line]), learning)

    def recover(self) -> Reply:
        stranded = self._project.intake.stranded(self._opened.snapshot)
        if not (lines := stranded.lines):
            return Message("No stranded proposals.")
        return Request(
            "Recover",
            "Recovered {}.",
            self._project.intake.recover,
            lines,
            then=lambda result: self._review.go_to(result.done[0]),
            ask=True,
            why=stranded.doubt(lines) or "Nobody was shown these, or they wait in another worktree.",
        )


def _asking(request: Request) -> Reply:
    if not request.targets:
        return Message(f"No pending proposal{request.which or ' is shown'}.")
    return request._replace(ask=True)
