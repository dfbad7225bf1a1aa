"""Answering one event of a connected agent. It never takes the host's lock."""

from __future__ import annotations

import os
import time
from functools import cached_property

from proposals_tui.model.delivery import choosing, headwords
from proposals_tui.model.delivery.choosing import Choice
from proposals_tui.store.agents.agent import COMPACTION, HANDOVER, PROMPT, START
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.git.place import Place, place_of
from proposals_tui.store.hook import briefing
from proposals_tui.store.hook.cache import SECONDS_TO_WORK, Cache
from proposals_tui.store.hook.deliveries import Deliveries, Session
from proposals_tui.store.hook.shelf import Shelf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.agents.agent import Agent, Event

_SECONDS_OF_ONE_START = 5  # within which the same start again comes from a second copy of our hook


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
    folder = StoreFolder.of(place.root)
    deliveries = Deliveries(folder)
    session = f"{agent.name} {event.session} {event.subagent}"
    if event.kind in (COMPACTION, HANDOVER):
        deliveries.with_session(session, lambda state: _note_lost_context(event, state))
        return {}
    began = began or time.time()
    shelf = Shelf(place, Cache(folder), time.time(), deadline=began + SECONDS_TO_WORK)
    if not shelf.is_readable:
        return {}
    moment = _Moment(agent, event, place, shelf, began)
    context, message = deliveries.with_session(session, moment.reply)
    return agent.reply(event, context, message)


def _place_of(event: Event) -> Place | None:
    """Returns the project around the agent's shell or, if that has left it, the one where it began."""
    place = place_of(event.cwd)
    began_in = os.environ.get("CLAUDE_PROJECT_DIR")
    if place is None and began_in:
        return place_of(began_in)
    return place


def _files_of(event: Event, place: Place) -> list[str]:
    """Returns the files that count as opened at this event."""
    if event.kind == START:
        return []
    from proposals_tui.store.hook.opened import files_of  # a start is spared the import

    return files_of(event, place)


def _note_lost_context(event: Event, session: Session) -> None:
    """Records a compaction, or that a subagent has begun or ended."""
    session.last_reply = ""
    if event.kind == COMPACTION:
        session.forget()
    elif event.source == "begins":
        session.begin_subagent()
    else:
        session.end_subagent()


