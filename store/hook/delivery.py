"""What becomes of one project's learnings: who reads them, when they arrive, and how often they have."""

import time
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.codes import Via
from proposals_tui.model.delivery.as_lesson import as_lesson, ranked_lessons, why_unfit
from proposals_tui.model.delivery.globs import Glob
from proposals_tui.model.delivery.lesson import Circumstances, Lesson, best_first
from proposals_tui.model.delivery.moved import at_new_names
from proposals_tui.model.delivery.reach import NOT_STORED, Reach, by_rule
from proposals_tui.model.delivery.readers.connected import ConnectedAgent
from proposals_tui.model.delivery.readers.host import Host
from proposals_tui.model.delivery.readers.reader import Given, Prospect, Reader, Task
from proposals_tui.model.delivery.readers.readers import Readers
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.delivery.readers.stopping import what_it_stops
from proposals_tui.model.delivery.recall import recall
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.clock import DAY
from proposals_tui.model.records.guards import WRITE, Guard
from proposals_tui.model.records.host_forms import as_learning, inheriting_triggers
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import IMPORTED_WAVE
from proposals_tui.model.records.private_drafts import is_for_user
from proposals_tui.model.records.status import EXPIRING_DAYS
from proposals_tui.store.agents.connecting import can_stop, connected, outdated
from proposals_tui.store.agents.known import AGENT_NAMES, agent_named
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.git.ignored_folders import ignored_folders
from proposals_tui.store.git.repository import Repository
from proposals_tui.store.git.source_files import read_source
from proposals_tui.store.hook import briefing
from proposals_tui.store.hook.attention import TOO_MANY_PENDING
from proposals_tui.store.hook.calls import call_of
from proposals_tui.store.hook.deliveries import Deliveries
from proposals_tui.store.hook.lessons import (
    circumstances,
    circumstances_at,
    doubts,
    own_circumstances,
    prepare_hook,
)
from proposals_tui.store.hook.opened import files_named_in, place_at
from proposals_tui.store.hook.stops import StopCount
from proposals_tui.store.host.place import Place
from proposals_tui.store.host.presence import is_host_present
from proposals_tui.store.host.rules import RuleFolder
from proposals_tui.store.host.run import UNKNOWN_SESSION

_STOCK_LASTS_SECONDS = 600


class Preview(NamedTuple):
    given: Given
    added: Line | None  # the learning that a proposal would become


