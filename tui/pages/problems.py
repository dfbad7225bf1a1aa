"""The Problems page: what `check` finds, and the ways to mend it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

from rich.text import Text

from proposals_tui.model.codes import ProblemCode, Severity
from proposals_tui.model.files.alternatives import Alternative
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.result import Result
from proposals_tui.store import StoreError
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.dialogs.one_line import ask_for_note
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Message, Request, refusal
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.drawing import Prose, cell, joined, safe
from proposals_tui.tui.widgets.side_by_side import side_by_side

_SHOWN_OF_A_LINE = 8000
_TWO_COLUMNS = 50  # they still fit beside the list, in a window of 120
_GLYPHS = {Severity.ERROR: ("✗", "bad"), Severity.WARNING: ("△", "warn")}
_PROPOSALS = (ProblemCode.INVALID_PROPOSAL, ProblemCode.ID_CLASH)


class ProblemsPage(Page[Problem]):
    place = Place.PROBLEMS
    footer = (Command.REPAIR, Command.EDIT, Command.DISCARD_WITH_NOTE, Command.UNDO)

    def __init__(self, context: Context) -> None:
        super().__init__(context, Listing([ALL, "Errors", "Warnings"]))

    def rows(self) -> list[Row[Problem]]:
        problems = self.project.repairs.check(self.opened.snapshot)
        self.opened.health = self.opened.health._replace(problems=len(problems))
        return [Row(_key(one), _searchable(one), (ALL, f"{one.severity.title()}s"), one) for one in problems]

    def row_text(self, row: Row[Problem], width: int) -> Text:
        problem = row.item
        if problem.alternatives:
            about = problem.alternatives[0].line.headline
        else:
            about = _where(problem, short=True)
        glyph = _GLYPHS[problem.severity]
        return Text.assemble(glyph, " ", cell(problem.code, 17), cell(about, width - 19, "muted"))

    def describe(self, row: Row[Problem], prose: Prose) -> Text:
        problem = row.item
        if problem.alternatives:
            self._describe_choice(problem, prose)
        else:
            self._describe_damage(problem, prose)
        _, tone = _GLYPHS[problem.severity]
        return joined([Text(problem.severity, tone), safe(problem.code)])

    def _describe_choice(self, problem: Problem, prose: Prose) -> None:
        this, *others = problem.alternatives
        key = self.context.key(Command.KEEP)
        prose.add(f"{key} asks which to keep, and moves the other to quarantine.", "accent")
        for number, other in enumerate(others, 2):
            prose.gap()
            headings = _heading(1, this, problem), _heading(number, other, problem)
            prose.lines += side_by_side(this.line, other.line, headings, prose.width, narrowest=_TWO_COLUMNS)

    def _describe_damage(self, problem: Problem, prose: Prose) -> None:
        key = self.context.key
        prose.add(_where(problem), "title")
        prose.gap()
        prose.add(f"{problem.message[:1].upper()}{problem.message[1:]}.")
        if problem.code in _PROPOSALS:
            prose.add(
                f"{key(Command.EDIT)} edits it, and {key(Command.DISCARD_WITH_NOTE)} discards it.", "accent"
            )
        if problem.line:
            raw = problem.line.raw[: 4 * _SHOWN_OF_A_LINE].decode(errors="backslashreplace")
            prose.section("The line", [shortened(raw, _SHOWN_OF_A_LINE)])

    def raw_line(self, row: Row[Problem]) -> Line | None:
        return row.item.line

    def describe_nothing(self, prose: Prose) -> None:
        prose.add("✓ No problems.", "good")
        key = self.context.key(Command.REVIEW)
        prose.add(f"The queue, the learnings and the lock are sound. {key} goes back to Review.")

    def handlers(self) -> dict[Command, Handler]:
        editable = (*_PROPOSALS, ProblemCode.BREAKS_HOST)
        return {
            **super().handlers(),
            **{
                command: self._on_line(editable, edit, "Only a readable lesson can be edited.")
                for command, edit in Editing(self.context).ways().items()
            },
            Command.DISCARD_WITH_NOTE: self._on_line(
                _PROPOSALS, self._discard, "Only a proposal can be discarded."
            ),
            Command.REPAIR: self._ask_to_repair,
            Command.KEEP: self.on_current(self._keep),
        }

    def _keep(self, row: Row[Problem]) -> Reply:
        if not row.item.alternatives:
            return Message("Only one of two wordings, or of two outcomes, can be kept.")

        def option(number: int, kept: Alternative) -> Option:
            def keep(_line: Line, *, dry_run: bool) -> Result:
                return self.project.repairs.keep(kept.code, dry_run=dry_run)

            request = Request("Keep", "", keep, [kept.line], "version")
            title = f"Keep {_heading(number, kept, row.item).lower()}"
            return Option(title, lambda prose: lesson.text(prose, kept.line), request)

        options = [option(number, kept) for number, kept in enumerate(row.item.alternatives, 1)]
        return Menu(self.context, "Keep one", options)

    def _on_line(self, codes: Sequence[ProblemCode], act: Callable[[Line], Reply], otherwise: str) -> Handler:
        """Returns a handler that acts on the current problem's line, if the problem has one of the codes."""

        def handle(row: Row[Problem]) -> Reply:
            if row.item.line and row.item.code in codes:
                return act(row.item.line)
            return Message(f"{otherwise} {self.context.key(Command.REPAIR)} repairs the rest.")

        return self.on_current(handle)

    def _discard(self, line: Line) -> Reply:
        def request(note: str) -> Request:
            return Request("Discard", "Discarded {}.", partial(self.project.discard, reason=note), [line])

        return ask_for_note(self.context, line.label, "", request)

    def _ask_to_repair(self) -> Reply:
        try:
            steps = self.project.repairs.repair_steps(dry_run=True)
            plan = self.project.repairs.repair(steps, dry_run=True).messages
        except StoreError as error:
            return refusal(f"Can't repair. {error}")
        if not plan:
            return Message("Nothing here can be repaired automatically.")

        def repair(*_steps: object, dry_run: bool) -> Result:
            result = self.project.repairs.repair(steps, dry_run=dry_run)
            said = f"Repaired, in {counted(len(result.messages), 'step')}."
            summary = Result(skipped=result.skipped, messages=[said])
            if result.done or result.ok:
                summary.done.append("repair")
            return summary

        folder = f"{PurePath(FILE_NAMES[Role.QUEUE]).parent}/"
        return Confirm.of_steps(
            self.context,
            f"Repair, in {counted(len(plan), 'step')}?",
            "Nothing is deleted, and undo takes it back.",
            [step.removeprefix(folder) for step in plan],
            Request("Repair", "", repair, steps, "step", then=lambda _result: self.reload()),
        )


def _key(problem: Problem) -> tuple[object, ...]:
    return (
        problem.file,
        problem.code,
        problem.line or problem.message,
        *(x.code for x in problem.alternatives),
    )


def _heading(number: int, alternative: Alternative, problem: Problem) -> str:
    if problem.code is ProblemCode.TWO_OUTCOMES:
        return f"Outcome {number}: {alternative.state}"
    return f"Wording {number}"


def _where(problem: Problem, *, short: bool = False) -> str:
    place = problem.file
    if short:
        place = PurePath(place).name
    if problem.number:
        place += f":{problem.number}"
    return place


def _searchable(problem: Problem) -> Line:
    """Returns a record that stands for the problem, so that the list's search can find it."""
    text = ""
    if problem.line:
        text = problem.line.raw[:_SHOWN_OF_A_LINE].decode(errors="replace")
    return Line.of({"id": problem.code, "file": problem.file, "subject": problem.message, "insight": text})
