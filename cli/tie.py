"""tie: adding the triggers that opinions suggest."""

from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.opinion import Selection, learnings_option
from proposals_tui.cli.output import report


@click.command("tie")
@options.selection
@learnings_option
@click.option("--guards", is_flag=True, help="Also add the guards, which interrupt an agent.")
@options.changes
def tie_command(guards: bool, dry_run: bool, as_json: bool, **given: Any) -> None:
    """Add the paths, globs and cues that each opinion suggests."""
    selection = Selection(**given)
    project = options.open_project()
    snapshot = project.files.begin(dry_run)
    lines, unknown = selection.records_in(snapshot)
    result = project.tying().tie(snapshot, lines, guards=guards, dry_run=dry_run)
    result.skipped += unknown
    report(result, as_json)
