"""Cutting records into calls, and asking until each has an opinion or a cause."""

import time
from collections.abc import Iterator, Sequence

from proposals_tui.model.advice.opinion import basis
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.facade.workspace import Workspace
from proposals_tui.store.opinions.answer import checked, entries_in, schema
from proposals_tui.store.opinions.prompt import prompt_for
from proposals_tui.store.opinions.running import NoAnswer, answer_of
from proposals_tui.store.questions.kept_opinions import Kept
from proposals_tui.store.user.agents import LARGE_BATCH, name_of

_FAILURES_TO_GIVE_UP = 3


class Asking:
    """Takes no lock, and changes no record."""

    def __init__(self, files: Workspace, snapshot: Snapshot, lines: Sequence[Line], *, again: bool) -> None:
        self._files, self._advisor, self._snapshot = files, files.advisor, snapshot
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
        self._advisor.prepare(self._snapshot, lines, search=True)
        return prompt_for(self._advisor, self._snapshot, lines)

    def run(self, agent: str | list[str]) -> Iterator[Line]:
        """Yields each record once its call is over."""
        failed_in_a_row = 0
        for lines in self.calls():
            try:
                self._ask_twice(agent, lines)
                failed_in_a_row = 0
            except NoAnswer as failure:
                self.failures.append(str(failure))
                if (failed_in_a_row := failed_in_a_row + 1) == _FAILURES_TO_GIVE_UP:
                    return
            yield from lines

    def _ask_twice(self, agent: str | list[str], lines: Sequence[Line]) -> None:
        if faults := self._ask(agent, lines, ""):
            named = "".join(f"- {jsonline.dumps(line.id)}: {fault}\n" for line, fault in faults.items())
            faults = self._ask(agent, list(faults), f"\n# Your last answer could not be used\n\n{named}")
        for line, fault in faults.items():
            which = masked(line).label if len(faults) == 1 else counted(len(faults), "record")
            self.failures.append(f"{name_of(agent)} twice gave no usable answer on {which}: {fault}.")

    def _ask(self, agent: str | list[str], lines: Sequence[Line], postscript: str) -> dict[Line, str]:
        """Keeps the opinions that pass, and returns the fault of each other record's."""
        advisor, snapshot, kept, faults = self._advisor, self._snapshot, {}, {}
        entries = entries_in(answer_of(agent, self.prompt(lines) + postscript, self._files.root, schema()))
        if entries is None:
            return dict.fromkeys(lines, 'it holds no JSON object with a list of "opinions"')
        for line in lines:
            try:
                if not (
                    entry := next(
                        (e for e in entries if isinstance(e, dict) and e.get("id") == line.id), None
                    )
                ):
                    raise ValueError("no entry has its id")
                opinion = checked(entry, line, name_of(agent), advisor, snapshot)
                kept[line.id] = basis(snapshot, advisor.passages, line, opinion.other, time.time()), opinion
            except ValueError as fault:
                faults[line] = str(fault)
        self.keep(kept)
        return faults

    def keep(self, new: Kept) -> None:
        now = self._files.read()
        self._advisor.kept_opinions.keep(new, now.pending_by_id | now.learnings.by_id)
