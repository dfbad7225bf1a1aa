"""The Problems page: what `check` finds, and the ways to mend it."""

import time
from functools import partial
from pathlib import PurePath

from rich.text import Text

from proposals_tui.model.actions.decisions import discard
from proposals_tui.model.files.problems import ERROR, Problem
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.result import Result
from proposals_tui.store import StoreError
from proposals_tui.store.questions import checks
from proposals_tui.tui.dialogs.confirm import Confirm, Prompt
from proposals_tui.tui.input.bindings import PROBLEMS
from proposals_tui.tui.pages.editing import EditingPage
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.widgets.drawing import Prose, cell, joined, safe

_SHOWN_OF_A_LINE = 8000
_PROPOSALS = ("invalid-proposal", "id-clash")


class ProblemsPage(EditingPage[Problem]):
    place = PROBLEMS

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, Listing([ALL, "Errors", "Warnings"]))

    def rows(self) -> list[Row[Problem]]:
        problems = checks.check(self.sitting.project, self.sitting.snapshot)
        self.sitting.audit = self.sitting.audit._replace(problems=len(problems))
        return [
            Row((p.file, p.code, p.line or p.message), _searchable(p), (ALL, f"{p.severity.title()}s"), p)
            for p in problems
        ]

    def row_text(self, row: Row[Problem], width: int) -> Text:
        problem = row.item
        glyph = ("✗", "bad") if problem.severity == ERROR else ("△", "warn")
        return Text.assemble(
            glyph, " ", cell(problem.code, 17), cell(_where(problem, short=True), width - 19, "muted")
        )

    def describe(self, row: Row[Problem], prose: Prose) -> Text:
        problem, key = row.item, self.desk.key
        prose.add(_where(problem), "title")
        prose.gap()
        prose.add(f"{problem.message[:1].upper()}{problem.message[1:]}.")
        if problem.code in _PROPOSALS:
            prose.add(f"{key('edit')} edits it, and {key('discard_with_note')} discards it.", "accent")
        if problem.line:
            raw = problem.line.raw[: 4 * _SHOWN_OF_A_LINE].decode(errors="backslashreplace")
            prose.section("The line", [shortened(raw, _SHOWN_OF_A_LINE)])
        return joined(
            [Text(problem.severity, "bad" if problem.severity == ERROR else "warn"), safe(problem.code)]
        )

    def describe_nothing(self, prose: Prose) -> None:
        prose.add("✓ No problems.", "good")
        prose.add(
            f"The queue, the learnings and the lock are sound. {self.desk.key('review')} goes back to Review."
        )

    def is_learning(self, line: Line) -> bool:
        return line in self.sitting.snapshot.learnings.records

    def _line_of(self, codes: tuple[str, ...], otherwise: str) -> Line | None:
        row = self.current()
        if row and row.item.code not in codes:
            self.sitting.say(f"{otherwise} {self.desk.key('repair')} repairs the rest.")
            return None
        return row.item.line if row else None

    def editable(self) -> Line | None:
        return self._line_of((*_PROPOSALS, "breaks-host"), "Only a readable record can be edited.")

    def do_discard_with_note(self) -> None:
        def discard_it(line: Line, note: str) -> None:
            action = partial(discard, now=time.time(), note=note)
            self.sitting.write(lambda: self.sitting.project.apply(action, [line]))

        if line := self._line_of(_PROPOSALS, "Only a proposal can be discarded."):
            self.desk.dialog = Prompt(self.desk, line.label, partial(discard_it, line))

    def do_repair(self) -> None:
        try:
            steps = checks.repair(self.sitting.project, dry_run=True).messages
        except StoreError as error:
            return self.sitting.refuse(f"Can't repair. {error}")
        if not steps:
            return self.sitting.say("Nothing here can be repaired automatically.")
        folder = f"{PurePath(FILE_NAMES[Role.QUEUE]).parent}/"
        self.desk.dialog = Confirm(
            self.desk,
            f"Repair, in {counted(len(steps), 'step')}?",
            ["Nothing is deleted, and undo takes it back."],
            self._repair,
            [step.removeprefix(folder) for step in steps],
        )
        return None

    def _repair(self) -> None:
        def work() -> Result:
            steps = checks.repair(self.sitting.project).messages
            return Result(["repair"], messages=[f"Repaired, in {counted(len(steps), 'step')}."])

        self.sitting.write(work)
        self.reload()


def _where(problem: Problem, *, short: bool = False) -> str:
    file = PurePath(problem.file).name if short else problem.file
    return f"{file}:{problem.number}" if problem.number else file


def _searchable(problem: Problem) -> Line:
    text = problem.line.raw[:_SHOWN_OF_A_LINE].decode(errors="replace") if problem.line else ""
    return Line.of({"id": problem.code, "file": problem.file, "subject": problem.message, "insight": text})