class _Moment:
    """A start, a prompt or a tool's result. The slow work is done here, before the session is locked."""

    def __init__(self, agent: Agent, event: Event, place: Place, shelf: Shelf, began: float) -> None:
        self._agent = agent
        self._event = event
        self._root = place.root
        self._shelf = shelf
        self._began = began
        self._now = time.time()
        text = event.prompt or event.command
        self._files = _files_of(event, place)
        self._circumstances = shelf.circumstances(agent, with_renames=bool(self._files))
        wanted = headwords.headwords_in(text, self._files, self._circumstances.renames)
        self._due = choosing.Due(self._filed_under(wanted), text, self._files)
        self._message = ""
        if event.kind == START and event.name != "SubagentStart":
            from proposals_tui.store.hook.attention import sentence

            self._message = sentence(shelf, len(self._for_any_task.waiting), self._now)

    def _filed_under(self, wanted: set[str]) -> list[Lesson]:
        """Returns the lessons with any of these headwords that the agent can get, best first."""
        if not wanted:
            return []
        return self._circumstances.applied_to(self._shelf.filed_under(wanted), self._now)

    @cached_property
    def _for_any_task(self) -> Choice:
        """Returns the untied lessons that fit the start, and those that don't."""
        return choosing.at_start(self._filed_under({headwords.START}))

    def reply(self, session: Session) -> tuple[str, str]:
        """Returns the text for the agent and the sentence for the person, and notes them in the session."""
        if self._event.kind == START:
            return self._at_start(session)
        return self._later(session), ""

    def _at_start(self, session: Session) -> tuple[str, str]:
        """Returns the briefing and the sentence for the person, unless this start has just had them."""
        source = self._event.source
        texts = [lesson.text for lesson in self._for_any_task.given]
        this_reply = briefing.checksum(" ".join([source, self._message, *texts]))
        if this_reply == session.last_reply and self._began < session.last_reply_at + _SECONDS_OF_ONE_START:
            return "", ""
        session.last_reply, session.last_reply_at = this_reply, time.time()
        if self._agent.has_lost_text_at_start(self._event):
            session.forget()
        if not self._agent.takes_text_at_start(self._event):
            return "", self._message
        return self._briefing(session), self._message

    def _briefing(self, session: Session) -> str:
        """Returns the briefing or, for a session that has it, the lessons for any task that are new to it."""
        lessons = session.lacking(self._for_any_task.given)
        if session.is_briefed:
            write = briefing.later
        else:
            write = self._whole_briefing
        choice = Choice(lessons, [])
        text = _cut_to_fit(choice, write, self._event.room)
        session.give(choice.given)
        session.is_briefed = True
        return text

    def _whole_briefing(self, choice: Choice) -> str:
        """Returns the briefing with these lessons. While too many proposals wait, it invites no more."""
        from proposals_tui.store.hook.attention import TOO_MANY_PENDING

        wave = None
        if self._shelf.pending_from_agents < TOO_MANY_PENDING:
            wave = briefing.wave_of(self._agent.name, self._event.session)
        available = set(self._shelf.live_ids(self._now)) - self._circumstances.loaded
        others = len(available - {lesson.id for lesson in choice.given})
        return briefing.at_start(self._root, choice.given, others, self._agent.name, wave)

    def _later(self, session: Session) -> str:
        """Returns the text for a prompt or a tool's result, with the briefing if that is due here."""
        event = self._event
        # Two copies of our hook run at the same time, and so find the same. The next event begins later.
        this_reply = briefing.checksum(" ".join([*self._files, *(lesson.id for lesson in self._due.lessons)]))
        if this_reply == session.last_reply and self._began < session.last_reply_at:
            return ""
        parts = []
        if event.kind == PROMPT:
            session.end_subagent(all_of_them=True)  # one that was cancelled tells of no end
            if self._agent.is_briefed_at_prompt and not session.is_briefed:
                parts.append(self._briefing(session))
        parts.append(self._lessons_due(session, event.room - len("\n\n".join([*parts, ""]))))
        text = "\n\n".join(filter(None, parts))
        session.last_reply = ""
        if text:
            session.last_reply, session.last_reply_at = this_reply, time.time()
        return text

    def _lessons_due(self, session: Session, room: int) -> str:
        """Returns the lessons for this event, after any that an earlier event had no room for."""
        owed = self._owed_to(session)
        owed_ids = {lesson.id for lesson in owed}
        due = [lesson for lesson in session.lacking(self._due.lessons) if lesson.id not in owed_ids]
        choice = Choice([], due)
        # Opening the same file again must not bring more than one opening does.
        if owed_ids.isdisjoint(lesson.id for lesson in self._due.lessons):
            choice = self._due.choice_among(due)
        chosen = owed + choice.given
        choice.given = list(chosen)
        text = _cut_to_fit(choice, briefing.later, room)
        session.give(choice.given, owing=chosen[len(choice.given) :])
        return text

    def _owed_to(self, session: Session) -> list[Lesson]:
        """Returns the lessons that were due at an earlier event, whose reply had no room for them."""
        if not session.is_owed_any:
            return []
        owed = session.lacking(session.owed(self._shelf.lessons))
        return self._circumstances.applied_to(owed, self._now)


def _cut_to_fit(choice: Choice, write: Callable[[Choice], str], room: int) -> str:
    """Returns the text of a choice, after making its last lessons wait until the text fits the room."""
    text = write(choice)
    while len(text) > room and choice.given:
        choice.waiting.insert(0, choice.given.pop())
        text = write(choice)
    return text
