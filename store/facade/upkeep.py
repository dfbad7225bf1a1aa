"""Looking after stored learnings."""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from proposals_tui.model.actions import corrections, upkeep
from proposals_tui.model.codes import State
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import latest_decisions
from proposals_tui.model.result import Result
from proposals_tui.store.commit.journal import readable
from proposals_tui.store.facade.advising import Advising
from proposals_tui.store.facade.base import Target


class Upkeep(Advising):
    def edit_learning(
        self,
        learning: Target,
        *,
        fields: Record,
        cited_paths: bool = False,
        lead: int | None = None,
        dry_run: bool = False,
    ) -> Result:
        action = self._editing(corrections.edit_learning, fields, cited_paths, lead)
        return self._apply_to_store(action, [learning], dry_run)

    def redact_learning(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._apply_to_store(corrections.redact_learning, learnings, dry_run)

    def merge_learning(
        self, learning: Target, *, into: Target, force: bool = False, dry_run: bool = False
    ) -> Result:
        kept, days = self._learning(into, dry_run), self.host_settings().expiry_days
        action = partial(upkeep.merge, into=kept, now=time.time(), force=force, days=days)
        return self._apply_to_store(action, [learning], dry_run)

    def keep_quiet(
        self, *learnings: Line, fingerprints: Mapping[Line, Sequence[str]], dry_run: bool = False
    ) -> Result:
        """Silence these warnings of theirs, until a record that they are about changes."""
        return self._apply(partial(upkeep.keep_quiet, fingerprints=fingerprints), learnings, dry_run)

    def confirm(self, *learnings: Target, dry_run: bool = False) -> Result:
        action = partial(upkeep.confirm, now=time.time(), days=self.host_settings().expiry_days)
        return self._apply_to_store(action, learnings, dry_run)

    def contradict(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._apply_to_store(upkeep.contradict, learnings, dry_run)

    def extend(self, *learnings: Target, days: int | None = None, dry_run: bool = False) -> Result:
        return self._apply_to_store(partial(upkeep.extend, now=time.time(), days=days), learnings, dry_run)

    def retire(self, *learnings: Target, in_favour_of: Line | None = None, dry_run: bool = False) -> Result:
        action = partial(upkeep.retire, now=time.time(), in_favour_of=in_favour_of)
        return self._apply_to_store(action, learnings, dry_run)

    def restore(self, *learnings: Target, dry_run: bool = False) -> Result:
        action = partial(upkeep.restore, now=time.time())
        return self._apply_to_store(action, learnings, dry_run, partial(self._stored_or_lost, learnings))

    def _stored_or_lost(self, learnings: Iterable[Target], snapshot: Snapshot) -> dict[str, Line]:
        found = snapshot.stored()
        for prefix in [target for target in learnings if isinstance(target, str) and target not in found]:
            for decision in latest_decisions(snapshot, readable(self._journal.naming(prefix))):
                if decision.state is State.LOST and decision.id.startswith(prefix):
                    found.setdefault(decision.id, decision.written)
        return found
