"""Warnings and related records for the rows in view, worked out in small steps between keys."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from proposals_tui.model.advice.related import Related, best_first, shortlist
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.store import Project
from proposals_tui.store.questions.advisor import Advice

_MOST_WANTED = 150


class _Known(NamedTuple):
    advice: Advice
    generation: int
    complete: bool


class AdviceFeed:
    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self._advisor, self._snapshot = project.advisor, snapshot
        self._generation = 0
        self._known: dict[Line, _Known] = {}
        self._wanted: dict[Line, None] = {}
        self._steps: Iterator[None] | None = None
        self._steps_generation = 0
        self.has_news = False

    def follow(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._generation += 1

    def get(self, line: Line) -> Advice | None:
        """What is known now, perhaps from before the last change; the rest follows."""
        known = self._known.get(line)
        if not (known and known.complete and known.generation == self._generation):
            self._wanted.pop(line, None)
            self._wanted[line] = None
            if len(self._wanted) > _MOST_WANTED:
                del self._wanted[next(iter(self._wanted))]
        return known.advice if known else None

    def complete(self, line: Line) -> Advice | None:
        """The advice on the files as they are now, once all of it is known."""
        advice = self.get(line)
        return None if line in self._wanted else advice

    @property
    def has_work(self) -> bool:
        return bool(self._wanted)

    def work_for(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        if not self._steps or self._steps_generation != self._generation:
            self._steps, self._steps_generation = self._work(self._snapshot), self._generation
        for _ in self._steps:
            if time.perf_counter() > deadline:
                return
        self._steps = None

    def _work(self, snapshot: Snapshot) -> Iterator[None]:
        index = self._advisor.index
        if index.snapshot is not snapshot:
            for table in snapshot.tables.values():
                yield from table.index_content()
            for step, _ in enumerate(self._advisor.catch_up(snapshot)):
                # A large index takes seconds to build; the warnings that need none go ahead of it.
                for line in () if step % 500 else [line for line in self._wanted if line not in self._known]:
                    self._learn(line, self._advise(snapshot, line, []), complete=False)
                    yield
                yield
        while self._wanted:
            line, related = next(reversed(self._wanted)), []
            for one in index.scored(line):
                related.append(one)
                yield
            self._learn(line, self._advise(snapshot, line, best_first(related)), complete=True)
            self._wanted.pop(line, None)
            yield

    def _advise(self, snapshot: Snapshot, line: Line, related: list[Related]) -> Advice:
        if snapshot.is_pending(line):
            return self._advisor.advise(snapshot, line, related)
        return Advice([], shortlist(related))

    def _learn(self, line: Line, advice: Advice, *, complete: bool) -> None:
        known = self._known.get(line)
        self.has_news |= not known or known.advice != advice
        self._known[line] = _Known(advice, self._generation, complete)
