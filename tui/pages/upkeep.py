"""What the keys ask for that retire a learning, keep it from expiring, or silence its warnings."""

from collections.abc import Mapping, Sequence
from functools import partial

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request


class LearningRequests:
    """Makes the requests that retire learnings or keep them."""

    def __init__(self, context: Context) -> None:
        self._opened = context.opened
        self._project = context.opened.project

    def warnings(self, line: Line) -> list[Caution]:
        """Returns the learning's warnings that nobody has silenced, even before the audit has reached it."""
        attention = self._opened.attention
        if audited := attention.warnings.get(line):
            return audited
        advice = self._opened.advice.get(line)
        return attention.loud(line, advice.warnings if advice else ())

    def retire(self, line: Line, in_favour_of: Line | None = None) -> Request:
        retire = partial(self._project.store.retire, in_favour_of=in_favour_of)
        return Request("Retire", "Retired {}.", retire, [line], "learning")

    def keep_all(self) -> Reply:
        """Makes every learning last that has a short life, whether or not that has ended."""
        if not self._project.advised.lasting_days():
            return Message("Learnings can be renewed for good only where connected agents alone read them.")
        lines = self._project.store.expiring(self._opened.snapshot)
        if not lines:
            return Message("No learning expires.")
        return Request(
            "Renew", "Renewed {}. They do not expire.", self._project.store.extend, lines, "learning"
        )

    def keep(self, lines: Sequence[Line]) -> Reply:
        """Silences all the warnings of these learnings."""
        return self._silencing({line: self.warnings(line) for line in lines})

    def keep_beside(self, line: Line, other: Line | None) -> Reply:
        """Silences the learning's warnings about `other`, or without one, about the instruction files."""
        if other:
            about = [warning for warning in self.warnings(line) if warning.other is other]
        else:
            about = [warning for warning in self.warnings(line) if warning.passage]
        return self._silencing({line: about})

    def _silencing(self, warnings: Mapping[Line, Sequence[Caution]]) -> Reply:
        fingerprints = {}
        for line, found in warnings.items():
            if found:
                fingerprints[line] = [warning.fingerprint(line) for warning in found]
        if not fingerprints:
            return Message("There is no warning to dismiss.")
        keep = partial(self._project.store.keep_quiet, fingerprints=fingerprints)
        lines = list(fingerprints)
        return Request(
            "Dismiss", "Dismissed the warnings on {}.", keep, lines, "learning", then=self._opened.reread_kept
        )
