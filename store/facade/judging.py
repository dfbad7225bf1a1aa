"""Questions about one lesson: who gets it, what it cites, and how it could be mended."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.line import Line
from proposals_tui.store.facade.advising import Advising
from proposals_tui.store.facade.base import Target

if TYPE_CHECKING:  # most commands, and the first frame, need no advice
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.model.advice.delivery.reach import Reach
    from proposals_tui.model.advice.delivery.rules import Rules
    from proposals_tui.model.advice.delivery.selection import Pick
    from proposals_tui.model.advice.fixes import Fix
    from proposals_tui.store.repository.views import View


class Selection(NamedTuple):
    picks: "list[Pick]"
    added: Line | None  # the learning that a proposal would become


class Judging(Advising):
    def reach(self, snapshot: Snapshot, line: Line, changed: Line | None = None) -> "Reach":
        """For a proposal, as if it were accepted now. With `changed`, as if the record read that way."""
        return self.advisor.reach(snapshot, line, changed)

    def rules(self) -> "Rules":
        return self.advisor.rules

    def preview(
        self, snapshot: Snapshot, files: Sequence[str], task: str = "", with_: Target | None = None
    ) -> Selection:
        """The lines that the host would give an agent. `with_` counts a pending proposal as accepted."""
        from proposals_tui.store.questions.advisor import as_stored

        if isinstance(with_, str):
            with_ = resolve(with_, snapshot.pending_by_id, "pending proposal")
        added = as_stored(with_) if with_ else None
        return Selection(self.advisor.pool(snapshot).select(files, task, added), added)

    def known_cites(self, line: Line) -> "list[Cite] | None":
        """None until git has been asked."""
        return self.advisor.repository.known(line)

    @property
    def has_listed_paths(self) -> bool:
        return self.advisor.repository.is_prepared

    # These may run git, so a screen calls them from a thread.

    def view(self, cite: "Cite", line: Line) -> "View":
        return self.advisor.repository.view(cite, line.created)

    def rule_view(self, path: str) -> "View":
        return self.advisor.repository.rule_view(path)

    def fixes(self, line: Line) -> "list[Fix]":
        from proposals_tui.model.advice.fixes import fixes_for

        return fixes_for(line, self.cites(line), self.advisor.missing_paths(line))

    def list_paths(self) -> None:
        """After this, `complete_path` runs no git."""
        self.advisor.repository.prepare()

    def complete_path(self, prefix: str, limit: int) -> list[str]:
        return self.advisor.repository.complete(prefix, limit)