class Delivery:
    """Answers from what `refresh` last saw. Until then it knows who reads, but not of renames."""

    def __init__(
        self,
        root: Path,
        folder: StoreFolder,
        via: Via,
        repository: Repository,
        here: Path | None = None,
        mine: Workspace | None = None,
    ) -> None:
        """`here` is the checkout from which the store is used, and whose agents read it too.

        `mine` is the user's own store, whose lessons the hook gives beside a project's.
        """
        self._mine = mine
        self._root = root
        self._checkouts = list(dict.fromkeys([root, here or root]))
        self._folder = folder
        self._via = via
        self._repository = repository
        self._rule_folder = RuleFolder(root)
        self._deliveries = Deliveries(folder)
        self._counts: dict[str, tuple[int, float]] = {}
        self._stops: dict[str, StopCount] = {}
        self._seen: object = None  # all that the last refresh found
        self._stock: tuple[object, Stock] | None = None
        self.rules = self._rule_folder.read()
        self.readers = self.find_readers()
        self.users_hooks: list[ConnectedAgent] = []  # those that give the user's own lessons in any folder
        self.outdated: list[str] = []  # the connected agents whose hooks lack newer events

    def find_readers(self) -> Readers:
        """Returns who reads the store at this moment. It runs no git, so they know of no renames."""
        return self._readers(map(self._hook_in, self._connected()))

    def refresh(self) -> bool:
        """Picks up changes to the readers, the rules and the deliveries, and tells whether there are any."""
        self._counts = self._deliveries.counts()
        self._stops = self._deliveries.stop_counts()
        agents = [self.hook_in(name) for name in self._connected()]
        readers = self._readers(agents)
        rules = self._rule_folder.read()
        self.users_hooks = self._find_users_hooks()
        seen: list[object] = [
            [reader.name for reader in readers.found],
            [reader.name for reader in self.users_hooks],
            [agent.can_stop for agent in agents],
            rules,
            self._own_lines(),
            {id_ for id_ in [*self._counts, *self._stops] if self._is_recent(id_)},
            {id_ for id_, count in self._stops.items() if count.was_nearly_always_overridden},
        ]
        if self._via is Via.TUI:
            # The screen stays open, so it finds out now, in a thread, what a command finds out on demand.
            prepare_hook(self._root, self._folder)
            self.outdated = outdated(self._checkouts[-1])
            seen += [self.outdated, self._repository.files(), [vars(agent.circumstances) for agent in agents]]
            if seen == self._seen:
                return False
        has_changed = seen != self._seen
        self._seen, self.readers, self.rules = seen, readers, rules
        return has_changed

    def _connected(self) -> list[str]:
        return list(dict.fromkeys(name for checkout in self._checkouts for name in connected(checkout)))

    def _find_users_hooks(self) -> list[ConnectedAgent]:
        if not (self._mine and self._mine.folder.exists()):
            return []
        return [ConnectedAgent(name, agent_named(name).title) for name in connected(self._mine.root)]

    def _readers(self, agents: Iterable[Reader]) -> Readers:
        found = list(agents)
        if not self._folder.is_in_project:
            return Readers(found, ConnectedAgent("", "A connected agent"), of_user=True)
        if is_host_present(self._root):
            found.insert(0, Host())
        # Programs rely on the host's answers where nobody reads yet. A person there has never heard of it.
        if self._via is Via.TUI:
            return Readers(found, ConnectedAgent("", "An agent"))
        return Readers(found, Host())

    def hook_in(self, name: str) -> ConnectedAgent:
        """Returns our hook in this agent as a reader, connected or not. Asking it may run git."""
        reader = self._hook_in(name)
        reader.find_circumstances = partial(circumstances, self._root, self._folder)
        reader.find_users_own = self._users_own
        reader.find_ignored = partial(ignored_folders, str(self._root))
        reader.find_doubts = self._doubts
        reader.files = self._repository.files()
        return reader

    def _doubts(self, lessons: Collection[Lesson]) -> dict[Lesson, str]:
        own = [self._mine.folder] if self._mine and any(lesson.is_own for lesson in lessons) else []
        return doubts(self._checkouts[-1], [self._folder, *own], lessons)

    def _with_doubts(self, lessons: Collection[Lesson]) -> list[Lesson]:
        reasons = self._doubts(lessons)
        return [lesson.with_doubt(reasons.get(lesson, "")) for lesson in lessons]

    def _own_lines(self) -> Sequence[Line]:
        if self._mine and self._mine.folder.exists():
            return self._mine.read().learnings.records
        return ()

    def _users_own(self, added: Line | None = None) -> dict[Lesson, Line]:
        """Returns the user's live lessons as the hook words them, best first. They are not scanned yet."""
        lines = self._own_lines()
        if added:
            lines = [*(line for line in lines if line.id not in (added.id, added.replaces)), added]
        if not (self._mine and lines):
            return {}
        now = time.time()
        adjusted = own_circumstances(self._mine.folder, self._folder).adjusted
        live = {adjusted(as_lesson(line)): line for line in lines if line.id and not line.has_expired(now)}
        return {lesson: live[lesson] for lesson in best_first(live, now)}

    def stock(self, snapshot: Snapshot) -> Stock:
        """Returns the store as the readers see it now. It is the same object for a while."""
        now = time.time()
        state = snapshot.learnings, self.rules, now // _STOCK_LASTS_SECONDS
        if not self._stock or self._stock[0] != state:
            self._stock = state, Stock(snapshot.learnings.lines, self.rules, now)
        return self._stock[1]

    def reach(self, snapshot: Snapshot, line: Line, changed: Line | None = None) -> Reach:
        """Returns the record's reach. A proposal counts as accepted, and `changed` as the way it reads."""
        stock = self.stock(snapshot)
        missing = self._repository.missing(line)
        if snapshot.queue.named(line.id) and not snapshot.outcome(line):
            old = snapshot.disputed_by(line)
            prospect = Prospect(self._as_stored(snapshot, changed or line), old, missing)
        elif changed:
            prospect = Prospect(changed, line, missing)
        elif stock.holds(line):
            prospect = Prospect(line, line, missing)
        else:
            return by_rule(self.rules, line, stock.now) or NOT_STORED
        return self.readers.reach_in_full(stock, prospect)

    def reach_at_a_glance(self, snapshot: Snapshot, learning: Line) -> Reach:
        """Returns a stored learning's reach without those that compete with it, quickly enough for a list."""
        stock = self.stock(snapshot)
        if not stock.holds(learning):
            return by_rule(self.rules, learning, stock.now) or NOT_STORED
        return self.readers.reach(stock, Prospect(learning, learning, self._repository.missing(learning)))

    def unreached(self, snapshot: Snapshot) -> list[Line]:
        """Returns the live learnings that reach no agent, because they have no trigger and find no room."""
        return self.readers.unreached(self.stock(snapshot))

    def preview(
        self, snapshot: Snapshot, reader: Reader, files: Sequence[str], prompt: str, with_: Line | None = None
    ) -> Preview:
        """Returns what the reader gives for these files and this prompt. `with_` counts as accepted."""
        added = self._as_stored(snapshot, with_) if with_ else None
        task = Task(files, prompt, files_named_in(prompt, str(self._root)))
        if added and snapshot.goes_to_user(added):
            if isinstance(reader, ConnectedAgent):  # no other reader gets the user's own
                reader = reader.beside(self._users_own(added))
            return Preview(reader.gives(self.stock(snapshot), task), added)
        return Preview(reader.gives(self.stock(snapshot), task, added), added)

    def preview_command(self, snapshot: Snapshot, command: str, with_: Line | None = None) -> Preview:
        """Returns the learnings that would stop this command, run in the root. `with_` counts as stored."""
        added = self._as_stored(snapshot, with_) if with_ else None
        call = call_of(command, [], str(self._root), place_at(self._root))
        reader, stock = self.hook_in(AGENT_NAMES[0]), self.stock(snapshot)
        if added and snapshot.goes_to_user(added):
            return Preview(reader.beside(self._users_own(added)).stops(stock, call), added)
        return Preview(reader.stops(stock, call, added), added)

    def guards_in_words(self, line: Line) -> str:
        """Returns a sentence such as "Stops Claude before it runs `git stash`.", if it has a guard."""
        return what_it_stops(line, self.readers.found, time.time())

    def files_with_text_of(self, guard: str) -> int | None:
        """Returns how many of a `write` guard's files have its text already, or None if it has no text."""
        parts = Guard(guard)
        if parts.kind != WRITE or parts.fault or not parts.rest:
            return None
        matching = filter(Glob(parts.target).matches, self._repository.files())
        real = filter(None, (real_path(self._root, file) for file in matching))
        return sum(parts.rest in "\n".join(read_source(self._root / file).lines) for file in real)

    def briefing(self, snapshot: Snapshot, agent: str, given: Given) -> str:
        """Returns all that the agent is told as it starts, with these lessons for any task."""
        lessons = self._ranked(snapshot, circumstances(self._root, self._folder))
        by_line = {line: lesson for lesson, line in lessons.items()}
        for line in (pick.line for pick in given.picks if pick.line not in by_line):  # a proposal's
            by_line[line] = Circumstances(is_own=is_for_user(line)).adjusted(as_lesson(line))
        general = self._with_doubts([by_line[pick.line] for pick in given.picks])
        others = set(map(briefing.mark_of, lessons)) - set(map(briefing.mark_of, general))
        wave = None
        if sum(line.wave != IMPORTED_WAVE for line in snapshot.pending) < TOO_MANY_PENDING:
            wave = briefing.wave_of(agent, "")
        is_own = not self._folder.is_in_project
        return briefing.at_start(str(self._root), general, len(others), agent, wave, is_own=is_own)

    def recall(
        self, snapshot: Snapshot, query: str, files: Sequence[str], place: Place
    ) -> dict[Lesson, Line]:
        """Returns the learnings that agents may be given on this topic or on these files, best first."""
        there = circumstances_at(place, self._folder)
        found = recall(self._ranked(snapshot, there), query, files)
        found = dict(zip(self._with_doubts(found), found.values(), strict=True))
        new_names = there.renames
        return {one if one.is_own else at_new_names(one, new_names): line for one, line in found.items()}

    def _ranked(self, snapshot: Snapshot, there: Circumstances) -> dict[Lesson, Line]:
        """Returns every lesson that is not withheld, as the hook would word it, best first."""
        ranked = ranked_lessons(snapshot.learnings.records, time.time())
        lessons = {there.adjusted(lesson): line for lesson, line in ranked.items()}
        lessons |= {lesson: line for lesson, line in self._users_own().items() if not why_unfit(line)}
        return {lesson: lessons[lesson] for lesson in best_first(lessons, time.time())}

    def count(self, line: Line) -> tuple[int, float | None]:
        """Returns how often the hook has delivered this learning, and when last."""
        return self._counts.get(line.id, (0, None))

    def stops(self, line: Line) -> StopCount:
        return self._stops.get(line.id) or StopCount()

    def was_recent(self, line: Line) -> bool:
        """Tells whether the hook has delivered this learning lately, or stopped a call for it."""
        return self._is_recent(line.id)

    def _is_recent(self, id_: str) -> bool:
        delivered_at = self._counts[id_][1] if id_ in self._counts else 0
        stopped_at = self._stops[id_].last_at if id_ in self._stops else 0
        return time.time() - max(delivered_at, stopped_at) < EXPIRING_DAYS * DAY

    def _as_stored(self, snapshot: Snapshot, proposal: Line) -> Line:
        """Returns the learning that this proposal would become. It may be invalid, while it is edited."""
        proposal = inheriting_triggers(proposal, snapshot.disputed_by(proposal))
        if "created_at" not in proposal.record:
            proposal = Line.of({"created_at": ""} | proposal.record)
        return Line.of(as_learning(proposal, UNKNOWN_SESSION, time.time(), self.readers.lifetime_days))

    def _hook_in(self, name: str) -> ConnectedAgent:
        agent = agent_named(name)
        reader = ConnectedAgent(name, agent.title, loads_rules=agent.loads_rules)
        reader.find_can_stop = lambda: any(can_stop(checkout, agent) for checkout in self._checkouts)
        return reader
