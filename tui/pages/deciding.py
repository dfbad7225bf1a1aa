"""What the Review page's keys decide."""

import time
from collections.abc import Callable
from functools import partial

from proposals_tui.model.actions import decisions
from proposals_tui.model.actions.corrections import redact
from proposals_tui.model.advice.warnings import holding_warnings
from proposals_tui.model.files.edits import Action
from proposals_tui.model.files.table import oldest_first
from proposals_tui.model.records.host_forms import natural_expiry
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.tui.dialogs.confirm import Confirm, Prompt
from proposals_tui.tui.input.bindings import REVIEW
from proposals_tui.tui.pages.editing import EditingPage
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.state.listing import Row

Rows = list[Row[str]]


def _listed(line: Line) -> str:
    return f"{line.confidence:.2f} {line.subject}"


class DecidingPage(EditingPage[str]):
    place = REVIEW

    def __init__(self, desk: Desk) -> None:
        self.review = desk.sitting.review
        super().__init__(desk, self.review)

    def _pending(self, rows: Rows) -> list[Line]:
        """The lines as they are shown now: a commit refuses any that has changed by the time it runs."""
        if rows and not rows[0].open:
            state = rows[0].item
            said = "is gone from the queue" if state == "gone" else f"is already {state}"
            self.sitting.say(f"{rows[0].line.label} {said}.", "warn")
            return []
        return oldest_first(row.line for row in rows)

    def _one(self) -> Line | None:
        row = self.current()
        return next(iter(self._pending([row] if row else [])), None)

    def _decide(self, action: Action, lines: list[Line], many: str) -> list[str]:
        if not lines:
            return []
        done = self.sitting.write(lambda: self.sitting.project.apply(action, lines), many).done
        if done:
            self.review.new_waves.discard(self.review.tab)
            self.review.advance()
        return done

    def _unless_held(
        self, line: Line, replacing: Line | None, verb: str, go: Callable[[bool], object]
    ) -> None:
        """`go` is told whether the reviewer overruled a warning."""
        if warnings := [w.message for w in holding_warnings(self.sitting.snapshot, line, replacing)]:
            key = self.desk.key
            instead = f"If not, {key('redact')} redacts, {key('edit')} edits and {key('compare')} compares."
            self.desk.dialog = Confirm(
                self.desk, f"{verb} anyway?", [line.label, *warnings, instead], lambda: go(True)
            )
        else:
            go(False)

    def _accept(self, lines: list[Line], force: bool = False) -> None:
        done, now = (
            set(self._decide(self.sitting.project.accepting(force=force), lines, "Accepted {}.")),
            time.time(),
        )
        renewed = sum(line.id in done and natural_expiry(line, now) <= now for line in lines)
        if renewed and len(done) > 1:
            text, tone = self.sitting.message
            self.sitting.say(f"{text} {renewed} had expired, so their lifetime runs from now.", tone)

    def _accept_one(self, line: Line) -> None:
        self._unless_held(line, None, "Accept", partial(self._accept, [line]))

    def _discard(self, lines: list[Line], note: str = "") -> None:
        self._decide(partial(decisions.discard, now=time.time(), note=note), lines, "Discarded {}.")

    def do_accept(self) -> None:
        lines = self._pending(self.chosen())
        if len(lines) == 1:
            self._accept_one(lines[0])
        else:
            self._accept(lines)

    def do_discard(self) -> None:
        self._discard(self._pending(self.chosen()))

    def do_discard_with_note(self) -> None:
        if lines := self._pending(self.chosen()):
            what = lines[0].label if len(lines) == 1 else counted(len(lines), "proposal")
            self.desk.dialog = Prompt(self.desk, what, partial(self._discard, lines))

    def _ask_for_all(
        self,
        verb: str,
        rows: Rows,
        decide: Callable[[list[Line]], None],
        which: str = "",
        describe: Callable[[Line], str] = _listed,
    ) -> None:
        lines = oldest_first(row.line for row in rows if row.open)
        if not lines:
            return self.sitting.say(f"No pending proposal{which or ' is shown'}.")
        question = f"{verb} {counted(len(lines), 'proposal')}{which}?"
        self.desk.dialog = Confirm(self.desk, question, [], partial(decide, lines), lines, describe)
        return None

    def do_accept_shown(self) -> None:
        def describe(line: Line) -> str:
            held = next(holding_warnings(self.sitting.snapshot, line), None)
            return f"{_listed(line)} (stays pending: {held.code})" if held else _listed(line)

        self._ask_for_all("Accept", self.review.shown, self._accept, describe=describe)

    def do_discard_shown(self) -> None:
        self._ask_for_all("Discard", self.review.shown, self._discard)

    def do_discard_below(self) -> None:
        threshold = self.review.threshold
        if not threshold:
            return self.sitting.say(f"First raise the threshold with {self.desk.key('raise_threshold')}.")
        rows = [row for row in self.review.open_in_tab if row.line.confidence < threshold]
        return self._ask_for_all("Discard", rows, self._discard, f" below {threshold:.2f}")

    def do_redact(self) -> None:
        if line := self._one():
            self.sitting.write(lambda: self.sitting.project.apply(redact, [line]))

    def editable(self) -> Line | None:
        return self._one()

    def _merge(self, line: Line, learning: Line) -> None:
        def go(force: bool) -> None:
            session = self.sitting.project.session()
            merge = partial(decisions.merge, into=learning, session=session, now=time.time(), force=force)
            self._decide(merge, [line], "")

        self._unless_held(line, line, "Merge", go)

    def _supersede(self, line: Line, learning: Line) -> None:
        def go(force: bool) -> None:
            session = self.sitting.project.session()
            supersede = partial(
                decisions.supersede, old=learning, session=session, now=time.time(), force=force
            )
            self._decide(supersede, [line], "")

        self._unless_held(line, learning, "Supersede", go)

    def do_compare(self) -> None:
        if line := self._one():
            self.compare(
                line,
                {
                    "keep_both": lambda _: self._accept_one(line),
                    "discard": lambda _: self._discard([line]),
                    "merge": partial(self._merge, line),
                    "supersede": partial(self._supersede, line),
                },
            )
