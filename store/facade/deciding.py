"""Deciding on proposals, and correcting them."""

import time
from functools import partial

from proposals_tui.model.actions import corrections, decisions
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.facade.base import Base, Target
from proposals_tui.store.host.run import read_run


class Deciding(Base):
    def accept(
        self, *ids: Target, session: str | None = None, force: bool = False, dry_run: bool = False
    ) -> Result:
        action = partial(decisions.accept, session=self._session(session), now=time.time(), force=force)
        return self._apply(action, ids, dry_run)

    def discard(self, *ids: Target, reason: str = "", dry_run: bool = False) -> Result:
        return self._apply(partial(decisions.discard, now=time.time(), note=reason), ids, dry_run)

    def merge(self, proposal: Target, *, into: Target, force: bool = False, dry_run: bool = False) -> Result:
        learning, session = self._learning(into, dry_run), self._session()
        action = partial(decisions.merge, into=learning, session=session, now=time.time(), force=force)
        return self._apply(action, [proposal], dry_run)

    def supersede(
        self,
        proposal: Target,
        *,
        old: Target,
        session: str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> Result:
        learning, session = self._learning(old, dry_run), self._session(session)
        action = partial(decisions.supersede, old=learning, session=session, now=time.time(), force=force)
        return self._apply(action, [proposal], dry_run)

    def edit(self, proposal: Target, *, fields: Record, dry_run: bool = False) -> Result:
        return self._apply(partial(corrections.edit_proposal, fields=fields), [proposal], dry_run)

    def redact(self, *proposals: Target, dry_run: bool = False) -> Result:
        return self._apply(corrections.redact, proposals, dry_run)

    def undecidable(self) -> list[Skipped]:
        """The invalid proposals, which a decision on all that is pending leaves out."""
        invalid = (line for line in self.read().sorted_queue.invalid if line.has_own_id)
        return [decisions.invalid(line).about(line.id) for line in invalid]

    def _session(self, given: str | None = None) -> str:
        return given or read_run(self.root).session
