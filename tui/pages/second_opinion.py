"""Asking for opinions from the screen: offer the agents, confirm a large request, and start or stop."""

from collections.abc import Callable, Sequence
from functools import partial

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.agents.installed import AGENTS, LARGE_BATCH, WHAT_IS_SENT, installed_agents, name_of
from proposals_tui.store.opinions.calls import calls_for
from proposals_tui.store.user.settings import settings_path
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets.drawing import Prose

Start = Callable[[str | list[str]], Reply]  # given the agent


def ask_about(context: Context, lines: Sequence[Line]) -> Reply:
    """Asks about those of the records that have no opinion, or stops the agent if it is at work."""
    if context.asking:
        context.asking.stop()
        return None
    if not lines:
        return Message("There is nothing here to ask about.")
    opened = context.opened
    due = [line for line in lines if not opened.project.opinions.on(opened.snapshot, line)]
    if not due:
        return Message("All that are shown have an opinion.")
    return with_agent(context, due, partial(_start, context, due))


def _start(context: Context, lines: Sequence[Line], agent: str | list[str]) -> Reply:
    if len(lines) <= LARGE_BATCH:
        return context.ask(agent, lines)
    question = f"Ask {name_of(agent)} about {len(lines):,} lessons?"
    return Confirm(context, question, what_it_takes(context, lines), partial(context.ask, agent, lines))


def what_it_takes(context: Context, lines: Sequence[Line]) -> list[str]:
    """Returns the sentences on how many calls these records take, and what is sent."""
    calls = calls_for(context.opened.snapshot, lines)
    return [f"That takes {counted(len(calls), 'call')}.", WHAT_IS_SENT]


def with_agent(context: Context, lines: Sequence[Line], start: Start) -> Reply:
    """Starts with the user's agent. The first time, it offers those that are installed."""
    if context.agent:
        return start(context.agent)

    def choose(agent: str) -> Reply:
        context.remembered.keep_agent(agent)
        return start(agent)

    options = [Option(f"Ask {name_of(one)}", _describe, partial(choose, one)) for one in installed_agents()]
    if not options:
        other_way = f"or set second_opinion to a command in {settings_path()} and start again"
        return Message(f"Found none of {', '.join(AGENTS)}. Install one, {other_way}.", "warn")
    return Menu(context, f"A second opinion on {counted(len(lines), 'lesson')}", options)


def _describe(prose: Prose) -> None:
    prose.add(f"{WHAT_IS_SENT} It only advises: you decide.")
    prose.gap()
    prose.add("Your choice is remembered. The setting second_opinion changes it.", "muted")
