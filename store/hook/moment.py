"""What an agent is told at a start, at a prompt or after a tool."""

from __future__ import annotations

import time
from functools import cached_property, partial

from proposals_tui.model.delivery import choosing, headwords
from proposals_tui.model.delivery.choosing import Choice
from proposals_tui.store.agents.agent import HANDOVER, PROMPT, START
from proposals_tui.store.hook import briefing
from proposals_tui.store.hook.deliveries import Session
from proposals_tui.store.hook.shelves import Shelves
from proposals_tui.store.host.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.agents.agent import Agent, Event

_SECONDS_OF_ONE_EVENT = 5  # within which the same event again comes from a second copy of our hook
_SECONDS_OF_A_COMMAND = 600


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

    def __init__(self, agent: Agent, event: Event, place: Place, shelves: Shelves, began: float) -> None:
        self._agent = agent
        self._event = event
        self._place = place
        self._shelves = shelves
        self._began = began
        self._now = time.time()
        text = _text_for_cues(event)
        self._files = _files_of(event, place)
        wanted = headwords.headwords_in(text, self._files, shelves.renamed_paths() if self._files else ())
        self._due = choosing.Due(self._filed_under(wanted), text, self._files, self._ignored_folders)
        if event.kind != HANDOVER:
            shelves.noting_doubts(self._due.lessons)
        self._on_project = self._on_own = ""  # what needs the person's attention
        if event.kind == START:
            for shelf in shelves.readable:
                shelf.all_doubts()  # that one answer is quicker than a look at each lesson's files
        if event.kind == START and event.name != "SubagentStart":
            self._find_what_needs_attention()

    def _find_what_needs_attention(self) -> None:
        from proposals_tui.store.hook.attention import on_the_connection, sentence

        choice = self._for_any_task
        if self._shelves.project:
            unreached = sum(not lesson.is_own for lesson in choice.waiting)
            on_lessons = sentence(self._shelves.project, unreached, self._now)
            on_connection = on_the_connection(self._agent.name, self._place, self._shelves, self._now)
            self._on_project = f"{on_lessons} {on_connection}".strip()
        if self._shelves.own:
            # One that finds no room beside this project's lessons still reaches agents elsewhere.
            alone = choosing.at_start(lesson for lesson in choice.given + choice.waiting if lesson.is_own)
            self._on_own = sentence(self._shelves.own, len(alone.waiting), self._now)

    def _ignored_folders(self, files: Sequence[str]) -> dict[str, str]:
        from proposals_tui.store.git.ignored_folders import ignored_folders  # only a glob that matches asks

        return ignored_folders(self._place.here, files)

    def _filed_under(self, wanted: set[str]) -> list[Lesson]:
        """Returns the lessons with any of these headwords that the agent can get, best first."""
        if not wanted:
            return []
        return self._shelves.as_given(lambda shelf: shelf.filed_under(wanted), with_renames=bool(self._files))

    @cached_property
    def _for_any_task(self) -> Choice:
        """Returns the untied lessons that fit the start, and those that don't."""
        choice = choosing.at_start(self._filed_under({headwords.START}))
        self._shelves.noting_doubts(choice.given)
        return choice

    def hand_over(self, session: Session) -> None:
        """Sets aside the lessons that a subagent's task calls for, until the subagent can be told them."""
        lessons = self._due.choice_among(self._due.lessons).given
        if self._agent.tells_of_subagents:
            session.note_task(lessons)
        else:
            session.last_reply = ""
            session.begin_subagent()
            session.owe_only(lessons)

    def reply(self, session: Session, for_its_task: str = "") -> tuple[str, str]:
        """Returns the text for the agent and the sentence for the person, and notes them in the session.

        `for_its_task` is what `Session.take_task` has for a subagent that starts.
        """
        if self._event.kind == START:
            return self._at_start(session, for_its_task)
        return self._later(session), self._news_of_a_proposal(session)

    def _news_of_a_proposal(self, session: Session) -> str:
        """Returns what the person is told after a command that has queued a proposal."""
        if "propose" not in self._event.command.split():
            return ""
        newest = max(self._shelves.readable, key=lambda shelf: shelf.last_proposed_at)
        if newest.last_proposed_at <= max(session.proposals_told_until, self._now - _SECONDS_OF_A_COMMAND):
            return ""
        session.proposals_told_until = newest.last_proposed_at
        return briefing.waits_for_review(is_own=newest.is_own)

    def _at_start(self, session: Session, for_its_task: str) -> tuple[str, str]:
        """Returns the briefing and the sentence for the person, unless this start has just had them."""
        source, project = self._event.source, self._shelves.project
        root = project.root if project else ""
        texts = [lesson.text for lesson in self._for_any_task.given]
        this_reply = briefing.checksum(" ".join([source, root, self._on_project, self._on_own, *texts]))
        is_recent = self._began < session.last_reply_at + _SECONDS_OF_ONE_EVENT
        if is_recent and this_reply == session.last_reply:
            return "", ""
        # Where a teammate has hooked the project, the user's hook gives one store and the team's gives both.
        is_second_hook = is_recent and session.last_start == f"{source} {not project}"
        session.last_start = "" if is_second_hook else f"{source} {bool(project)}"
        session.last_reply, session.last_reply_at = this_reply, time.time()
        session.proposals_told_until = max(shelf.last_proposed_at for shelf in self._shelves.readable)
        if self._agent.has_lost_text_at_start(self._event) and not is_second_hook:
            session.forget()
        message = self._on_project if is_second_hook else f"{self._on_project} {self._on_own}".strip()
        if not self._agent.takes_text_at_start(self._event):
            return "", message
        text = self._briefing(session)
        if for_its_task:
            session.owe(for_its_task)
            text = f"{text}\n\n{self._lessons_due(session, self._event.room - len(text) - 2)}".strip()
        return text, message

    def _is_briefed(self, session: Session) -> bool:
        return session.is_briefed or (session.is_briefed_on_own and not self._shelves.project)

    def _briefing(self, session: Session) -> str:
        """Returns the briefing or, for a session that has it, the lessons for any task that are new to it."""
        choice = Choice(session.lacking(self._for_any_task.given), [])
        # Copilot's second reply to a prompt takes the place of the first.
        follows_own = session.is_briefed_on_own and not self._event.reply_slot
        whole = partial(self._whole_briefing, follows_own=follows_own)
        write = briefing.later if self._is_briefed(session) else whole
        text = _cut_to_fit(choice, write, self._event.room)
        session.give(choice.given)
        if self._shelves.project:
            session.is_briefed = True
        else:
            session.is_briefed_on_own = True
        return text

    def _whole_briefing(self, choice: Choice, *, follows_own: bool) -> str:
        """Returns the briefing with these lessons. While too many proposals wait, it invites no more."""
        from proposals_tui.store.hook.attention import TOO_MANY_PENDING

        shelf = self._shelves.project or self._shelves.readable[0]
        wave = None
        if shelf.pending_from_agents < TOO_MANY_PENDING:
            wave = briefing.wave_of(self._agent.name, self._event.session)
        others = self._shelves.count_live(self._now) - len(set(map(briefing.mark_of, choice.given)))
        return briefing.at_start(
            shelf.root,
            choice.given,
            others,
            self._agent.name,
            wave,
            is_own=shelf.is_own,
            follows_own=follows_own,
        )

    def _later(self, session: Session) -> str:
        """Returns the text for a prompt or a tool's result, with the briefing if that is due here."""
        event = self._event
        root = self._shelves.project.root if self._shelves.project else ""
        this_reply = briefing.checksum(
            " ".join([root, *self._files, *map(briefing.mark_of, self._due.lessons)])
        )
        if this_reply == session.last_reply and self._is_answered_already(session):
            return ""
        parts, was_briefed = [], session.is_briefed
        if event.kind == PROMPT:
            session.end_subagent(all_of_them=True)  # one that was cancelled tells of no end
            session.forget_tasks()
            replaces = bool(event.reply_slot) and session.take_back(event.reply_slot)
            if replaces or (self._agent.is_briefed_at_prompt and not self._is_briefed(session)):
                parts.append(self._briefing(session))
        parts.append(self._lessons_due(session, event.room - len("\n\n".join([*parts, ""]))))
        text = "\n\n".join(filter(None, parts))
        session.last_reply = ""
        if text:
            session.last_reply, session.last_reply_at = this_reply, time.time()
            session.last_reply_was_users = self._agent.is_for_user
        if event.reply_slot and self._agent.is_for_user:
            session.note_slot(event.reply_slot, has_briefing=session.is_briefed and not was_briefed)
        return text

    def _is_answered_already(self, session: Session) -> bool:
        """Says whether the session's last reply, which would be ours too, was to this very event."""
        if session.last_reply_was_users != self._agent.is_for_user:  # these two may run in turn
            return self._began < session.last_reply_at + _SECONDS_OF_ONE_EVENT
        # Two copies of one hook run at the same time. The next event begins later.
        return self._began < session.last_reply_at

    def _lessons_due(self, session: Session, room: int) -> str:
        """Returns the lessons for this event, after any that an earlier event had no room for."""
        owed = self._owed_to(session)
        owed_marks = set(map(briefing.mark_of, owed))
        due = [one for one in session.lacking(self._due.lessons) if briefing.mark_of(one) not in owed_marks]
        choice = Choice([], due)
        # Opening the same file again must not bring more than one opening does.
        if owed_marks.isdisjoint(map(briefing.mark_of, self._due.lessons)):
            choice = self._due.choice_among(due)
        chosen = owed + choice.given
        choice.given = list(chosen)
        text = _cut_to_fit(choice, briefing.later, room)
        session.give(choice.given)
        session.owe_only(chosen[len(choice.given) :])
        return text

    def _owed_to(self, session: Session) -> list[Lesson]:
        """Returns the lessons that were due at an earlier event, whose reply had no room for them."""
        if not session.is_owed_any:
            return []
        lessons = self._shelves.as_given(lambda shelf: shelf.lessons, with_renames=False)
        return self._shelves.noting_doubts(session.lacking(session.owed(lessons)))


def _cut_to_fit(choice: Choice, write: Callable[[Choice], str], room: int) -> str:
    """Returns the text of a choice, after making its last lessons wait until the text fits the room."""
    text = write(choice)
    while len(text) > room and choice.given:
        choice.waiting.insert(0, choice.given.pop())
        text = write(choice)
    return text
