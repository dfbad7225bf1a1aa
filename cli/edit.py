"""edit and redact."""

from functools import partial
from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import report
from proposals_tui.model.actions.corrections import edit_proposal, redact


@click.command("edit")
@options.one_id
@options.fields
@options.changes
def edit_command(id_: str, dry_run: bool, as_json: bool, **values: Any) -> None:
    """Correct a pending or invalid proposal."""
    action = partial(edit_proposal, fields=options.required_fields(values))
    report(options.open_project().apply_to_ids(action, [id_], dry_run=dry_run), as_json)


@click.command("redact")
@options.one_id
@options.changes
def redact_command(id_: str, dry_run: bool, as_json: bool) -> None:
    """Mask a proposal's secrets and strip its hidden characters."""
    report(options.open_project().apply_to_ids(redact, [id_], dry_run=dry_run), as_json)
