"""What guards have stopped: in one session, and for each learning in all. No command or text is kept."""

from __future__ import annotations

import time

from proposals_tui.store.hook.briefing import checksum, mark_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from proposals_tui.model.delivery.lesson import Lesson

_MOST_CALLS = 100  # that one session remembers
_FEWEST_STOPS_TO_JUDGE = 5
_NEARLY_ALWAYS = 0.8
_SECONDS_OF_ONE_ATTEMPT = 5  # after these, the same id is a repeat by an agent that uses its ids again


class SessionGuards:
    """The calls that were stopped in one session, and the lessons whose guards rest there."""

    def __init__(self, stored: dict[str, Any]) -> None:
        """Works on `stored` itself, which the session keeps."""
        self._stored = stored
        # At this event:
        self.stopped: list[Lesson] = []
        self.overridden: list[Lesson] = []

    def judge(
        self,
        lessons: list[Lesson],
        call: str,
        attempt: str,
        began: float,
        *,
        for_user: bool,
        in_this_reply: Callable[[], list[str]],
    ) -> list[Lesson]:
        """Returns those that stop the call, of the lessons whose guards match it.

        `call` is the same for a repeat. `attempt` is the agent's id for this one, if it gives any.
        `for_user` tells the hook in the user's settings from the project's.
        `in_this_reply` finds the attempts that the model made together with this one.
        """
        resting = self._stored.get("resting", [])
        calls = self._stored.get("calls", {})
        awake = [lesson for lesson in lessons if mark_of(lesson) not in resting]
        if not awake:
            return []

        def stop() -> list[Lesson]:
            entry = [attempt, time.time(), for_user, [*map(mark_of, awake)], call in calls]
            self._stored["calls"] = dict([*calls.items(), (call, entry)][-_MOST_CALLS:])
            self.stopped = awake
            return awake

        if call not in calls:
            return stop()
        stopped_attempt, stopped_at, was_for_user, marks, was_stopped_twice = calls[call]
        if _is_same_attempt(stopped_attempt, stopped_at, attempt, began):
            if for_user == was_for_user:
                return awake
            # The other hook stops this call too, and Gemini would pass on both reasons.
            self.stopped = [lesson for lesson in awake if mark_of(lesson) not in marks]
            marks += map(mark_of, self.stopped)
            return self.stopped
        # Only once, so that a provider which gives every reply the same id traps nobody.
        if not was_stopped_twice and attempt != stopped_attempt and stopped_attempt in in_this_reply():
            return stop()
        self._stored["resting"] = resting + [mark_of(lesson) for lesson in awake]
        self.overridden = awake
        return []


def _is_same_attempt(stopped_attempt: str, stopped_at: float, attempt: str, began: float) -> bool:
    """Says whether the agent can't have read the stop yet: this is a parallel call, or a second hook."""
    if began <= stopped_at <= time.time():  # a clock that was set back must trap nobody
        return True
    return bool(attempt) and attempt == stopped_attempt and 0 < began - stopped_at < _SECONDS_OF_ONE_ATTEMPT


class StopCount:
    """How often one learning's guards have stopped a call, and how often the agent went ahead anyway."""

    def __init__(self, stored: object = None) -> None:
        entry: list[Any] = [0, 0, 0, "", 0, 0]
        if isinstance(stored, list) and [*map(type, stored)] == [*map(type, entry)]:
            entry = stored
        self.stops: int = entry[0]
        self.overridden: int = entry[1]
        self.last_at: int = entry[2]
        self._guards: str = entry[3]  # a checksum of the latest guards
        self._before_them: list[int] = entry[4:]  # the two counts when those came

    def add(self, lesson: Lesson, *, is_override: bool) -> None:
        if self._guards != _checksum_of(lesson.guards):
            self._guards = _checksum_of(lesson.guards)
            self._before_them = [self.stops, self.overridden]
        if is_override:
            self.overridden += 1
        else:
            self.stops += 1
        self.last_at = int(time.time())

    def is_nearly_always_overridden(self, guards: Sequence[str]) -> bool:
        """Says whether that is so since the learning has had just these guards."""
        return self._guards == _checksum_of(guards) and self.was_nearly_always_overridden

    @property
    def was_nearly_always_overridden(self) -> bool:
        """Says whether that is so of the guards that made the latest stop."""
        stops, overridden = self.stops - self._before_them[0], self.overridden - self._before_them[1]
        return stops >= _FEWEST_STOPS_TO_JUDGE and overridden >= _NEARLY_ALWAYS * stops

    def in_words(self) -> str:
        """Returns words such as "3, of which 1 overridden"."""
        if not self.stops:
            return "none yet"
        return f"{self.stops:,}, of which {self.overridden or 'none'} overridden"

    def to_json(self) -> list[object]:
        return [self.stops, self.overridden, self.last_at, self._guards, *self._before_them]


def _checksum_of(guards: Sequence[str]) -> str:
    return checksum("\n".join(guards))
