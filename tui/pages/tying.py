"""Tying many records at once: `f` on the marked ones, and `i` when learnings reach no agent."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.store import Project
from proposals_tui.store.agents.installed import name_of
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.tie_sheet import TieSheet
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.second_opinion import ask_about, what_it_takes, with_agent
from proposals_tui.tui.state.asking import AskingProcess
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request


class _Work(NamedTuple):
    """What is left to do before some records are tied."""

    unasked: list[Line]  # they have no opinion, or one that was given without cues
    additions: dict[Line, Triggers]
    with_guards: dict[Line, Triggers]  # those, and the suggested guards too

    @property
    def is_mostly_unasked(self) -> bool:
        """Tells whether to ask before showing. A few records that get no answer must not hold up the rest."""
        ready = self.additions.keys() - self.unasked
        return len(self.unasked) > len(ready)


def tie_marked(context: Context, lines: Sequence[Line], unmark: Callable[[], None]) -> Reply:
    """Shows the triggers that are suggested for these records, or offers to ask if there are none yet."""
    work = _work_on(context.opened.project, context.opened.snapshot, lines)
    if work.with_guards:
        return _sheet(context, lines, work, Command.FIX, unmark)
    if work.unasked:
        return _ask_where(context, work.unasked, Command.FIX)
    return Message("Their opinions suggest no file, cue or guard that they lack.")


def ask_or_tie(context: Context, lines: Sequence[Line], *, are_marked: bool) -> Reply:
    """Does what `i` does for the marked or the shown records.

    Marked records come first, then proposals without an opinion, and then the learnings that reach no agent.
    """
    if not _is_for_the_store(context, lines, are_marked):
        return ask_about(context, lines)
    untied, work = _work_on_the_store(context)
    if work.is_mostly_unasked:
        return _ask_where(context, work.unasked, Command.OPINION)
    return _sheet(context, untied, work, Command.OPINION, lambda: None)


def offer(context: Context, lines: Sequence[Line], *, are_marked: bool) -> str:
    """Returns what `i` does for the learnings that reach no agent, or nothing while it does otherwise."""
    if not _is_for_the_store(context, lines, are_marked):
        return ""
    _, work = _work_on_the_store(context)
    if not work.is_mostly_unasked:
        return "shows where each belongs"
    agent = name_of(context.agent) if context.agent else "your agent"
    return f"asks {agent} where each belongs"


def _is_for_the_store(context: Context, lines: Sequence[Line], are_marked: bool) -> bool:
    """Tells whether `i` is now about the learnings that reach no agent, and not about these records."""
    if context.asking or are_marked:
        return False
    snapshot, opinions = context.opened.snapshot, context.opened.project.opinions
    if any(snapshot.is_pending(line) and not opinions.on(snapshot, line) for line in lines):
        return False
    _, work = _work_on_the_store(context)
    return bool(work.unasked or work.additions)


def _work_on_the_store(context: Context) -> tuple[list[Line], _Work]:
    project = context.opened.project
    return _work_on_untied(project, context.opened.snapshot, project.advice.version)


@lru_cache(maxsize=1)  # the offer is drawn in every frame
def _work_on_untied(project: Project, snapshot: Snapshot, _version: int) -> tuple[list[Line], _Work]:
    """Returns the learnings to tie, and the work on them. There are none while all reach an agent.

    Those without triggers are all taken, since it is mere rank that gives some a place at the start.
    """
    unreached = set(project.advice.delivery.unreached(snapshot))
    if not unreached:
        return [], _Work([], {}, {})
    now = time.time()
    live = [line for line in snapshot.learnings.by_id.values() if not line.has_expired(now)]
    untied = [line for line in live if line in unreached or not line.triggers]
    return untied, _work_on(project, snapshot, untied)


def _work_on(project: Project, snapshot: Snapshot, lines: Sequence[Line]) -> _Work:
    opinions = project.opinions.on_each(snapshot, lines)
    unasked = [line for line in lines if line not in opinions or opinions[line].cues is None]
    additions = partial(project.tying().additions, snapshot, lines)
    return _Work(unasked, additions(), additions(guards=True))


def _ask_where(context: Context, lines: Sequence[Line], key_that_shows: Command) -> Reply:
    """Confirms what is sent to whom, and then asks."""
    if context.asking:
        return Message(f"{context.asking.doing}. Try again when that is done.", "warn")

    def start(agent: str | list[str]) -> Reply:
        message = context.ask(agent, lines)
        if isinstance(context.asking, AskingProcess):
            context.asking.next_step = f"{context.key(key_that_shows)} shows where they belong."
        return message

    def confirm(agent: str | list[str]) -> Reply:
        question = f"Ask {name_of(agent)} where to tie {counted(len(lines), 'lesson')}?"
        why = "It judges each, and suggests its files and cues. You see those before anything changes."
        return Confirm(context, question, [why, *what_it_takes(context, lines)], partial(start, agent))

    return with_agent(context, lines, confirm)


def _sheet(
    context: Context, lines: Sequence[Line], work: _Work, key: Command, unmark: Callable[[], None]
) -> TieSheet:
    project = context.opened.project

    def tie(additions: Mapping[Line, Triggers]) -> Request:
        add = partial(project.tying().add, additions=additions)
        return Request("Tie", "Tied {}.", add, list(additions), "lesson", then=lambda _result: unmark())

    opinions = project.opinions.on_each(context.opened.snapshot, lines)
    ask = partial(_ask_where, context, work.unasked, key)
    return TieSheet(context, work.with_guards, opinions, tie, unasked=len(work.unasked), ask=ask)
