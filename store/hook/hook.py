"""Answering one event of a connected agent. It never takes the host's lock."""

from __future__ import annotations

import os
import time

from proposals_tui.store.agents.agent import CALL, COMPACTION, HANDOVER
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.hook.cache import SECONDS_TO_WORK, Cache
from proposals_tui.store.host.place import Place, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from proposals_tui.store.agents.agent import Agent, Event
    from proposals_tui.store.hook.deliveries import Session


def answer(agent_name: str, payload: dict[str, Any], began: float | None = None) -> dict[str, Any]:
    """Returns what the hook prints, which is empty if there is nothing to say.

    `began` is when this run of the hook began, if that was earlier than now.
    """
    agent = agent_named(agent_name)
    event = agent.read_event(payload)
    if event is None or os.environ.get("PROPOSALS_TUI_ASKING"):
        return {}
    place = _place_of(event)
    if place is None:
        return {}
    cache = Cache(StoreFolder.of(place.root))
    began = began or time.time()
    if event.kind == CALL:
        return _before_a_call(agent, event, place, [cache], began)
    return _with_lessons(agent, event, place, cache, began)


def _before_a_call(
    agent: Agent, event: Event, place: Place, caches: list[Cache], began: float
) -> dict[str, Any]:
    """Returns what stops the call, if a guard in any of these stores does."""
    from proposals_tui.store.hook.guard_index import GuardIndex

    suspects = {cache: GuardIndex(place, cache, began + SECONDS_TO_WORK).suspects(event) for cache in caches}
    if not any(suspects.values()):
        return {}
    from proposals_tui.store.hook.stopping import refusal

    return refusal(agent, event, place, suspects, began)


def _with_lessons(agent: Agent, event: Event, place: Place, cache: Cache, began: float) -> dict[str, Any]:
    """Answers any other event. Its imports are late, since most calls need none of them."""
    from proposals_tui.store.hook.deliveries import Deliveries

    deliveries = Deliveries(cache.folder)
    session = f"{agent.name} {event.session} {event.subagent}"
    if event.kind in (COMPACTION, HANDOVER):
        deliveries.with_session(session, lambda state: _note_lost_context(event, state))
        return {}
    from proposals_tui.store.hook.moment import Moment
    from proposals_tui.store.hook.shelf import Shelf

    shelf = Shelf(place, cache, time.time(), deadline=began + SECONDS_TO_WORK)
    if not shelf.is_readable:
        return {}
    moment = Moment(agent, event, place, shelf, began)
    context, message = deliveries.with_session(session, moment.reply)
    return agent.reply(event, context, message)


def _place_of(event: Event) -> Place | None:
    """Returns the project around the agent's shell or, if that has left it, the one where it began."""
    place = place_of(event.cwd)
    began_in = os.environ.get("CLAUDE_PROJECT_DIR")
    if place is None and began_in:
        return place_of(began_in)
    return place


def _note_lost_context(event: Event, session: Session) -> None:
    """Records a compaction, or that a subagent has begun or ended."""
    session.last_reply = ""
    if event.kind == COMPACTION:
        session.forget()
    elif event.source == "begins":
        session.begin_subagent()
    else:
        session.end_subagent()
