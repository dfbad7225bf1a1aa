"""Looking after stored learnings."""

import time
from collections.abc import Iterable
from functools import partial

from proposals_tui.model.actions import corrections, upkeep
from proposals_tui.model.codes import State
from proposals_tui.model.files.plan import RecordAction
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import our_decisions
from proposals_tui.model.result import Result
from proposals_tui.store.facade.base import Base, Target


class Upkeep(Base):
    def edit_learning(self, learning: Target, *, fields: Record, dry_run: bool = False) -> Result:
        return self._change(partial(corrections.edit_learning, fields=fields), [learning], dry_run)

    def confirm(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._change(partial(upkeep.confirm, now=time.time()), learnings, dry_run)

    def contradict(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._change(upkeep.contradict, learnings, dry_run)

    def extend(self, *learnings: Target, days: int | None = None, dry_run: bool = False) -> Result:
        return self._change(partial(upkeep.extend, now=time.time(), days=days), learnings, dry_run)

    def retire(self, *learnings: Target, dry_run: bool = False) -> Result:
        return self._change(partial(upkeep.retire, now=time.time()), learnings, dry_run)

    def restore(self, *learnings: Target, dry_run: bool = False) -> Result:
        action = partial(upkeep.restore, now=time.time())
        return self._apply(action, learnings, dry_run, self._stored_or_lost, "learning")

    def _change(self, action: RecordAction, learnings: Iterable[Target], dry_run: bool) -> Result:
        return self._apply(action, learnings, dry_run, Snapshot.stored, "learning")

    def _stored_or_lost(self, snapshot: Snapshot) -> dict[str, Line]:
        ours = our_decisions(snapshot, self._journal.readable())
        return {id_: ours[id_].written for id_ in ours if ours[id_].state is State.LOST} | snapshot.stored()
