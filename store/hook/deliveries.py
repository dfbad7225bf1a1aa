"""What each recent session has been given, and how often each learning was delivered or stopped a call."""

from __future__ import annotations

import time

from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.hook.briefing import checksum, mark_of
from proposals_tui.store.hook.stops import SessionGuards, StopCount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeVar

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.disk.store_folder import StoreFolder

    T = TypeVar("T")

_MOST_SESSIONS = 200
_MOST_LEARNINGS = 5000
_LATEST_TIME = 2**35


def _mark_of(lesson: Lesson) -> str:
    """Returns what stands for a lesson in a session. It changes with the text, so an edit is sent again."""
    return mark_of(lesson, lesson.text)


class Session:
    """What one session or subagent has in its context. It holds nothing of a prompt or a command."""

    def __init__(self, stored: object) -> None:
        self.is_briefed = False  # on a project
        self.is_briefed_on_own = False  # on the user's own lessons alone
        self.last_start = ""  # its source, and whether the hook that answered it gave a project's lessons
        self.proposals_told_until = 0.0  # the person has heard of those that were made before
        self.last_reply = ""  # a checksum, by which a second run of the hook knows the same event
        self.last_reply_at = 0.0
        self.last_reply_was_users = False  # whether it came from the hook in the user's own settings
        self.delivered: list[Lesson] = []  # at this event
        self._taken_back: list[str] = []  # at this event
        self._in_slot = ""  # a `reply_slot`, and then the marks that the user's hook gave in it
        self._is_briefed_in_slot = False
        self._given = ""  # marks, with spaces between them
        self._owed = ""  # those that were due when the agent had no room for them
        self._tasks = 0  # how many it has given to subagents that have not started yet
        self._for_tasks = ""  # the marks of their lessons
        self._subagents = 0  # how many are running whose events look like this session's
        self._given_to_parent = ""
        self._stops: dict[str, Any] = {}
        self._stops_of_parent: dict[str, Any] = {}
        if isinstance(stored, dict):
            for name, default in self._state().items():
                value = stored.get(name.lstrip("_"))
                if type(value) is type(default):
                    setattr(self, name, value)
        self.guards = SessionGuards(self._stops)

    def _state(self) -> dict[str, object]:
        """Returns the attributes that are kept from one event to the next."""
        passing = ("delivered", "guards", "_taken_back")
        return {name: value for name, value in vars(self).items() if name not in passing}

    def to_json(self) -> dict[str, object]:
        """Returns the session as it is stored, without the values that are empty."""
        return {name.lstrip("_"): value for name, value in self._state().items() if value}

    def lacking(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        """Returns those of the lessons that it has not been given in their present text."""
        given = set(self._given.split())
        return [lesson for lesson in lessons if _mark_of(lesson) not in given]

    @property
    def is_owed_any(self) -> bool:
        """Says whether an earlier reply had no room for a lesson that was due."""
        return bool(self._owed)

    def owed(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        """Returns those of the lessons that did not arrive for lack of room."""
        owed = set(self._owed.split())
        return [lesson for lesson in lessons if _mark_of(lesson) in owed]

    def give(self, lessons: list[Lesson]) -> None:
        """Records that these lessons arrive now."""
        self.delivered += [lesson for lesson in lessons if _mark_of(lesson) not in self._taken_back]
        self._given = " ".join([*self._given.split(), *map(_mark_of, lessons)])

    def note_slot(self, slot: str, *, has_briefing: bool) -> None:
        """Records that a later reply in this slot would replace what arrives now."""
        self._is_briefed_in_slot = has_briefing
        self._in_slot = " ".join([checksum(slot), *map(_mark_of, self.delivered)])

    def take_back(self, slot: str) -> bool:
        """Forgets the reply that this one replaces, and says whether it had any lessons."""
        noted, _, marks = self._in_slot.partition(" ")
        if noted == checksum(slot):
            self._taken_back = marks.split()
            self._given = " ".join(mark for mark in self._given.split() if mark not in self._taken_back)
            self._in_slot = ""
            if self._is_briefed_in_slot:
                self.is_briefed = False
        return bool(self._taken_back)

    def owe_only(self, lessons: Iterable[Lesson]) -> None:
        self._owed = " ".join(map(_mark_of, lessons))

    def owe(self, marks: str) -> None:
        self._owed = f"{self._owed} {marks}".strip()

    def note_task(self, lessons: Iterable[Lesson]) -> None:
        """Records that a subagent is about to start, with a task that calls for these lessons."""
        self._tasks += 1
        self._for_tasks = " ".join({*self._for_tasks.split(), *map(_mark_of, lessons)})

    def take_task(self) -> str:
        """Returns the marks of the lessons for a subagent that starts.

        No agent says which task is whose, so subagents that start together get the lessons of all.
        """
        marks = self._for_tasks
        self._tasks -= 1
        if self._tasks <= 0:
            self.forget_tasks()
        return marks

    def forget_tasks(self) -> None:
        self._tasks, self._for_tasks = 0, ""

    def forget(self) -> None:
        """Records that the session has lost all that it was told."""
        self.is_briefed = self.is_briefed_on_own = False
        self._given = self._owed = self._given_to_parent = ""
        self._stops, self._stops_of_parent = {}, {}
        self._subagents = 0

    def begin_subagent(self) -> None:
        """Sets aside what the session was given, since the events that follow are a subagent's."""
        if not self._subagents:
            self._given_to_parent = self._given
            self._stops_of_parent = self._stops
        self._subagents += 1
        self._given, self._stops = "", {}

    def end_subagent(self, *, all_of_them: bool = False) -> None:
        """Forgets what the subagent was given. After the last one, the session's own lessons count again."""
        if not self._subagents:
            return
        self._subagents -= 1
        self._given = ""
        if all_of_them or not self._subagents:
            self._given = self._given_to_parent
            self._given_to_parent = self._owed = ""
            self._stops, self._stops_of_parent = self._stops_of_parent, {}
            self._subagents = 0


class Deliveries:
    """The private file that holds the sessions and the counts."""

    def __init__(self, folder: StoreFolder) -> None:
        self.file = PrivateFile(folder, "deliveries.json")
        self._is_own = not folder.is_in_project

    def counts(self) -> dict[str, tuple[int, float]]:
        """Returns for each learning's id how often it was delivered, and when last."""
        table = _table(self.file.read(), "learnings")
        return {id_: (entry[0], entry[1]) for id_, entry in table.items() if _is_a_count(entry)}

    def stop_counts(self) -> dict[str, StopCount]:
        """Returns the counts of each learning that has stopped a call, by its id."""
        return {id_: StopCount(entry) for id_, entry in _table(self.file.read(), "stops").items()}

    def session(self, name: str) -> Session:
        return Session(_table(self.file.read(), "sessions").get(checksum(name)))

    def with_session(self, name: str, work: Callable[[Session], T]) -> tuple[T, Session]:
        """Returns what `work` makes of the named session, and stores its changes. Hooks take turns."""
        results = []

        def change(content: dict[str, Any]) -> dict[str, Any] | None:
            sessions = _table(content, "sessions")
            session = Session(sessions.pop(checksum(name), None))
            before = repr(session.to_json())  # as text, since `work` changes its tables in place
            results.append((work(session), session))
            if repr(session.to_json()) == before and not session.delivered:
                return None
            sessions[checksum(name)] = session.to_json()
            return {"sessions": _last(sessions, _MOST_SESSIONS)} | self._counted(content, session)

        self.file.update(change)
        return results[-1]

    def count(self, session: Session) -> None:
        """Counts what this store's lessons have just done in a session that another store keeps."""
        if self._ours(session.delivered + session.guards.stopped + session.guards.overridden):
            self.file.update(lambda content: content | self._counted(content, session))

    def _counted(self, content: dict[str, Any], session: Session) -> dict[str, Any]:
        """Returns the two tables of counts, with what has happened at this event."""
        counts, stops = _table(content, "learnings"), _table(content, "stops")
        for lesson in self._ours(session.delivered):
            _count(counts, lesson.id)
        for lesson in self._ours(session.guards.stopped + session.guards.overridden):
            count = StopCount(stops.pop(lesson.id, None))
            count.add(lesson, is_override=lesson in session.guards.overridden)
            stops[lesson.id] = count.to_json()
        return {"learnings": _last(counts, _MOST_LEARNINGS), "stops": _last(stops, _MOST_LEARNINGS)}

    def _ours(self, lessons: list[Lesson]) -> list[Lesson]:
        return [lesson for lesson in lessons if lesson.is_own == self._is_own]


class SessionKeeper:
    """Keeps one session in the first of the stores that can be written. Each store counts its own lessons."""

    def __init__(self, folders: Sequence[StoreFolder], name: str) -> None:
        self._stores = [Deliveries(folder) for folder in folders]
        self._name = name

    def answer(self, work: Callable[[Session], T]) -> T:
        """Does as `answer_if_stored`, but answers even if nothing can be stored."""
        try:
            return self.answer_if_stored(work)
        except OSError:  # a lesson given twice is better than one never given
            return work(self._stores[0].session(self._name))

    def answer_if_stored(self, work: Callable[[Session], T]) -> T:
        """Returns what `work` makes of the session, and stores its changes. Raises OSError."""
        first, *others = self._stores
        try:
            result, session = first.with_session(self._name, work)
        except OSError:
            if not others:
                raise
            return others[0].with_session(self._name, work)[0]
        for other in others:
            try:  # noqa: SIM105, since contextlib is slow to import
                other.count(session)
            except OSError:
                pass  # a count is not worth the lesson
        return result


def _table(content: dict[str, Any], name: str) -> dict[str, Any]:
    """Returns the named part of the file, which is empty if that is damaged."""
    table = content.get(name)
    if isinstance(table, dict):
        return table
    return {}


def _is_a_count(entry: Any) -> bool:
    """Says whether a stored entry is a number of deliveries and a time."""
    return isinstance(entry, list) and [*map(type, entry)] == [int, int] and 0 <= entry[1] < _LATEST_TIME


def _count(counts: dict[str, Any], id_: str) -> None:
    """Counts one more delivery, and moves the learning to the end, where it is dropped last."""
    entry = counts.pop(id_, None)
    earlier = entry[0] if _is_a_count(entry) else 0
    counts[id_] = [earlier + 1, int(time.time())]


def _last(table: dict[str, Any], most: int) -> dict[str, Any]:
    """Returns the table without its oldest entries, if it has more than `most`."""
    if len(table) <= most:
        return table
    return dict([*table.items()][-most:])
