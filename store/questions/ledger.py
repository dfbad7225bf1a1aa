"""The journal in brief, for the History page: little is kept of each change, and the rest is read again."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from sys import intern

from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.records.identity import for_search
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.journal import End, Journal, readable
from proposals_tui.store.errors import StoreError

# The search reads the whole text of the newest records, up to this much, and only the subjects of the rest.
_SEARCHED_BYTES = 24 * 2**20
_MOST_EVENTS = 200
_COMMITS_KEPT = 64
_CHANGES_KEPT = 4000


class LineSummary(Line):
    """As much of a line as a list needs to filter it, order it and search it."""

    raw, record, fault = b"", {}, None

    def __init__(self, line: Line, *, whole_text: bool) -> None:
        self.id, self.type, self.wave = line.id, intern(line.type), line.wave
        self.confidence, self.age_order = line.confidence, line.age_order
        brief = f"{line.id}\n{line.type}\n{line.wave}\n{line.subject}"
        self.searchable = line.searchable if whole_text else for_search(brief)


class ChangeSummary:
    """One change. It has a `line` if it stood when it was read, and is of a kind that History lists."""

    __slots__ = ("action", "at", "id", "key", "line", "offset", "undone")

    def __init__(self, recorded: Recorded, line: LineSummary | None) -> None:
        self.key, self.offset, self.at, self.undone = (
            recorded.key,
            recorded.offset,
            recorded.at,
            recorded.undone,
        )
        self.id, self.action, self.line = line.id if line else recorded.id, recorded.change.action, line


def _listed_line(recorded: Recorded) -> Line | None:
    """Every change to one record that can be undone, except those that only fill the queue."""
    action, edits = recorded.change.action, recorded.change.edits
    if not recorded.stands or action.mends_lines or action in (Action.RECOVER, Action.TAKE_BACK):
        return None
    if action.decides:
        return next((edit.line for edit in reversed(edits) if edit.line.id == recorded.id), None)
    return next((line for edit in edits if (line := edit.after or edit.line).id == recorded.id), None)


class Ledger:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_id: dict[str, list[ChangeSummary]] = defaultdict(list)  # newest first
        self._undone: set[str] = set()  # since the ledger was opened
        self._searched_bytes = 0
        self._commits: dict[int, dict[str, Recorded]] = {}
        self._end = End()
        with suppress(StoreError):
            self._end = journal.end()
        self._opened_at = self._end

    @property
    def searches_everything(self) -> bool:
        return self._searched_bytes < _SEARCHED_BYTES

    def is_current(self) -> bool:
        """False once the journal has been deleted or replaced."""
        with suppress(StoreError):
            return self._journal.continues(self._end)
        return True

    def share_read(self, brief: ChangeSummary) -> float:
        return 1 - brief.offset / (self._opened_at.size or 1)

    def older(self) -> Iterator[ChangeSummary | None]:
        """What the journal held when the ledger was opened, newest first. None is a step with nothing new."""
        for recorded in readable(self._journal.recorded(until=self._opened_at)):
            if recorded.key in self._undone:
                recorded = recorded._replace(undone=True)
            yield self._note(recorded, newest=False)

    def newer(self) -> tuple[list[ChangeSummary], list[ChangeSummary]]:
        """What has been added since the last call, oldest first, and what has been undone."""
        added: list[ChangeSummary] = []
        undone: list[ChangeSummary] = []
        with suppress(StoreError):
            end = self._journal.end()
            appended, self._end = list(self._journal.recorded(self._end.size, end)), end
            for recorded in reversed(appended):
                change = recorded.change
                if change.undoes and not change.passes_over:
                    self._undone.add(change.undoes)
                    earlier = self._by_id.get(change.id, ())
                    if brief := next((one for one in earlier if one.key == change.undoes), None):
                        brief.undone = True
                        undone.append(brief)
                elif brief := self._note(recorded, newest=True):
                    added.append(brief)
        return added, undone

    def _note(self, recorded: Recorded, *, newest: bool) -> ChangeSummary | None:
        if recorded.change.undoes or recorded.change.action is Action.TIDY:
            return None
        outline = None
        if line := _listed_line(recorded):
            outline = LineSummary(line, whole_text=newest or self.searches_everything)
            self._searched_bytes += len(line.raw)
        brief = ChangeSummary(recorded, outline)
        for id_ in {brief.id, recorded.change.other} - {""}:
            briefs = self._by_id[id_]
            briefs.insert(0 if newest else len(briefs), brief)
        return brief

    def latest_decision(self, id_: str) -> ChangeSummary | None:
        standing = (one for one in self._by_id.get(id_, ()) if one.line and not one.undone)
        return next((one for one in standing if one.action.decides and one.id == id_), None)

    def read(self, brief: ChangeSummary) -> Recorded | None:
        """The whole change. None if the journal no longer has it."""
        if brief.offset not in self._commits:
            if len(self._commits) > _COMMITS_KEPT or sum(map(len, self._commits.values())) > _CHANGES_KEPT:
                self._commits.clear()
            self._commits[brief.offset] = {one.key: one for one in readable(self._journal.at([brief.offset]))}
        recorded = self._commits[brief.offset].get(brief.key)
        return recorded._replace(undone=brief.undone) if recorded else None

    def changes_to(self, id_: str) -> list[Recorded]:
        """The newest of those that have been read so far."""
        return list(filter(None, map(self.read, self._by_id.get(id_, [])[:_MOST_EVENTS])))
