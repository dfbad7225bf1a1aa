"""Stopping a call that a guard is against, until the agent repeats it."""

from __future__ import annotations

import time

from proposals_tui.model.delivery.headwords import headword_of_guard
from proposals_tui.model.records.guards import Guard
from proposals_tui.store.hook import briefing
from proposals_tui.store.hook.calls import call_of
from proposals_tui.store.hook.deliveries import SessionKeeper
from proposals_tui.store.hook.shelves import Shelves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.agents.agent import Agent, Event
    from proposals_tui.store.hook.cache import Cache
    from proposals_tui.store.host.place import Place

_SECONDS_TO_MATCH = 1


def refusal(
    agent: Agent, event: Event, place: Place, suspects: dict[Cache, list[str]], began: float
) -> dict[str, Any]:
    """Returns what stops the call, or nothing if it may run. `suspects` has guards by their store's cache."""
    call = call_of(event.command, event.writes, event.cwd, place)
    set_off: set[str] = set()
    for guards in suspects.values():
        # A huge call is tried against as many guards as there is time for.
        deadline = time.process_time() + _SECONDS_TO_MATCH
        set_off.update(one for one in guards if time.process_time() < deadline and call.sets_off(Guard(one)))
    if not set_off:
        return {}
    shelves = Shelves(place, list(suspects), began)
    lessons = shelves.noting_doubts(_lessons_with(set_off, shelves))
    keeper = SessionKeeper([cache.folder for cache in suspects], agent.session_of(event))
    stopping = lessons and _stopping(agent, event, lessons, keeper, began)
    if not stopping:
        return {}
    return agent.refusal(event, briefing.reason_for_stop(stopping), briefing.notice_of_stop(stopping))


def _lessons_with(guards: set[str], shelves: Shelves) -> list[Lesson]:
    """Returns the live lessons that have any of these guards."""
    headwords = {headword_of_guard(guard) for guard in guards}
    filed = shelves.as_given(lambda shelf: shelf.filed_under(headwords), with_renames=False)
    return [lesson for lesson in filed if not guards.isdisjoint(lesson.guards)]


def _stopping(
    agent: Agent, event: Event, lessons: list[Lesson], keeper: SessionKeeper, began: float
) -> list[Lesson]:
    """Returns those of the lessons that stop the call this time, and notes that in the session."""
    changes = [(write.path, write.old, write.new) for write in event.writes]
    mark = briefing.checksum(repr([event.command, changes]))
    attempt = briefing.checksum(event.call_id) if event.call_id else ""

    def in_this_reply() -> list[str]:
        return [briefing.checksum(call_id) for call_id in agent.calls_made_with(event)]

    try:
        return keeper.answer_if_stored(
            lambda session: session.guards.judge(
                lessons, mark, attempt, began, for_user=agent.is_for_user, in_this_reply=in_this_reply
            )
        )
    except OSError:  # a stop that is not remembered would stop the repeat too
        return []
