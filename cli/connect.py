"""The `connect` command sets up an agent in a project."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_table, report, say
from proposals_tui.model.records.series import series
from proposals_tui.store.agents.connecting import obstacles
from proposals_tui.store.agents.installed import program_named
from proposals_tui.store.agents.known import AGENT_NAMES

_HELP = f"""Set up {series(list(AGENT_NAMES), "or")} in this project.

The agent then proposes lessons, and gets those that you accept. Run it again to update a connection.
With --mine it is set up in your own settings, and gets your own lessons in every folder.
Alone, says which are connected.
"""


@click.command("connect", help=_HELP)
@click.argument(
    "agent", type=click.Choice(AGENT_NAMES, case_sensitive=False), required=False, metavar="[AGENT]"
)
@click.option("--remove", is_flag=True, help="Take out what was added.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@options.root
def connect_command(agent: str | None, remove: bool, dry_run: bool) -> None:
    project = options.open_project()
    if agent:
        report(project.connect(agent, remove=remove, dry_run=dry_run), as_json=False)
    if remove:
        raise click.UsageError(f"Name the agent to remove: {', '.join(AGENT_NAMES)}.")

    connected = project.connected()
    states = dict.fromkeys(AGENT_NAMES, "not connected")
    states |= dict.fromkeys(project.mine.connected(), "not connected here, but gets your own lessons")
    states |= dict.fromkeys(connected, "connected")
    print_table([[name, state] for name, state in states.items()])
    scope = " --mine" if project.is_mine else ""
    for name in project.outdated():
        command = f"proposals-tui connect {name}{scope}"
        say(f"The connection of {name.title()} lacks newer events. `{command}` updates it.")
    say(*obstacles(project.here.root, connected))
    if not connected:
        likeliest = next(filter(program_named, AGENT_NAMES), AGENT_NAMES[0])
        say(f"`proposals-tui connect {likeliest}{scope}` connects one.")
