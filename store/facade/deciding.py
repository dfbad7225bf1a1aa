"""Deciding on proposals, and correcting them."""

import os
import time
from functools import partial

from proposals_tui.model.actions import corrections, decisions
from proposals_tui.model.advice.safety.redaction import NO_FIX, Fix
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.edits import Change
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import claudes_note
from proposals_tui.model.records.text import listed
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.agents.memory import memory_folders
from proposals_tui.store.facade.workspace import Target, Workspace
from proposals_tui.store.host.run import read_run


class Deciding:
    """For a caller that has shown the warnings already. `Project.with_warnings` adds them for any other."""

    def __init__(self, files: Workspace) -> None:
        self._files = files

    def accept(
        self,
        *ids: Target,
        session: str | None = None,
        force: bool = False,
        dry_run: bool = False,
        fix: Fix = NO_FIX,
    ) -> Result:
        action = partial(
            decisions.accept, session=self._session(session), now=time.time(), force=force, fix=fix
        )
        return self._files.apply(action, ids, dry_run)

    def accept_unless_warned(self, *proposals: Line, dry_run: bool = False) -> Result:
        """A bulk accept on the screen, where each lesson that wants a look stays pending."""
        if (found := self._files.warnings_of(self._files.begin(dry_run), proposals)) is None:
            return Result(skipped=[Skipped("", SkipCode.STOPPED, "Stopped. Nothing was changed.")])
        held = {
            line: Skipped(line.id, warning.code, f"{line.label} stays pending. {warning.message}")
            for line, warnings in found.items()
            if (warning := next((one for one in warnings if one.code.wants_a_look), None))
        }
        result = self.accept(*(line for line in proposals if line not in held), dry_run=dry_run)
        result.skipped += held.values()
        return result

    def discard(self, *ids: Target, reason: str = "", dry_run: bool = False) -> Result:
        originals: dict[str, str] = {}

        def discard(snapshot: Snapshot, line: Line) -> Change:
            if name := claudes_note(line):
                originals[line.id] = name
            return decisions.discard(snapshot, line, now=time.time(), note=reason and mask(reason))

        result = self._files.apply(discard, ids, dry_run)
        names = dict.fromkeys(originals[id_] for id_ in result.done if id_ in originals)
        files = [folder / name for name in names for folder in memory_folders(self._files.root)]
        if loaded := listed(str(file) for file in files if os.path.isfile(file)):
            result.notes.append(f"Claude goes on loading the original until you change it: {loaded}")
        return result

    def merge(self, proposal: Target, *, into: Target, force: bool = False, dry_run: bool = False) -> Result:
        learning, session = self._files.learning(into, dry_run), self._session()
        days = self._files.host_settings().expiry_days
        action = partial(
            decisions.merge, into=learning, session=session, now=time.time(), force=force, days=days
        )
        return self._files.apply_to_store(action, [proposal], dry_run, Snapshot.index, "proposal")

    def supersede(
        self,
        proposal: Target,
        *,
        old: Target,
        session: str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> Result:
        learning, session = self._files.learning(old, dry_run), self._session(session)
        action = partial(decisions.supersede, old=learning, session=session, now=time.time(), force=force)
        return self._files.apply_to_store(action, [proposal], dry_run, Snapshot.index, "proposal")

    def edit(
        self,
        proposal: Target,
        *,
        fields: Record,
        cited_paths: bool = False,
        lead: int | None = None,
        dry_run: bool = False,
    ) -> Result:
        return self._files.apply(
            self._files.editing(corrections.edit_proposal, fields, cited_paths, lead), [proposal], dry_run
        )

    def redact(self, *proposals: Target, dry_run: bool = False) -> Result:
        return self._files.apply(corrections.redact, proposals, dry_run)

    def undecidable(self) -> list[Skipped]:
        """The invalid proposals, which a decision on all that is pending leaves out."""
        invalid = (line for line in self._files.read().sorted_queue.invalid if line.has_own_id)
        return [decisions.invalid(line).about(line.id) for line in invalid]

    def _session(self, given: str | None = None) -> str:
        return given or read_run(self._files.root).session
