"""What the keys ask for that deal with a learning's warnings."""

from collections.abc import Mapping, Sequence
from functools import partial

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request


class LearningRequests:
    def __init__(self, context: Context) -> None:
        self._opened, self._project = context.opened, context.opened.project

    def warnings(self, line: Line) -> list[Caution]:
        """The audit's, or ahead of it the row's own, less those that were kept."""
        attention, advice = self._opened.attention, self._opened.advice.get(line)
        return attention.warnings.get(line) or attention.loud(line, advice.warnings if advice else ())

    def retire(self, line: Line, in_favour_of: Line | None = None) -> Request:
        retire = partial(self._project.store.retire, in_favour_of=in_favour_of)
        return Request("Retire", "Retired {}.", retire, [line], "learning")

    def keep(self, lines: Sequence[Line]) -> Reply:
        return self._keeping({line: self.warnings(line) for line in lines})

    def keep_beside(self, line: Line, other: Line | None) -> Reply:
        """Only the warnings about this pair, or about the instruction files."""
        about = [one for one in self.warnings(line) if (one.other is other if other else one.passage)]
        return self._keeping({line: about})

    def _keeping(self, warnings: Mapping[Line, Sequence[Caution]]) -> Reply:
        prints = {line: [one.fingerprint(line) for one in found] for line, found in warnings.items() if found}
        if not prints:
            return Message("There is no warning to silence.")
        keep = partial(self._project.store.keep_quiet, fingerprints=prints)
        return Request(
            "Keep", "Kept {} as they are.", keep, list(prints), "learning", then=self._opened.reread_kept
        )
