"""Asking for opinions, until each record has one or a cause for having none."""

from collections.abc import Iterator, Sequence
from typing import Any

from proposals_tui.model.advice.opinion import Opinion
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.safety.secrets import masked
from proposals_tui.store.advice.advisor import Advisor
from proposals_tui.store.agents.installed import name_of
from proposals_tui.store.agents.question import Question, ask_each
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.doubts.opinions import Opinions
from proposals_tui.store.opinions.answer import Answer, AnswerCheck
from proposals_tui.store.opinions.calls import Call, calls_for
from proposals_tui.store.opinions.prompt import prompt_for


class Asking:
    """One request for opinions. It takes no lock, and changes no record."""

    def __init__(
        self,
        files: Workspace,
        advisor: Advisor,
        opinions: Opinions,
        snapshot: Snapshot,
        lines: Sequence[Line],
        *,
        again: bool,
    ) -> None:
        self._files = files
        self._advisor = advisor
        self._opinions = opinions
        self._snapshot = snapshot
        self._advisor.notice_changes()
        self.due = [line for line in lines if again or not self._opinions.on(snapshot, line)]
        self.calls = calls_for(snapshot, self.due)
        self.failures: list[str] = []  # a sentence for each cause

    def prompt(self, call: Call) -> str:
        """Returns what the agent is sent in this call."""
        self._advisor.prepare(self._snapshot, call.lines, search=True)
        return prompt_for(self._advisor, self._snapshot, call)

    def run(self, agent: str | list[str]) -> Iterator[Line]:
        """Makes the calls, and yields each record once its call is over."""
        check = AnswerCheck(name_of(agent), self._advisor, self._opinions, self._snapshot)
        questions = [_OpinionQuestion(self, call, check) for call in self.calls]
        for question, failures in ask_each(agent, questions, self._files.root):
            self.failures += failures
            yield from question.call.lines

    def keep(self, new: dict[Line, Opinion]) -> None:
        """Stores these opinions, and drops those on records that have left."""
        self._opinions.keep(new, judged=self._snapshot, latest=self._files.read())


class _OpinionQuestion(Question):
    """The question of one call. Its retry asks only about the records that are still without an opinion."""

    form = Answer

    def __init__(self, asking: Asking, call: Call, check: AnswerCheck) -> None:
        self.call = call
        self._asking = asking
        self._check = check
        self._unanswered = call.lines
        self._faults: dict[Line, str] = {}  # of the latest answer

    def prompt(self) -> str:
        self._faults = {}
        return self._asking.prompt(self.call._replace(lines=self._unanswered))

    def take(self, entries: list[Any]) -> list[str]:
        opinions = {}
        for line in self._unanswered:
            try:
                opinions[line] = self._check.opinion(_entry_on(line, entries), line)
            except ValueError as fault:
                self._faults[line] = str(fault)
        self._asking.keep(opinions)
        self._unanswered = list(self._faults)
        return [f"{jsonline.dumps(line.id)}: {fault}" for line, fault in self._faults.items()]

    def failure(self, agent: str, faults: list[str]) -> list[str]:
        which = counted(len(self._unanswered), "lesson")
        if len(self._unanswered) == 1:
            which = masked(self._unanswered[0]).label
        causes = list(self._faults.values()) or faults
        return [f"{agent} twice gave no usable answer on {which}: {cause}." for cause in causes]


def _entry_on(line: Line, entries: list[Any]) -> object:
    for entry in entries:
        if isinstance(entry, dict) and entry.get("id") == line.id:
            return entry
    raise ValueError("no entry has its id")
