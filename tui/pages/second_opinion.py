"""What `i` does: offer the agents, ask before a large batch, and start or stop."""

from collections.abc import Sequence
from functools import partial

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.user.agents import AGENTS, LARGE_BATCH, WHAT_IS_SENT, installed_agents, name_of
from proposals_tui.store.user.settings import settings_path
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets.drawing import Prose


def ask_about(context: Context, lines: Sequence[Line]) -> Reply:
    if context.asking:
        context.asking.stop()
        return None
    opened = context.opened
    due = [line for line in lines if not opened.project.advice.opinion(opened.snapshot, line)]
    if not due:
        return Message(
            "All that are shown have an opinion." if lines else "There is nothing here to ask about."
        )
    return _start(context, context.agent, due) if context.agent else _offer_agents(context, due)


def _start(context: Context, agent: str | list[str], lines: Sequence[Line]) -> Reply:
    if len(lines) <= LARGE_BATCH:
        return context.ask(agent, lines)
    question = f"Ask {name_of(agent)} about {len(lines):,} lessons?"
    why = [f"That takes at least {-(-len(lines) // LARGE_BATCH)} calls.", WHAT_IS_SENT]
    return Confirm(context, question, why, partial(context.ask, agent, lines))


def _offer_agents(context: Context, lines: Sequence[Line]) -> Reply:
    def choose(agent: str) -> Reply:
        context.remembered.keep_agent(agent)
        return _start(context, agent, lines)

    def describe(prose: Prose) -> None:
        prose.add(f"{WHAT_IS_SENT} It only advises: you decide.")
        prose.gap()
        prose.add("Your choice is remembered. The setting second_opinion changes it.", "muted")

    options = [Option(f"Ask {one.title()}", describe, partial(choose, one)) for one in installed_agents()]
    if not options:
        other_way = f"or set second_opinion to a command in {settings_path()} and start again"
        return Message(f"Found none of {', '.join(AGENTS)}. Install one, {other_way}.", "warn")
    return Menu(context, f"A second opinion on {counted(len(lines), 'lesson')}", options)
