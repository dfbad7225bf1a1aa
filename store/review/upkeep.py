"""Looking after stored learnings."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

from proposals_tui.model.actions import corrections, for_user, upkeep
from proposals_tui.model.codes import State
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import short_lived
from proposals_tui.model.reports.decision_log import latest_decisions
from proposals_tui.model.result import Result
from proposals_tui.store.commit.workspace import Target, Workspace
from proposals_tui.store.review.advised import Advised


class Upkeep:
    """Changes stored learnings. Each call is one undo, however many learnings it names."""

    def __init__(self, files: Workspace, advised: Advised) -> None:
        self._files = files
        self._advised = advised

    def edit(
        self,
        learning: Target,
        *,
        fields: Record,
        cited_paths: bool = False,
        lead: int | None = None,
        dry_run: bool = False,
    ) -> Result:
        """Sets a learning's fields. It can also add the paths that it cites, and put one sentence first."""
        action = self._advised.editing(corrections.edit_learning, fields, cited_paths, lead)
        return self._advised.apply_to_store(action, [learning], dry_run)

    def redact(self, *learnings: Target, dry_run: bool = False) -> Result:
        """Masks the learnings' secrets and personal data, and strips their hidden characters."""
        return self._advised.apply_to_store(corrections.redact_learning, learnings, dry_run)

    def merge(self, learning: Target, *, into: Target, force: bool = False, dry_run: bool = False) -> Result:
        """Counts a learning as a confirmation of `into`, and moves it to the archive."""
        action = partial(
            upkeep.merge,
            into=self._files.learning(into, dry_run),
            now=time.time(),
            force=force,
            days=self._files.host_settings().expiry_days,
            lasting_days=self._advised.lasting_days(),
        )
        return self._advised.apply_to_store(action, [learning], dry_run)

    def keep_quiet(
        self, *learnings: Line, fingerprints: Mapping[Line, Sequence[str]], dry_run: bool = False
    ) -> Result:
        """Silences these warnings of theirs, until a record that they are about changes."""
        return self._files.apply(partial(upkeep.keep_quiet, fingerprints=fingerprints), learnings, dry_run)

    def confirm(self, *learnings: Target, dry_run: bool = False) -> Result:
        """Raises the learnings' confidence, and starts their life again."""
        action = partial(
            upkeep.confirm,
            now=time.time(),
            days=self._files.host_settings().expiry_days,
            lasting_days=self._advised.lasting_days(),
        )
        return self._advised.apply_to_store(action, learnings, dry_run)

    def contradict(self, *learnings: Target, dry_run: bool = False) -> Result:
        """Lowers the learnings' confidence."""
        return self._advised.apply_to_store(upkeep.contradict, learnings, dry_run)

    def extend(self, *learnings: Target, days: int | None = None, dry_run: bool = False) -> Result:
        """Puts off the learnings' expiry by `days`. Without them it adds a lifetime, or makes them last."""
        action = partial(upkeep.extend, now=time.time(), days=days, lasting_days=self._advised.lasting_days())
        return self._advised.apply_to_store(action, learnings, dry_run)

    def expiring(self, snapshot: Snapshot) -> list[Line]:
        """Returns the learnings that the calendar has ended, or will end one day."""
        learnings = snapshot.learnings.records
        if lasting_days := self._advised.lasting_days():
            return short_lived(learnings, time.time(), lasting_days)
        return [line for line in learnings if line.expires is not None]

    def retire(self, *learnings: Target, in_favour_of: Line | None = None, dry_run: bool = False) -> Result:
        """Moves the learnings to the archive."""
        action = partial(upkeep.retire, now=time.time(), in_favour_of=in_favour_of)
        return self._advised.apply_to_store(action, learnings, dry_run)

    def move_to_user(self, *learnings: Target, force: bool = False, dry_run: bool = False) -> Result:
        """Moves the learnings to the user's own store."""
        action = partial(for_user.move_to_user, now=time.time(), force=force)
        return self._advised.apply_to_store(action, learnings, dry_run)

    def restore(self, *learnings: Target, dry_run: bool = False) -> Result:
        """Brings learnings back from the archive, or lost ones from the journal."""
        action = partial(upkeep.restore, now=time.time(), lasting_days=self._advised.lasting_days())
        return self._advised.apply_to_store(action, learnings, dry_run, self._stored_or_lost)

    def _stored_or_lost(self, snapshot: Snapshot) -> dict[str, Line]:
        decided = latest_decisions(snapshot, self._files.journal.readable())
        lost = {decision.id: decision.written for decision in decided if decision.state is State.LOST}
        return lost | snapshot.stored()
