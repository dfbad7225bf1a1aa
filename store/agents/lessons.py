"""Which learnings connected agents get, in what order, and what follows for each."""

import os
import posixpath
import re
import time
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log
from pathlib import Path

from proposals_tui.model.advice.delivery.reach import Pool, Reach, ReachStatus
from proposals_tui.model.advice.delivery.relevance import milliseconds, quality
from proposals_tui.model.advice.delivery.selection import host_confidence
from proposals_tui.model.advice.failures import contained
from proposals_tui.model.advice.safety.scanning import hidden_in
from proposals_tui.model.advice.safety.secrets import secret_kinds
from proposals_tui.model.advice.wording.words import Part, stem_of, token_pattern, word_of
from proposals_tui.model.lessons.lesson import Circumstances
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.identity import for_search
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import listed
from proposals_tui.store.agents import briefing
from proposals_tui.store.agents.briefing import Lesson
from proposals_tui.store.agents.cache import CacheInMemory
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.agents.place import Place, place_of
from proposals_tui.store.agents.shelf import Shelf


def _why_withheld(line: Line, now: float) -> str | None:
    if line.has_expired(now):
        return f"it expired on {day(line.expires)}"
    if (host_confidence(line) or 0) <= CONFIDENCE_FLOOR:
        return f"its confidence is not above {CONFIDENCE_FLOOR}"
    if not (line.subject or line.insight):
        return "it has no subject or insight"
    is_unsafe = contained(line, lambda: bool(secret_kinds(line) or hidden_in(line)), True)
    return "it may hold a secret or hidden text" if is_unsafe else None


def text_of_lesson(line: Line) -> str:
    is_repeated = line.insight.replace("**", "").startswith(line.subject.rstrip("…"))
    head = "/".join(filter(None, (line.type, "" if is_repeated else line.subject)))
    return " ".join(f"- {': '.join(filter(None, (head, line.insight)))}".split())


def recalled(line: Line) -> str:
    return text_of_lesson(line) + (f" (Files: {', '.join(line.paths)})" if line.paths else "")


class Lessons:
    def __init__(self, pool: Pool) -> None:
        self.pool, self._now = pool, pool.now
        self._at_start: dict[str, list[Line]] = {}  # for each agent

    def ranked(self, lines: Iterable[Line] | None = None) -> dict[Lesson, Line]:
        """Of these or else of the store, all that may be given, by confidence as it fades with age."""
        stored = (line for line in self.pool.learnings if line.id) if lines is None else lines
        fit, now = [line for line in stored if not _why_withheld(line, self._now)], milliseconds(self._now)
        fit.sort(key=lambda line: (-quality(line, host_confidence(line) or 0, now), -line.age_order))
        return {self._lesson(line): line for line in fit}

    def _lesson(self, line: Line) -> Lesson:
        paths = [posixpath.normpath(path.strip()) for path in line.paths if path.strip()]
        rule = self.pool.by_rule(line)
        is_rule = bool(rule and rule.status is ReachStatus.RULE)
        return Lesson(line.id, text_of_lesson(line), paths, line.expires, is_rule)

    def given(
        self, agent: str, files: Sequence[str], lines: Iterable[Line] | None = None
    ) -> dict[Lesson, Line]:
        """After these files are opened or, with none, at the start."""
        ranked, files = self.ranked(lines), [posixpath.normpath(file) for file in files]
        due = (
            one
            for one in ranked
            if one.is_for(agent, self._now) and (one.is_about(files) if files else not one.paths)
        )
        room = briefing.ROOM_AFTER_A_FILE if files else briefing.ROOM_AT_START
        return {lesson: ranked[lesson] for lesson in briefing.fitting(due, room)}

    def recall(self, query: str, files: Sequence[str]) -> list[Line]:
        """Those about the files, and those that have the query's rarer words. With neither, all."""
        ranked, files = self.ranked(), [posixpath.normpath(file) for file in files]
        words = [word_of(token) for token in token_pattern().findall(for_search(query))]
        stems = {stem_of(word.text) for word in words if word.part is Part.TERM}
        texts = {one: for_search(" ".join([one.text, *one.paths])) for one in ranked}
        scores: dict[Lesson, float] = dict.fromkeys(ranked, 0.0)
        for stem in stems:
            pattern = re.compile(re.escape(stem) if not stem.isascii() else rf"(?<![a-z]){re.escape(stem)}")
            holders = [one for one in ranked if pattern.search(texts[one])]
            for one in holders:
                scores[one] += log(1 + len(ranked) / len(holders))
        enough = max(scores.values(), default=0) / 3
        near = {
            one
            for one in ranked
            if one.is_about(files) or any(f"{p}/".startswith(f"{f}/") for p in one.paths for f in files)
        }
        found = [one for one in ranked if one in near or scores[one] > enough or not (query.strip() or files)]
        return [ranked[one] for one in sorted(found, key=lambda one: (one not in near, -scores[one]))]

    def reach(self, agents: Sequence[str], line: Line, without: Line | None) -> Reach:
        """Of a stored learning, or of one as if it were stored, in place of `without`."""
        if why := _why_withheld(line, self._now):
            return Reach(ReachStatus.NEVER, f"No connected agent gets it: {why}.", [])
        lesson, agent = self._lesson(line), agents[-1]
        if not lesson.is_for(agent, self._now) and (by_rule := self.pool.by_rule(line)):
            return by_rule
        if lesson.paths and briefing.fitting([lesson], briefing.ROOM_AFTER_A_FILE):
            return Reach(ReachStatus.FILES, f"Agents that open {listed(line.paths)} get it, whole.", [])
        if agent not in self._at_start:
            self._at_start[agent] = [*self.given(agent, []).values()]
        before = after = self._at_start[agent]
        if self.pool.position(line) is None:
            before = [one for one in before if one is not without]
            after = [*self.given(agent, [], [*before, line]).values()]
        if not any(one.raw == line.raw for one in after):
            why = "it is too long" if lesson.paths else "it names no files, and others fill their start"
            return Reach(ReachStatus.BY_TASK, f"Agents get it only if they search: {why}.", [], is_rare=True)
        displaced = [one for one in before if one not in after]
        instead = f", in place of {listed(one.label for one in displaced)}" if displaced else ""
        return Reach(ReachStatus.GENERAL, f"Every agent gets it, whole, as it starts{instead}.", displaced)


def circumstances(root: Path | str, agent: str) -> Circumstances:
    """Returns what the hook takes into account for this agent in this project. It writes nothing."""
    root = os.path.realpath(root)
    place = place_of(root)
    git_folder = None
    if place:
        git_folder = place.git_folder
    shelf = Shelf(Place(root, root, git_folder), _cache_of(root), time.time())
    return shelf.circumstances(agent_named(agent))


@lru_cache(maxsize=1)
def _cache_of(root: str) -> CacheInMemory:
    return CacheInMemory(root)
