"""The work that must delay neither the first frame nor a key."""

import asyncio
import gc
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from proposals_tui.model.records.line import Line
from proposals_tui.store.agents.installed import LARGE_BATCH
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.registry import later_pages
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message

# Slices in the event loop, not a thread: a busy thread would make a commit wait for the interpreter
# lock after each of its many system calls. Threads are for what mostly waits, such as git.
_SLICE_SECONDS, _SLICE_AT_REST_SECONDS = 0.003, 0.04
_AT_REST_AFTER_SECONDS = 2
_PAUSE_SECONDS = 0.001
_AFTER_A_KEY_SECONDS = 0.05
_BETWEEN_PAINTS_SECONDS = 0.1
_KEYS_REST_SECONDS = 0.5
_HEALTH_LASTS_SECONDS = 30
_WATCH_SECONDS, _ASKING_SECONDS = 1.0, 0.3
_WATCHING_SHARE = 0.004  # of a core, however many files are cited


class Background:
    def __init__(
        self,
        context: Context,
        redraw: Callable[[], None],
        pressed_at: Callable[[], float],
    ) -> None:
        self._context, self._redraw, self._pressed_at = context, redraw, pressed_at
        self._wanted: list[asyncio.Event] = []
        self._answered_at, self._painted_at = time.monotonic() - _AFTER_A_KEY_SECONDS, 0.0
        self._is_answering = False
        self._turn = asyncio.Lock()
        self._done: dict[str, object] = {}  # for each task, the state of the project that it last saw through

    def wake(self) -> None:
        """Has each task look for work, since something may have changed."""
        for event in self._wanted:
            event.set()

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Holds the work back while the answer to a key is drawn, and for a moment afterwards."""
        self._is_answering = True
        try:
            yield
        finally:
            self._is_answering, self._answered_at = False, time.monotonic()

    @property
    def _last_key(self) -> float:
        return time.monotonic() if self._is_answering else max(self._answered_at, self._pressed_at())

    def paused(self) -> asyncio.Lock:
        """Returns a lock that stops all work on advice while it is held."""
        return self._turn

    async def run(self) -> None:
        sys.setswitchinterval(0.001)  # how long a key waits for a thread
        await asyncio.to_thread(_load_advice)
        await asyncio.to_thread(lambda: self._context.opened.project.queue)  # loads what a decision runs
        await asyncio.to_thread(self._context.opened.project.files.committer.lock.prepare)
        gc.freeze()  # what start-up made lives on, so no collection need walk it
        gc.enable()
        stored = self._context.opened.snapshot.learnings.records
        await self._in_slices(line.content_hash for line in stored)  # else the first accept would wait
        tasks = (self._advise, self._cite, self._search, self._find_gaps, self._audit, self._examine)
        await asyncio.gather(self._watch(), self._hear(), *map(self._whenever_woken, tasks))

    async def _whenever_woken(self, task: Callable[[OpenProject], Awaitable[None]]) -> None:
        self._wanted.append(event := asyncio.Event())
        while True:
            event.clear()
            await task(self._context.opened)
            await event.wait()

    async def _keys_rest(self, seconds: float) -> None:
        while (wait := self._last_key + seconds - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    async def _in_slices(self, steps: Iterable[object], is_wanted: Callable[[], bool] = lambda: True) -> bool:
        """Takes the steps a few at a time between keys, and redraws after one that yields True.

        Returns False if it gave up because the work was no longer wanted.
        """
        steps, has_news, is_over = iter(steps), False, False
        while not is_over:
            await asyncio.sleep(_PAUSE_SECONDS)
            await self._keys_rest(_AFTER_A_KEY_SECONDS)
            async with self._turn:
                if not is_wanted():
                    return False
                is_at_rest = time.monotonic() - self._last_key > _AT_REST_AFTER_SECONDS
                deadline = time.perf_counter() + (_SLICE_AT_REST_SECONDS if is_at_rest else _SLICE_SECONDS)
                pressed_at = self._pressed_at()
                for step in steps:
                    has_news |= step is True
                    if time.perf_counter() > deadline or self._pressed_at() != pressed_at:
                        break
                else:
                    is_over = True
            if "audit" not in self._done:
                gc.freeze()  # the first indexes live on too, and a walk through them would hold up a key
            if has_news and (is_over or time.monotonic() - self._painted_at > _BETWEEN_PAINTS_SECONDS):
                has_news, self._painted_at = False, time.monotonic()
                self._redraw()
        return True

    async def _advise(self, opened: OpenProject) -> None:
        while opened.advice.has_work:
            await self._in_slices(opened.advice.steps())

    async def _cite(self, opened: OpenProject) -> None:
        """Looks up what the records cite, in one round of git for the queue and one for the store."""
        if self._done.get("noticed") is not opened:
            self._done["noticed"] = opened
            opened.review.count_earlier_decisions(opened.snapshot, opened.run.started_at)
            async with self._turn:
                await asyncio.to_thread(opened.project.advice.notice_changes)
            opened.advice.follow(opened.snapshot)
            self._redraw()
        state = opened.snapshot, opened.project.advice.version
        if self._done.get("cite") != state:
            await self._look_up(opened, state[0].pending, search=True)
            await self._look_up(opened, state[0].learnings.records, search=False)
            self._done["cite"] = state
            self.wake()

    async def _search(self, opened: OpenProject) -> None:
        """Searches the code for the names in the learning that is in view."""
        line = opened.advice.in_view
        if line and not opened.snapshot.queue.named(line.id):
            await self._look_up(opened, [line], search=True)

    async def _look_up(self, opened: OpenProject, lines: Sequence[Line], *, search: bool) -> None:
        advisor, due = opened.project.advice, list[Line]()

        def collect() -> Iterator[None]:
            for line in lines:
                if advisor.needs_look_up(line, search=search):
                    due.append(line)
                yield

        await self._in_slices(collect())
        if due:
            await asyncio.to_thread(advisor.look_up, due, search=search)
            opened.advice.follow(opened.snapshot)
            self._redraw()

    async def _find_gaps(self, opened: OpenProject) -> None:
        """Finds what keeps the learnings from agents, once the keys rest and the readers are known."""
        version = opened.project.advice.version
        if not version or self._done.get("gaps") == (opened.snapshot.learnings, version):
            return
        await self._keys_rest(_KEYS_REST_SECONDS)
        async with self._turn:
            self._done["gaps"] = opened.snapshot.learnings, opened.project.advice.version
            gaps = opened.find_gaps()
        if gaps != opened.gaps:
            opened.gaps = gaps
            self._redraw()

    async def _audit(self, opened: OpenProject) -> None:
        """Works out the store's warnings, once the keys rest and the rows in view have their advice."""
        project, snapshot = opened.project, opened.snapshot
        state = snapshot.learnings, project.advice.version
        if self._done.get("audit") == state or self._done.get("cite") != (snapshot, state[1]):
            return
        await self._keys_rest(_KEYS_REST_SECONDS if opened.attention.is_known else 0)
        while opened.advice.has_work:
            await asyncio.sleep(_BETWEEN_PAINTS_SECONDS)
        audit = project.audit(snapshot)
        steps = chain(project.advice.catch_up(snapshot), audit.steps())
        if await self._in_slices(steps, lambda: opened.snapshot is snapshot):
            self._done["audit"] = state
            opened.attention.take(audit.warnings, project.changes.kept_warnings(), opened.snapshot)
            self._redraw()

    async def _examine(self, opened: OpenProject) -> None:
        """Counts the problems, once the keys rest, if the files have changed or the count is old."""
        await self._keys_rest(_KEYS_REST_SECONDS)
        state = opened.snapshot, opened.worktree_signatures, time.monotonic() // _HEALTH_LASTS_SECONDS
        if self._done.get("examine") != state:
            self._done["examine"] = state
            health = await asyncio.to_thread(opened.examine, opened.snapshot)
            if health != opened.health:
                opened.health = health
                self._redraw()

    async def _watch(self) -> None:
        """Notices changes to the rules, the instructions and the cited files."""
        seen, cost = 0, 0.0
        while True:
            await asyncio.sleep(max(_WATCH_SECONDS, cost / _WATCHING_SHARE))
            await self._keys_rest(_KEYS_REST_SECONDS)
            opened, began = self._context.opened, time.process_time()
            advisor = opened.project.advice
            async with self._turn:
                await asyncio.to_thread(advisor.notice_changes)
            cost = time.process_time() - began
            if advisor.version != seen:
                seen = advisor.version
                opened.advice.follow(opened.snapshot)
                self._redraw()

    async def _hear(self) -> None:
        """Follows a second opinion to its end. With `opinion_on_arrival`, starts one once arrivals pause."""
        context = self._context
        offered: set[str] = set()
        waiting: list[Line] = []
        while True:
            await asyncio.sleep(_ASKING_SECONDS if context.asking else _WATCH_SECONDS)
            if context.asking:
                await self._follow_asking()
            elif context.settings.opinion_on_arrival and not context.opened.demo and context.agent:
                before, waiting = waiting, self._without_opinion(offered)
                if waiting and waiting == before:
                    offered.update(line.id for line in waiting)
                    self._ask_unasked(waiting)

    async def _follow_asking(self) -> None:
        """Shows how far the second opinion has come, and takes its answers once it is over."""
        context, asking = self._context, self._context.asking
        if asking and asking.is_over:
            async with self._turn:
                await asyncio.to_thread(asking.opened.project.advice.notice_changes)
            asking.opened.advice.follow(asking.opened.snapshot)
            context.asking, context.message = None, asking.outcome()
        self._redraw()

    def _without_opinion(self, offered: set[str]) -> list[Line]:
        """Returns the pending proposals that have no opinion, other than those with these ids."""
        opinions, snapshot = self._context.opened.project.opinions, self._context.opened.snapshot
        return [
            line for line in snapshot.pending if line.id not in offered and not opinions.on(snapshot, line)
        ]

    def _ask_unasked(self, lines: list[Line]) -> None:
        """Starts a second opinion on proposals that have arrived, unless they are too many."""
        context = self._context
        if len(lines) > LARGE_BATCH:
            key = context.key(Command.OPINION)
            context.message = Message(f"{len(lines):,} are too many to send unasked. {key} asks.")
        elif context.agent:
            said = context.ask(context.agent, lines)
            if said.text:
                context.message = said
        self._redraw()


def _load_advice() -> None:
    """Loads the modules and compiles the patterns that the first frame went without."""
    import proposals_tui.store.advice.audit
    import proposals_tui.tui.pages.editing
    import proposals_tui.tui.pages.inspecting  # noqa: F401
    from proposals_tui.model.advice.cited.mentions import mentions
    from proposals_tui.model.wording.clauses import sentences_of

    later_pages()
    sample = Line.of({"insight": "Words compile their patterns on first use."})
    sentences_of(sample.insight)
    mentions(sample)
