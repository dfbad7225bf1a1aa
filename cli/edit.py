"""edit and redact."""

from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import report


@click.command("edit")
@options.one_id
@options.corrections
@options.changes
def edit_command(id_: str, dry_run: bool, as_json: bool, **values: Any) -> None:
    """Correct a pending or invalid proposal."""
    correction = options.correction(values)
    report(options.open_project().queue.edit(id_, dry_run=dry_run, **correction), as_json)


@click.command("redact")
@options.one_id
@options.changes
def redact_command(id_: str, dry_run: bool, as_json: bool) -> None:
    """Mask a proposal's secrets, personal data and hidden text."""
    report(options.open_project().queue.redact(id_, dry_run=dry_run), as_json)
