"""Answering one event of a connected agent. It never takes the host's lock."""

from __future__ import annotations

import os
import time

from proposals_tui.store.agents.agent import CALL, COMPACTION, HANDOVER, START
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.git.checkouts import top_of_checkout
from proposals_tui.store.hook.cache import SECONDS_TO_WORK, Cache
from proposals_tui.store.host.place import Place, place_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from proposals_tui.store.agents.agent import Agent, Event
    from proposals_tui.store.hook.deliveries import Session


def answer(
    agent_name: str,
    payload: dict[str, Any],
    began: float | None = None,
    *,
    waited: float = 0,
    for_user: bool = False,
) -> dict[str, Any]:
    """Returns what the hook prints, which is empty if there is nothing to say.

    `began` is when this run of the hook began, if that was earlier than now. The agent started it `waited`
    seconds before that.
    `for_user` says that the hook is the one in the user's own settings, which runs in any folder.
    """
    agent = agent_named(agent_name).for_user() if for_user else agent_named(agent_name)
    event = agent.read_event(payload)
    if event is None or os.environ.get("PROPOSALS_TUI_ASKING"):
        return {}
    place = _project_of(event, needs_consent=for_user)
    # The user's comes first, and so keeps the session: that is the one store which every hook of theirs has.
    own = StoreFolder.mine()
    caches = [Cache(own)] if for_user or own.exists() else []
    if place:
        caches.append(Cache(StoreFolder.of(place.root)))
    if not caches:
        return {}
    if place is None:
        top = top_of_checkout(os.path.realpath(event.cwd))
        place = Place(top, top)
    began = began or time.time()
    if event.kind == CALL:
        return _before_a_call(agent, event, place, caches, began, waited)
    return _with_lessons(agent, event, place, caches, began)


def _before_a_call(
    agent: Agent, event: Event, place: Place, caches: list[Cache], began: float, waited: float
) -> dict[str, Any]:
    """Returns what stops the call, if a guard in any of these stores does."""
    from proposals_tui.store.hook.guard_index import GuardIndex

    suspects = {cache: GuardIndex(place, cache, began + SECONDS_TO_WORK).suspects(event) for cache in caches}
    if not any(suspects.values()):
        return {}
    from proposals_tui.store.hook.stopping import refusal

    # Parallel calls are told from a repeat by when the agent started their hooks.
    return refusal(agent, event, place, suspects, began - waited)


def _with_lessons(
    agent: Agent, event: Event, place: Place, caches: list[Cache], began: float
) -> dict[str, Any]:
    """Answers any other event. Its imports are late, since most calls need none of them."""
    from proposals_tui.store.hook.deliveries import SessionKeeper

    folders = [cache.folder for cache in caches]
    keeper = SessionKeeper(folders, agent.session_of(event))
    if event.kind == COMPACTION or event.source == "ends":
        keeper.answer(lambda session: _note_lost_context(event, session))
        return {}
    from proposals_tui.store.hook.moment import Moment
    from proposals_tui.store.hook.shelves import Shelves

    shelves = Shelves(place, caches, began)
    if not shelves.readable:
        return {}
    moment = Moment(agent, event, place, shelves, began)
    main_keeper = SessionKeeper(folders, agent.main_session_of(event))
    if event.kind == HANDOVER:
        main_keeper.answer(moment.hand_over)
        return {}
    for_its_task = ""
    if event.kind == START and event.subagent:
        for_its_task = main_keeper.answer(lambda session: session.take_task())
    context, message = keeper.answer(lambda session: moment.reply(session, for_its_task))
    return agent.reply(event, context, message)


def _project_of(event: Event, *, needs_consent: bool) -> Place | None:
    """Returns the project around the agent's shell or, if that has left it, the one where it began."""
    for folder in filter(None, [event.cwd, os.environ.get("CLAUDE_PROJECT_DIR")]):
        place = place_of(folder)
        if place and (not needs_consent or _has_consent(place)):
            return place
    return None


def _has_consent(place: Place) -> bool:
    from proposals_tui.store.agents.consent import was_connected_by_user  # only the user's hook asks

    return was_connected_by_user(place.root, place.here)


def _note_lost_context(event: Event, session: Session) -> None:
    """Records a compaction, or that a subagent has ended."""
    session.last_reply = ""
    if event.kind == COMPACTION:
        session.forget()
    else:
        session.end_subagent()
