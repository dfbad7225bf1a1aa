"""connect: setting up an agent in a project."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_table, report, say
from proposals_tui.store.user.agents import AGENTS, installed_agents


@click.command("connect")
@click.argument("agent", type=click.Choice(AGENTS, case_sensitive=False), required=False, metavar="[AGENT]")
@click.option("--remove", is_flag=True, help="Take out what was added.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@options.root
def connect_command(agent: str | None, remove: bool, dry_run: bool) -> None:
    """Set up claude, codex or gemini in this project.

    The agent then proposes lessons, and gets those that you accept. Alone, says which are connected.
    """
    project = options.open_project()
    if agent:
        report(project.connect(agent, remove=remove, dry_run=dry_run), as_json=False)
    if remove:
        raise click.UsageError(f"Name the agent to remove: {', '.join(AGENTS)}.")
    found = project.connected()
    print_table([[one, "connected" if one in found else "not connected"] for one in AGENTS])
    if not found:
        say(f"`proposals-tui connect {[*installed_agents(), *AGENTS][0]}` connects one.")
