"""Asks the agent about each part of a source, and queues what it finds as one undo."""

import time
from collections.abc import Iterator
from functools import cached_property

from proposals_tui.model.actions.intake import is_known
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.identity import canonical
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import PRIVATE, is_stand_in
from proposals_tui.model.records.text import counted
from proposals_tui.model.reports.decision_log import our_decisions
from proposals_tui.model.reports.provenance import in_full
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.advice.advisor import Advisor
from proposals_tui.store.agents.question import ask_each
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.errors import explain
from proposals_tui.store.importing.call import MOST_LESSONS, Call, Found
from proposals_tui.store.importing.pieces import in_calls, masked
from proposals_tui.store.importing.queueing import queue_drafts
from proposals_tui.store.importing.source import Source
from proposals_tui.store.opinions.material import file_names, in_short, live_learnings, section, what_is_known


class Finding:
    """Carries out one run. It changes nothing until `queue`, and holds no lock while the agent works."""

    def __init__(self, files: Workspace, advisor: Advisor, source: Source) -> None:
        self._files = files
        self._advisor = advisor
        self._source = source
        # Masking comes first, since dividing a text could halve a secret.
        groups = in_calls(map(masked, source.pieces), source.room)
        self.calls = [Call(source, pieces, advisor.repository, self._known) for pieces in groups]
        self._found: dict[str, Found] = {}  # by id
        self._answered: list[Call] = []
        self._failures: list[str] = []
        self._repeats = 0
        self._beyond_the_limit = 0
        self._has_a_full_call = False

    @cached_property
    def _known_before(self) -> str:
        return what_is_known(self._advisor, self._with_own_discards()) + file_names(self._advisor)

    def _with_own_discards(self) -> Snapshot:
        """Returns the files with the text of each private draft that was discarded here."""
        snapshot = self._files.read()
        ours = our_decisions(snapshot, self._files.journal.readable())
        discards = [in_full(line, ours) for line in snapshot.tables[Role.REJECTED].records]
        return snapshot.with_table(Role.REJECTED, Table([line for line in discards if not is_stand_in(line)]))

    def _known(self) -> str:
        """Returns the prompt's sections on what the project knows, and on what earlier calls have found."""
        earlier = [in_short(found.line) for found in self._found.values()]
        return self._known_before + section("Found a moment ago", earlier)

    def ask(self, agent: str | list[str]) -> Iterator[Call]:
        """Makes the calls one after another, and yields each once it is over."""
        for call, failures in ask_each(agent, self.calls, self._files.root):
            if not call.found:
                self._failures += failures
            # If every lesson was dropped, the pieces have not had a fair reading.
            if call.found or not (failures or call.unquoted):
                self._answered.append(call)
            self._collect(call)
            yield call

    def stop(self) -> None:
        """Notes that the person has ended the run. What the finished calls found can still be queued."""
        outcome = "What the finished calls found is kept." if self._found else "Nothing was queued."
        self._failures.append(f"Stopped. {outcome}")

    def _collect(self, call: Call) -> None:
        """Keeps the call's new lessons up to the limit, those that were said most often first."""
        snapshot = self._with_own_discards()
        held = [*snapshot.pending, *live_learnings(snapshot), *snapshot.tables[Role.REJECTED].records]
        held += snapshot.users_learnings.records
        insights = {canonical(line.insight) for line in held}
        new = []
        for found in call.found.values():
            line = found.line
            if line.id in self._found or is_known(snapshot, line) or canonical(line.insight) in insights:
                self._repeats += 1
            else:
                new.append(found)
        for found in _most_said_first(new)[:MOST_LESSONS]:
            self._found[found.line.id] = found
        self._beyond_the_limit += len(new[MOST_LESSONS:])
        if len(new) >= MOST_LESSONS:
            self._has_a_full_call = True

    def queue(self) -> Result:
        """Queues all that was found, and returns that with what was dropped and what went wrong."""
        now = stamp(time.time())  # the same for all, so that the queue keeps their order
        lessons = {}
        for line, quotes in _most_said_first(list(self._found.values())):
            record = line.record | {"created_at": now}
            if any(map(self._source.is_private_at, quotes)):
                record[PRIVATE] = True
            lessons[Line.of(record)] = quotes
        notes = [*self._source.said.notes, *self._remarks()]
        try:
            # This comes first, so that an open screen has the quotes as soon as it has the proposals.
            self._source.remember(self._keys_read(), lessons)
        except OSError as error:
            notes.append(f"Can't keep the quotes, or note what was sent: {explain(error)}.")
        result = Result()
        if lessons:
            result = queue_drafts(self._files, lessons)
        result.notes += notes
        result.skipped += [Skipped("", SkipCode.STOPPED, text) for text in dict.fromkeys(self._failures)]
        result.skipped += self._source.said.skipped
        return result

    def _keys_read(self) -> set[str]:
        """Returns the keys of the notes or prompts of which every part has had a usable answer."""
        unanswered = [call for call in self.calls if call not in self._answered]
        unread = {piece.key for call in unanswered for piece in call.pieces}
        return {piece.key for piece in self._source.pieces} - unread

    def _remarks(self) -> list[str]:
        """Returns a sentence for each kind of lesson that was dropped, and for what is left to do."""
        unquoted = sum(call.unquoted for call in self.calls)
        faults = [fault for call in self.calls if call.found for fault in call.faults]
        noun = self._source.noun
        remarks = []
        if unquoted:
            remarks.append(f"Dropped {counted(unquoted, 'lesson')} without a real quote from the {noun}s.")
        if faults:
            remarks.append(f"Dropped {counted(len(faults), 'unusable lesson')} ({faults[0]}).")
        if self._repeats:
            remarks.append(f"Dropped {counted(self._repeats, 'lesson')} that had been proposed before.")
        if self._beyond_the_limit:
            extra = counted(self._beyond_the_limit, "lesson")
            remarks.append(f"Dropped {extra} beyond the {MOST_LESSONS} that one call may give.")
        if self._has_a_full_call and not self._source.is_private:
            remarks.append("The notes may hold more lessons. Distil them again to get the next ones.")
        if self._answered and not self._found:
            remarks.append("Found no new lesson.")
        unread = len(self._source.pieces) - len(self._keys_read())
        if unread and self._answered:
            remarks.append(
                f"There was no usable answer on {counted(unread, noun)}. Run this again for those."
            )
        return remarks


def _most_said_first(lessons: list[Found]) -> list[Found]:
    """Sorts by how many notes or prompts say the lesson. Equals keep the agent's order."""
    return sorted(lessons, key=lambda found: len(found.quotes), reverse=True)
