"""Fills Review while it has no proposal. In a project without lessons, it says how to get the first."""

from rich.text import Text

from proposals_tui.model.records.text import listed
from proposals_tui.store.agents.installed import program_named
from proposals_tui.store.agents.known import AGENT_NAMES, agent_named
from proposals_tui.store.host.presence import is_host_present
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose

_DONE, _NEXT, _LATER = Text("✓ ", "good"), Text("▸ ", "key"), Text("· ", "muted")
_WAYS_TO_FIND = "find lessons in your past prompts, or to distil or import your notes"


def describe_empty_queue(context: Context, prose: Prose) -> None:
    project = context.opened.project
    if project.is_mine:
        prose.add("Nothing to review.", "title")
        prose.add(f"Your own lessons hold in all your projects. {context.key(Command.ADD)} adds one.")
    elif not project.exists():
        _describe_no_project(context, prose)
    elif context.opened.snapshot.learnings.records or is_host_present(project.root):
        _describe_waiting(context, prose)
    else:
        prose.add("Nothing to review yet.", "title")
        _list_steps(context, prose)


def _describe_no_project(context: Context, prose: Prose) -> None:
    if (context.opened.project.root / ".git").exists():
        prose.add("No lessons here yet.", "title")
    else:
        prose.add("No project here: found no .orchestrator folder.", "title")
    _list_steps(context, prose)
    prose.gap()
    key = context.key(Command.PROJECTS)
    prose.add(f"Or press {key} for a recent project or the demo, or start again with --root DIR.", "muted")
    prose.section("Recent projects", map(str, context.remembered.recent_projects))


def _describe_waiting(context: Context, prose: Prose) -> None:
    set_up = context.key(Command.SET_UP)
    prose.add("Nothing to review.", "title")
    prose.add("Leave this open: proposals appear as agents queue them.")
    connected = _titles(context.opened.project.connected())
    if connected:
        prose.add(f"Connected: {listed(connected)}.")
    agent = "another agent" if connected else "an agent"
    prose.add(f"Press {set_up} to connect {agent}, to {_WAYS_TO_FIND}.")


def _list_steps(context: Context, prose: Prose) -> None:
    """Writes the four steps to a first lesson, and points at the one that is due."""
    key = context.key
    set_up = key(Command.SET_UP)
    connected = _titles(context.opened.project.connected())
    prose.gap()
    if connected:
        prose.add(f"Connected: {listed(connected)}.", prefix=_DONE)
    else:
        installed = _titles([name for name in AGENT_NAMES if program_named(name)])
        agent = " or ".join(installed) or "your agent"
        step = f"Press {set_up} to connect {agent}, so that it gets the lessons that you accept."
        prose.add(step, "accent", prefix=_NEXT)
    if context.asking:
        prose.add(f"{context.asking.doing}. What it finds appears here.", "accent", prefix=_NEXT)
    elif connected:
        prose.add(f"Press {set_up} to {_WAYS_TO_FIND}.", "accent", prefix=_NEXT)
    else:
        prose.add(f"Press {set_up} to {_WAYS_TO_FIND}.", prefix=_LATER)
    prose.add(
        f"Review each lesson: {key(Command.ACCEPT)} accepts, {key(Command.DISCARD)} discards.", prefix=_LATER
    )
    prose.add(f"Press {key(Command.PREVIEW)} to see which prompt or file brings a lesson.", prefix=_LATER)
    if connected:
        prose.gap()
        prose.add("Leave this open: proposals also appear as agents queue them.", "muted")


def _titles(names: list[str]) -> list[str]:
    return [agent_named(name).title for name in names]
