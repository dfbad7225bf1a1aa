"""connect, hook, recall, import and mcp: working with agents that have no host."""

from importlib.util import find_spec
from pathlib import Path

import click

from proposals_tui.cli import options
from proposals_tui.cli.hook import run_hook
from proposals_tui.cli.output import fail, mention_place, print_json, print_lines, print_table, report, say
from proposals_tui.model.codes import Via
from proposals_tui.model.records.editing import split_paths
from proposals_tui.store.agents.lessons import recalled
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


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="AGENT")
def hook_command(words: tuple[str, ...]) -> None:
    """Answer an event of a connected agent, on stdin."""
    run_hook(words[0] if words else "")


@click.command("recall")
@click.argument("words", nargs=-1)
@options.files
@options.reads
def recall_command(words: tuple[str, ...], files: tuple[str, ...], as_json: bool) -> None:
    """Print the learnings on a topic or on files, whole."""
    project = options.open_project()
    lines = project.recall(" ".join(words), split_paths(files))
    if as_json:
        print_json([line.record for line in lines])
    else:
        print_lines(map(recalled, lines))
    if not lines:
        say("No learning bears on that.")
        mention_place(project)


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]...")
@options.changes
def import_command(paths: tuple[Path, ...], dry_run: bool, as_json: bool) -> None:
    """Queue the notes that agents have already written.

    PATH is a folder of notes, or a Markdown list. Default: Claude Code's memory of this project.
    """
    report(options.open_project().importing().run(*paths, dry_run=dry_run), as_json)


@click.command("mcp")
@options.root
def mcp_command() -> None:
    """Serve propose and recall to any MCP client."""
    if not find_spec("mcp"):
        fail("This needs the extra [mcp]. From a clone of proposals-tui: pipx install --force '.[mcp]'")
    from proposals_tui.cli.mcp_server import serve

    serve(options.open_project(Via.API))
