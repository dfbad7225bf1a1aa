"""Advice on the rows in view, worked out in small steps between keys."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.store import Project

if TYPE_CHECKING:  # the first frame is drawn without them
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.model.advice.repeats.related import Related
    from proposals_tui.store.questions.advisor import Advice

_MOST_WANTED = 150
_CONTEXT_LINES = 3


class _Known(NamedTuple):
    advice: "Advice"
    of: object  # the state of the project that it is complete for, if any


class AdviceFeed:
    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self._project, self._snapshot = project, snapshot
        self._generation = 0
        self._known: dict[Line, _Known] = {}
        self._wanted: dict[Line, None] = {}
        self._excerpts: dict[Cite, list[tuple[int, str]]] = {}

    def follow(self, snapshot: Snapshot) -> None:
        """The shared files have changed, or something that the records cite or repeat."""
        self._snapshot, self._excerpts = snapshot, {}
        self._generation += 1

    def get(self, line: Line) -> "Advice | None":
        """What is known now, perhaps from before the last change; the rest follows."""
        known = self._known.get(line)
        if not known or known.of != self._generation:
            self._wanted.pop(line, None)
            self._wanted[line] = None
            if len(self._wanted) > _MOST_WANTED:
                del self._wanted[next(iter(self._wanted))]
        return known.advice if known else None

    def complete(self, line: Line) -> "Advice | None":
        """The advice on the files as they are now, once its related records are known."""
        advice = self.get(line)
        return None if line in self._wanted else advice

    def excerpt(self, cite: "Cite") -> list[tuple[int, str]]:
        if cite not in self._excerpts:
            self._excerpts[cite] = self._project.advisor.repository.excerpt(cite, _CONTEXT_LINES)
        return self._excerpts[cite]

    @property
    def has_work(self) -> bool:
        return bool(self._wanted)

    def steps(self) -> Iterator[bool]:
        """Each says whether there is something new to draw. They end early if the files change."""
        generation = self._generation
        for is_news in self._work(self._snapshot):
            yield is_news
            if generation != self._generation:
                return

    def _work(self, snapshot: Snapshot) -> Iterator[bool]:
        from proposals_tui.model.advice.repeats.related import best_first

        advisor = self._project.advisor
        if not advisor.is_indexed(snapshot):
            for table in snapshot.tables.values():
                yield from (False for _ in table.index_content())
            yield from (False for _ in advisor.warm_up(snapshot))
            # A large index takes seconds to build. The advice that needs none goes ahead of it.
            advised: set[Line] = set()
            for _ in advisor.catch_up(snapshot):
                while line := next((one for one in reversed(self._wanted) if one not in advised), None):
                    advised.add(line)
                    known = self._known.get(line)
                    earlier = known.advice.related if known else []
                    yield self._learn(line, advisor.advise(snapshot, line, earlier), None)
                yield False
        while self._wanted:
            line = next(reversed(self._wanted))
            related: list[Related] = []
            for one in advisor.index.scored(line):
                related.append(one)
                yield False
            self._wanted.pop(line, None)
            yield self._learn(line, advisor.advise(snapshot, line, best_first(related)), self._generation)

    def _learn(self, line: Line, advice: "Advice", of: object) -> bool:
        known, self._known[line] = self._known.get(line), _Known(advice, of)
        return not known or known.advice != advice
