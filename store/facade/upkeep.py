"""Looking after stored learnings."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

from proposals_tui.model.actions import corrections, upkeep
from proposals_tui.model.codes import State
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.decision_log import latest_decisions
from proposals_tui.model.result import Result
from proposals_tui.store.facade.workspace import Target, Workspace


class Upkeep:
    def __init__(self, files: Workspace) -> None:
        self._files = files

    def edit(
        self,
        learning: Target,
        *,
        fields: Record,
        cited_paths: bool = False,
        lead: int | None = None,
        dry_run: bool = False,
    ) -> Result:
        action = self._files.editing(corrections.edit_learning, fields, cited_paths, lead)
        return self._files.apply_to_store(action, [learning], dry_run)

    def redact(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._files.apply_to_store(corrections.redact_learning, learnings, dry_run)

    def merge(self, learning: Target, *, into: Target, force: bool = False, dry_run: bool = False) -> Result:
        kept, days = self._files.learning(into, dry_run), self._files.host_settings().expiry_days
        action = partial(upkeep.merge, into=kept, now=time.time(), force=force, days=days)
        return self._files.apply_to_store(action, [learning], dry_run)

    def keep_quiet(
        self, *learnings: Line, fingerprints: Mapping[Line, Sequence[str]], dry_run: bool = False
    ) -> Result:
        """Silence these warnings of theirs, until a record that they are about changes."""
        return self._files.apply(partial(upkeep.keep_quiet, fingerprints=fingerprints), learnings, dry_run)

    def confirm(self, *learnings: Target, dry_run: bool = False) -> Result:
        action = partial(upkeep.confirm, now=time.time(), days=self._files.host_settings().expiry_days)
        return self._files.apply_to_store(action, learnings, dry_run)

    def contradict(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._files.apply_to_store(upkeep.contradict, learnings, dry_run)

    def extend(self, *learnings: Target, days: int | None = None, dry_run: bool = False) -> Result:
        return self._files.apply_to_store(
            partial(upkeep.extend, now=time.time(), days=days), learnings, dry_run
        )

    def retire(self, *learnings: Target, in_favour_of: Line | None = None, dry_run: bool = False) -> Result:
        action = partial(upkeep.retire, now=time.time(), in_favour_of=in_favour_of)
        return self._files.apply_to_store(action, learnings, dry_run)

    def restore(self, *learnings: Target, dry_run: bool = False) -> Result:
        action = partial(upkeep.restore, now=time.time())
        return self._files.apply_to_store(action, learnings, dry_run, self._stored_or_lost)

    def _stored_or_lost(self, snapshot: Snapshot) -> dict[str, Line]:
        decided = latest_decisions(snapshot, self._files.journal.readable())
        return {one.id: one.written for one in decided if one.state is State.LOST} | snapshot.stored()
