"""The fixes that apply to a record, each with the line and the reach that it would lead to."""

import asyncio
from functools import partial

from proposals_tui.model.advice.fixes import Fix
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets import advice
from proposals_tui.tui.widgets.drawing import Prose, Sheet


class FixMenu(Menu):
    """It opens at once, and fills in when git has said what the record cites."""

    def __init__(self, context: Context, line: Line) -> None:
        super().__init__(context, f"Fix {line.label}", ())
        self._line, self._opened = line, context.opened
        self._is_loaded = False

    @property
    def is_ready(self) -> bool:
        return self._is_loaded

    def on_mount(self) -> None:
        self.run_worker(self._load())

    async def _load(self) -> None:
        fixes = await asyncio.to_thread(self._opened.project.advice.fixes, self._line)
        self.options = [Option(fix.title, partial(self._describe, fix), self._request(fix)) for fix in fixes]
        self._is_loaded = True
        for pane in self.query("Pane"):
            pane.refresh(layout=True)

    def _request(self, fix: Fix) -> Request:
        project, is_pending = self._opened.project, self._opened.snapshot.is_pending(self._line)
        if fix.fields is None:
            return Request(
                "Redact", "", project.queue.redact if is_pending else project.store.redact, [self._line]
            )
        edit = project.queue.edit if is_pending else project.store.edit
        return Request("Edit", "", partial(edit, fields=fix.fields), [self._line])

    def _describe(self, fix: Fix, prose: Prose) -> None:
        line, after = self._line, fix.applied_to(self._line)
        prose.add("Its line and reach would be:", "muted")
        advice.line_and_reach(
            prose, after, self._opened.project.advice.reach(self._opened.snapshot, line, after)
        )
        if after.paths != line.paths:
            prose.field("Paths", ", ".join(after.paths) or "none")
        if after.evidence != line.evidence:
            prose.field("Evidence", shortened(after.evidence, 400))

    def sheet(self, width: int) -> Sheet:
        if self.options:
            return super().sheet(width)
        key, prose = self.context.key, Prose(width)
        nothing = f"No fix applies. {key(Command.EDIT)} edits it, and {key(Command.COMPARE)} compares."
        prose.add(nothing if self.is_ready else "Looking…", "muted")
        return Sheet.of(prose.lines)
