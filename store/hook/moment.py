"""What an agent is told at a start, at a prompt or after a tool."""

from __future__ import annotations

import time
from functools import cached_property

from proposals_tui.model.delivery import choosing, headwords
from proposals_tui.model.delivery.choosing import Choice
from proposals_tui.store.agents.agent import PROMPT, START
from proposals_tui.store.hook import briefing
from proposals_tui.store.hook.deliveries import Session
from proposals_tui.store.hook.shelf import Shelf
from proposals_tui.store.host.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.agents.agent import Agent, Event

_SECONDS_OF_ONE_START = 5  # within which the same start again comes from a second copy of our hook


def _files_of(event: Event, place: Place) -> list[str]:
    """Returns the files that count as opened at this event."""
    if event.kind == START:
        return []
    from proposals_tui.store.hook.opened import files_of  # a start is spared the import

    return files_of(event, place)


def _text_for_cues(event: Event) -> str:
    if not event.command:
        return event.prompt
    from proposals_tui.model.delivery.shell.commands import text_for_cues

    return text_for_cues(event.command)


class Moment:
    """A start, a prompt or a tool's result. The slow work is done here, before the session is locked."""

    def __init__(self, agent: Agent, event: Event, place: Place, shelf: Shelf, began: float) -> None:
        self._agent = agent
        self._event = event
        self._root = place.root
        self._shelf = shelf
        self._began = began
        self._now = time.time()
        text = _text_for_cues(event)
        self._files = _files_of(event, place)
        self._circumstances = shelf.circumstances(with_renames=bool(self._files))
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
        others = len(set(self._shelf.live_ids(self._now)) - {lesson.id for lesson in choice.given})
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
