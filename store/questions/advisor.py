"""Warnings, reach, citations and related records, for the proposals and learnings of one project."""

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.delivery.reach import Pool, Reach
from proposals_tui.model.advice.overlaps import by_subject
from proposals_tui.model.advice.repeats.instructed import Instructed, PassageIndex
from proposals_tui.model.advice.repeats.related import Related, RelatedIndex, Source, best_first, shortlist
from proposals_tui.model.advice.warnings import warnings_for
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.host_forms import as_learning
from proposals_tui.model.records.line import Line
from proposals_tui.store.host.instructions import Instructions
from proposals_tui.store.host.rules import RuleFolder
from proposals_tui.store.host.run import UNKNOWN_SESSION
from proposals_tui.store.repository.repository import Repository

_POOL_LASTS_SECONDS = 600
_FINISHED = object()
_MOST_SEARCHED_IN_FULL = 250


class Advice(NamedTuple):
    warnings: list[Caution]
    related: list[Related]  # the best few, and whichever a warning names
    reach: Reach
    cites: Sequence[Cite]
    missing_paths: Sequence[str]


class Advisor:
    """The one owner of the indexes. The screen works in small steps; the commands take them all at once."""

    def __init__(self, root: Path) -> None:
        self.root, self.repository, self.index = root, Repository(root), RelatedIndex()
        self._rule_folder, self._instructions = RuleFolder(root), Instructions(root)
        self.rules, self._passages = self._rule_folder.read(), self._instructions.read()
        self._passage_index = PassageIndex()
        self._instructed: WeakKeyDictionary[Line, Instructed] = WeakKeyDictionary()
        self._indexing: tuple[object, Iterator[None]] = None, iter(())
        self._pool: tuple[object, Pool] | None = None
        self.version = 0  # rises when advice may change though the shared files have not

    def read_instructions(self) -> None:
        """Notice changes to the rules and the instruction files."""
        rules, passages = self._rule_folder.read(), self._instructions.read()
        if rules is not self.rules or passages is not self._passages:
            self.rules, self._passages = rules, passages
            self.version += 1

    def notice_changes(self) -> None:
        """The same, and changes to the files and commits that records cite."""
        self.read_instructions()
        self.version += self.repository.refresh()

    def is_indexed(self, snapshot: Snapshot) -> bool:
        return self.index.is_current(snapshot, time.time()) and self._passage_index.passages is self._passages

    def catch_up(self, snapshot: Snapshot) -> Iterator[None]:
        """Small steps that bring the indexes up to date. All callers share one run of them."""
        while not self.is_indexed(snapshot):
            if self._indexing[0] != (goal := (snapshot, id(self._passages))):
                self._indexing = goal, self._index(snapshot)
            if next(self._indexing[1], _FINISHED) is _FINISHED:
                self._indexing = None, iter(())
            yield

    def _index(self, snapshot: Snapshot) -> Iterator[None]:
        yield from self.index.catch_up(snapshot, time.time())
        if self._passage_index.passages is not self._passages:
            yield from self._passage_index.catch_up(self._passages)
            self._instructed = WeakKeyDictionary()

    def warm_up(self, snapshot: Snapshot) -> Iterator[None]:
        """Work out in small steps what the first advice on a long store would need in one."""
        if not self._pool:
            for line in snapshot.learnings.records:
                _ = line.expires, line.age_order, line.type
                yield
        self.pool(snapshot)
        yield
        by_subject(snapshot.learnings)
        yield

    def pool(self, snapshot: Snapshot) -> Pool:
        now = time.time()
        state = snapshot.learnings, self.rules, now // _POOL_LASTS_SECONDS
        if not self._pool or self._pool[0] != state:
            self._pool = state, Pool(snapshot.learnings.lines, self.rules, now)
        return self._pool[1]

    def reach(self, snapshot: Snapshot, line: Line, changed: Line | None = None) -> Reach:
        """For a proposal, as if it were accepted now. With `changed`, as if the record read that way."""
        pool = self.pool(snapshot)
        if snapshot.queue.named(line.id) and not snapshot.outcome(line):
            return pool.reach_if_stored(as_stored(changed or line))
        return pool.reach_if_stored(changed, without=line) if changed else pool.reach(line)

    def warnings(self, snapshot: Snapshot, line: Line, related: Sequence[Related]) -> list[Caution]:
        """From what the indexes and the repository know so far."""
        return warnings_for(self._case(snapshot, line, related))

    def missing_paths(self, line: Line) -> list[str]:
        return [path for path in line.paths if not self.repository.exists(path)]

    def _case(self, snapshot: Snapshot, line: Line, related: Sequence[Related]) -> Case:
        is_pending, rule = snapshot.is_pending(line), self.rules.delivering(line)
        if line not in self._instructed:
            self._instructed[line] = self._passage_index.about(line, rule and rule.path)
        missing, cites = self.missing_paths(line), self.repository.known(line) or []
        return Case(
            line, is_pending, snapshot, time.time(), missing, cites, rule, related, self._instructed[line]
        )

    def advise(self, snapshot: Snapshot, line: Line, related: list[Related]) -> Advice:
        """A record that is neither pending nor stored can only be warned about its rule."""
        case = self._case(snapshot, line, related)
        warnings = warnings_for(case)
        if not case.is_pending and line not in snapshot.learnings.named(line.id):
            warnings = [one for one in warnings if one.code is WarningCode.RULE_DIFFERS]
        listed = {
            one.line: one for one in shortlist([one for one in related if one.source is not Source.EXPIRED])
        }
        found = {one.line: one for one in related}
        for other in (one.other for one in warnings if one.other and one.other not in listed):
            listed[other] = found.get(other) or self.index.relate(line, other, _source_of(other, snapshot))
        return Advice(
            warnings, list(listed.values()), self.reach(snapshot, line), case.cites, case.missing_paths
        )

    def prepare(self, snapshot: Snapshot, lines: Iterable[Line]) -> None:
        """All at once: the indexes, and what these records cite."""
        for _ in self.catch_up(snapshot):
            pass
        self.repository.cites(lines)

    def warnings_on(
        self, snapshot: Snapshot, lines: Sequence[Line]
    ) -> Iterator[tuple[Line, list[Caution]] | None]:
        """Each with its warnings, after a None for every step of bringing the indexes up to date."""
        yield from self.catch_up(snapshot)
        self.repository.cites(lines)
        search = self.index.scored if len(lines) <= _MOST_SEARCHED_IN_FULL else self.index.close_to
        for line in lines:
            yield line, self.warnings(snapshot, line, best_first(search(line)))

    def related(self, line: Line) -> list[Related]:
        return best_first(self.index.scored(line))


def as_stored(proposal: Line) -> Line:
    dated = proposal if "created_at" in proposal.record else Line.of({"created_at": ""} | proposal.record)
    return Line.of(as_learning(dated, UNKNOWN_SESSION, time.time()))


def _source_of(line: Line, snapshot: Snapshot) -> Source:
    if line in snapshot.learnings.named(line.id):
        return Source.EXPIRED if line.has_expired(time.time()) else Source.LEARNINGS
    return Source.QUEUE if snapshot.is_pending(line) else Source.DISCARDED
