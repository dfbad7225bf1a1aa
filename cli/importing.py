"""import: queueing lessons that are written down elsewhere."""

from pathlib import Path

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import report


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]...")
@options.changes
def import_command(paths: tuple[Path, ...], dry_run: bool, as_json: bool) -> None:
    """Queue the notes that agents have already written.

    PATH is a folder of notes, or a Markdown list. Default: Claude Code's memory of this project.
    """
    report(options.open_project().importing().run(*paths, dry_run=dry_run), as_json)
