"""Deciding on proposals, and correcting them."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from proposals_tui.model.actions import corrections, decisions, upkeep
from proposals_tui.model.actions.for_user import change_audience
from proposals_tui.model.advice.case import Caution
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.edits import Change
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import claudes_note
from proposals_tui.model.records.text import listed
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.model.safety.redaction import NO_FIX, Fix
from proposals_tui.model.safety.secrets import mask, masked
from proposals_tui.store.commit.workspace import Target, Workspace
from proposals_tui.store.host.run import read_run
from proposals_tui.store.review.advised import Advised

if TYPE_CHECKING:
    from proposals_tui.model.delivery.readers.readers import Readers


class Deciding:
    """Decides for a caller that has shown the warnings. `Project.with_warnings` adds them for any other."""

    def __init__(self, files: Workspace, advised: Advised) -> None:
        self._files = files
        self._advised = advised
        self._replacing = partial(advised.apply_to_store, among=Snapshot.index, noun="proposal")

    def accept(
        self,
        *ids: Target,
        session: str | None = None,
        force: bool = False,
        dry_run: bool = False,
        fix: Fix = NO_FIX,
        keep_both: bool = False,
        for_user: bool | None = None,
    ) -> Result:
        """Accepts proposals that a person has picked. A correction supersedes its learning."""
        readers = self._advised.readers()
        action = partial(
            self._accepting(session, readers, force=force), fix=fix, keep_both=keep_both, for_user=for_user
        )
        return self._advised.counting_cuts(self._way_to_accept(ids, readers), action, ids, dry_run)

    def accept_in_bulk(
        self, *proposals: Line, session: str | None = None, force: bool = False, dry_run: bool = False
    ) -> Result:
        """Accepts proposals that nobody has picked one by one.

        Corrections stay pending, and so does one for the user that may have come with the project.
        """
        readers = self._advised.readers()
        accept = self._accepting(session, readers, force=force)
        queued_here = cache(self._files.journal.queued_here)

        def accept_unless_correction(snapshot: Snapshot, proposal: Line) -> Change:
            decisions.require_no_dispute(snapshot, proposal)
            if snapshot.goes_to_user(proposal) and proposal.raw not in queued_here():
                raise Refusal(SkipCode.FOR_USER, _stays_for_a_look(proposal))
            return accept(snapshot, proposal)

        apply = self._way_to_accept(proposals, readers)
        return self._advised.counting_cuts(apply, accept_unless_correction, proposals, dry_run)

    def accept_unless_warned(self, *proposals: Line, dry_run: bool = False) -> Result:
        """Accepts in bulk as the screen does, where one that wants a look or has a guard stays pending."""
        found = self._advised.warnings_of(self._files.begin(dry_run), proposals)
        if found is None:
            return Result(skipped=[Skipped("", SkipCode.STOPPED, "Stopped. Nothing was changed.")])
        held = {}
        for line, warnings in found.items():
            if warning := _first_that_wants_a_look(warnings):
                held[line] = Skipped(line.id, warning.code, f"{line.label} stays pending. {warning.message}")
            elif self._files.read().goes_to_user(line):
                held[line] = Skipped(line.id, SkipCode.FOR_USER, _stays_for_a_look(line))
            elif line.guards:
                why = "It has a guard, which its card shows."
                held[line] = Skipped(line.id, SkipCode.GUARD, f"{line.label} stays pending. {why}")
        others = [line for line in proposals if line not in held]
        result = self.accept_in_bulk(*others, dry_run=dry_run)
        result.skipped += held.values()
        return result

    def _way_to_accept(self, targets: Sequence[Target], readers: "Readers") -> Callable[..., Result]:
        """Returns the slower way, which tells what agents lose, only if these may cost them a learning."""
        prefixes = tuple(target if isinstance(target, str) else target.id for target in targets)
        snapshot = self._files.read()
        lines = [line for line in snapshot.queue.records if line.id.startswith(prefixes)]
        if agents := [reader for reader in readers.found if reader.briefs_at_start]:
            needs_room = not all(map(agents[0].is_tied, lines))
        elif not readers.found:
            needs_room = False
        else:
            from proposals_tui.model.delivery.host.selection import POOL_SIZE  # only the host reads

            needs_room = len(snapshot.learnings.records) + len(lines) > POOL_SIZE
        return self._replacing if needs_room or any(line.replaces for line in lines) else self._files.apply

    def _accepting(self, session: str | None, readers: "Readers", *, force: bool) -> partial[Change]:
        return partial(
            decisions.accept,
            session=self._session(session),
            now=time.time(),
            force=force,
            lasting_days=readers.lifetime_days,
        )

    def discard(self, *ids: Target, reason: str = "", dry_run: bool = False) -> Result:
        """Discards proposals. The result's notes name any of Claude's own notes that they came from."""
        from proposals_tui.store.importing.memory import memory_folders  # few commands need it

        note_names: dict[str, str] = {}

        def discard(snapshot: Snapshot, line: Line) -> Change:
            if name := claudes_note(line):
                note_names[line.id] = name
            return decisions.discard(snapshot, line, now=time.time(), note=reason and mask(reason))

        result = self._files.apply(discard, ids, dry_run)
        names = dict.fromkeys(note_names[id_] for id_ in result.done if id_ in note_names)
        files = [folder / name for name in names for folder in memory_folders(self._files.root)]
        if loaded := listed(str(file) for file in files if os.path.isfile(file)):
            result.notes.append(f"Claude goes on loading the original until you change it: {loaded}")
        return result

    def retire_disputed(self, correction: Target, *, reason: str = "", dry_run: bool = False) -> Result:
        """Retires the learning that a correction disputes, and discards the correction, as one undo."""
        before = self._files.begin(dry_run)
        try:
            proposal, learning = _both_sides_of_dispute(before, correction)
        except Refusal as refusal:
            named = correction if isinstance(correction, str) else correction.id
            return Result(skipped=[refusal.about(named)], dry_run=dry_run)
        note = mask(reason) or f"Retired {masked(learning).label} with no replacement"
        now = time.time()

        def change_to(snapshot: Snapshot, line: Line) -> Change:
            # Both are worked out each time, so that what refuses one refuses the other.
            changes = {
                proposal: decisions.discard(snapshot, proposal, now=now, note=note),
                learning: upkeep.retire(snapshot, learning, now=now),
            }
            return changes[line]

        # The proposal comes first, since an undo puts the cursor on the first record that it brings back.
        result = self._advised.apply_to_store(change_to, [proposal, learning], dry_run)
        result.skipped = result.skipped[:1]  # the two have one reason
        return result

    def merge(
        self, proposal: Target, *, into: Target, force: bool = False, dry_run: bool = False, fix: Fix = NO_FIX
    ) -> Result:
        """Counts a proposal as a confirmation of the learning `into`."""
        action = partial(
            decisions.merge,
            into=self._files.learning(into, dry_run, or_users=True),
            session=self._session(),
            now=time.time(),
            force=force,
            fix=fix,
            days=self._files.host_settings().expiry_days,
            lasting_days=self._advised.lasting_days(),
        )
        return self._replacing(action, [proposal], dry_run)

    def supersede(
        self,
        proposal: Target,
        *,
        old: Target,
        session: str | None = None,
        force: bool = False,
        dry_run: bool = False,
        fix: Fix = NO_FIX,
        for_user: bool | None = None,
    ) -> Result:
        """Accepts a proposal in place of the learning `old`, which goes to the archive."""
        action = partial(
            decisions.supersede,
            old=self._files.learning(old, dry_run, or_users=True),
            for_user=for_user,
            session=self._session(session),
            now=time.time(),
            force=force,
            fix=fix,
            lasting_days=self._advised.lasting_days(),
        )
        return self._advised.counting_cuts(self._replacing, action, [proposal], dry_run)

    def edit(
        self,
        proposal: Target,
        *,
        fields: Record,
        cited_paths: bool = False,
        lead: int | None = None,
        dry_run: bool = False,
    ) -> Result:
        """Sets a proposal's fields. It can also add the paths that it cites, and put one sentence first."""
        action = self._advised.editing(corrections.edit_proposal, fields, cited_paths, lead)
        return self._files.apply(action, [proposal], dry_run)

    def change_audience(self, proposal: Target, *, dry_run: bool = False) -> Result:
        """Makes a proposal for the project one for the user, and the reverse."""
        return self._files.apply(change_audience, [proposal], dry_run)

    def redact(self, *proposals: Target, dry_run: bool = False) -> Result:
        """Masks the proposals' secrets and personal data, and strips their hidden characters."""
        return self._files.apply(corrections.redact, proposals, dry_run)

    def undecidable(self) -> list[Skipped]:
        """Returns a skip for each invalid proposal, which a decision on all that is pending leaves out."""
        invalid = self._files.read().sorted_queue.invalid
        return [decisions.invalid(line).about(line.id) for line in invalid if line.has_own_id]

    def _session(self, given: str | None = None) -> str:
        return given or read_run(self._files.root).session


def _stays_for_a_look(proposal: Line) -> str:
    return f"{masked(proposal).label} stays pending. It would be {decisions.FOR_YOU}, so accept it by itself."


def _first_that_wants_a_look(warnings: Iterable[Caution]) -> Caution | None:
    return next((warning for warning in warnings if warning.code.wants_a_look), None)


def _both_sides_of_dispute(snapshot: Snapshot, correction: Target) -> tuple[Line, Line]:
    """Returns a pending correction and the learning that it disputes. Raises a `Refusal` if there is none."""
    if isinstance(correction, str):
        correction = resolve(correction, snapshot.index(), "proposal")
    decisions.queued_copies(snapshot, correction)
    if learning := snapshot.disputed_by(correction):
        return correction, learning
    why = "disputes no learning that is in the store, so there is none to retire"
    raise Refusal(SkipCode.NOT_FOUND, f"{correction.label} {why}. It stays pending.")
