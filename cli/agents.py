"""An agent starts these two commands, `hook` and `mcp`."""

from importlib.util import find_spec

import click

from proposals_tui.cli import options
from proposals_tui.cli.hook import run_hook
from proposals_tui.cli.output import fail
from proposals_tui.model.codes import Via


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="AGENT")
def hook_command(words: tuple[str, ...]) -> None:
    """Answer an event of a connected agent, on stdin."""
    if words:
        run_hook(words[0], for_user="--mine" in words)


@click.command("mcp")
@options.root
def mcp_command() -> None:
    """Serve propose and recall to any MCP client."""
    if not find_spec("mcp"):
        fail("This needs the extra [mcp]. From a clone of proposals-tui: pipx install --force '.[mcp]'")
    from proposals_tui.cli.mcp_server import serve

    serve(options.open_project(Via.API))
