"""The menu that connects an agent, or imports its notes."""

from collections.abc import Callable

from proposals_tui.model.result import Result
from proposals_tui.store.user.agents import AGENTS, installed_agents
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.drawing import Prose


def set_up(context: Context) -> Reply:
    opened = context.opened
    project = opened.project

    def says(*paragraphs: str) -> Callable[[Prose], None]:
        return lambda prose: prose.add(" ".join(paragraphs))

    def noticed(_result: Result) -> None:
        project.advice.notice_changes()
        opened.advice.follow(opened.snapshot)

    what = "It then proposes lessons, and gets those that you accept. This adds hooks to its config in"
    options = [
        Option(
            f"Connect {agent.title()}",
            says(what, f"{project.root}.", f"`proposals-tui connect {agent} --remove` takes them out."),
            Request("Connect", "", project.connect, [agent], then=noticed),
        )
        for agent in installed_agents() or AGENTS
        if agent not in project.advice.connected
    ]
    why = "Queues the new notes for review, and never changes the originals. One undo takes it back."
    importing = Request("Import", "Imported {}.", project.importing().run, [], "note")
    return Menu(
        context,
        "Set up",
        [*options, Option("Import Claude Code's memory of this project", says(why), importing)],
    )
