"""Cutting records into calls, and asking until each has an opinion or a cause."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from proposals_tui.model.advice.opinion import basis
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.facade.workspace import Workspace
from proposals_tui.store.opinions.answer import Answer, checked
from proposals_tui.store.opinions.prompt import prompt_for
from proposals_tui.store.opinions.question import Question, ask_each
from proposals_tui.store.questions.kept_opinions import Kept
from proposals_tui.store.user.agents import LARGE_BATCH, name_of


class Asking:
    """One request for opinions. It takes no lock, and changes no record."""

    def __init__(self, files: Workspace, snapshot: Snapshot, lines: Sequence[Line], *, again: bool) -> None:
        self._files = files
        self._advisor = files.advisor
        self._snapshot = snapshot
        self._advisor.notice_changes()
        self.due = [line for line in lines if again or not self._advisor.opinion(snapshot, line)]
        self.failures: list[str] = []  # a sentence for each cause

    def calls(self) -> Iterator[list[Line]]:
        """A wave in each, or as many learnings as one answer holds."""
        waves: dict[str, list[Line]] = {}
        for line in self.due:
            waves.setdefault(line.wave if self._snapshot.is_pending(line) else "", []).append(line)
        for wave in waves.values():
            yield from (wave[at : at + LARGE_BATCH] for at in range(0, len(wave), LARGE_BATCH))

    def prompt(self, lines: Sequence[Line]) -> str:
        """Returns the prompt of the call about these records."""
        self._advisor.prepare(self._snapshot, lines, search=True)
        return prompt_for(self._advisor, self._snapshot, lines)

    def run(self, agent: str | list[str]) -> Iterator[Line]:
        """Makes the calls, and yields each record once its call is over."""
        calls = [_Call(self, lines, name_of(agent)) for lines in self.calls()]
        for call, failures in ask_each(agent, calls, self._files.root):
            self.failures += failures
            yield from call.lines

    def take(self, entries: list[Any], lines: Sequence[Line], agent: str) -> dict[Line, str]:
        """Keeps the opinions that pass the checks, and returns the fault of each other record's."""
        kept: Kept = {}
        faults = {}
        for line in lines:
            try:
                opinion = checked(_entry_on(line, entries), line, agent, self._advisor, self._snapshot)
            except ValueError as fault:
                faults[line] = str(fault)
                continue
            judged = basis(self._snapshot, self._advisor.passages, line, opinion.other, time.time())
            kept[line.id] = judged, opinion
        self.keep(kept)
        return faults

    def keep(self, new: Kept) -> None:
        now = self._files.read()
        self._advisor.opinions.file.keep(new, now.pending_by_id | now.learnings.by_id)


class _Call(Question):
    """The question about some records. Its retry asks only about those that are still without an opinion."""

    form = Answer

    def __init__(self, asking: Asking, lines: Sequence[Line], agent: str) -> None:
        self.lines = lines
        self._asking = asking
        self._agent = agent
        self._unanswered = list(lines)
        self._faults: dict[Line, str] = {}  # of the latest answer

    def prompt(self) -> str:
        self._faults = {}
        return self._asking.prompt(self._unanswered)

    def take(self, entries: list[Any]) -> list[str]:
        self._faults = self._asking.take(entries, self._unanswered, self._agent)
        self._unanswered = list(self._faults)
        return [f"{jsonline.dumps(line.id)}: {fault}" for line, fault in self._faults.items()]

    def failure(self, agent: str, faults: list[str]) -> list[str]:
        which = counted(len(self._unanswered), "record")
        if len(self._unanswered) == 1:
            which = masked(self._unanswered[0]).label
        causes = list(self._faults.values()) or faults
        return [f"{agent} twice gave no usable answer on {which}: {cause}." for cause in causes]


def _entry_on(line: Line, entries: list[Any]) -> dict[str, Any]:
    for entry in entries:
        if isinstance(entry, dict) and entry.get("id") == line.id:
            return entry
    raise ValueError("no entry has its id")
