"""learnings, and its subcommands."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_problems, print_json, print_records, report, say
from proposals_tui.model.actions import upkeep
from proposals_tui.model.actions.corrections import edit_learning
from proposals_tui.model.files.edits import Action
from proposals_tui.model.files.snapshot import Outcome, Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import LOST, our_decisions


@click.group("learnings", invoke_without_command=True)
@click.option("--type", "type_", metavar="T", help="Only this type.")
@options.min_confidence
@options.below
@click.option("--status", type=click.Choice(upkeep.STATUSES), help="Only those with this status.")
@click.option("--archived", is_flag=True, help="List the archive instead of the store.")
@options.reads
@click.pass_context
def learnings_command(
    ctx: click.Context,
    type_: str | None,
    min_confidence: float | None,
    below: float | None,
    status: str | None,
    archived: bool,
    as_json: bool,
) -> None:
    """List the stored learnings, or change one."""
    if ctx.invoked_subcommand:
        return
    project, now = options.open_project(), time.time()
    snapshot = project.read()
    role = Role.ARCHIVE if archived else Role.LEARNINGS
    records = snapshot.tables[role].records
    rows = [
        (line, upkeep.status_of(line, now))
        for line in Filter(None, type_, min_confidence, below).select(records)
    ]
    rows = [row for row in rows if status is None or upkeep.has_status(row[1], status)]
    if as_json:
        print_json([line.record for line, _ in rows])
    elif rows:
        print_records(
            snapshot, [(line, Outcome(role, line).state if archived else word) for line, word in rows]
        )
    else:
        say(f"No {'matching ' if records else ''}learnings in {project.root}.")
    mention_problems(snapshot)


_takes_ids: Callable[[Any], Any] = options.stacked(
    click.argument("ids", nargs=-1, required=True, metavar="ID..."), options.changes
)


def _stored(snapshot: Snapshot) -> dict[str, Line]:
    return snapshot.index([Role.LEARNINGS, Role.ARCHIVE])


def _change(
    action: Action,
    ids: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
    among: Callable[[Snapshot], dict[str, Line]] = _stored,
) -> None:
    report(
        options.open_project().apply_to_ids(action, ids, among=among, noun="learning", dry_run=dry_run),
        as_json,
    )


@learnings_command.command()
@click.argument("id_", metavar="ID")
@options.fields
@options.changes
def edit(id_: str, dry_run: bool, as_json: bool, **values: Any) -> None:
    """Correct a learning."""
    _change(partial(edit_learning, fields=options.required_fields(values)), (id_,), dry_run, as_json)


@learnings_command.command()
@_takes_ids
def confirm(**request: Any) -> None:
    """Raise confidence by 0.15, and start the lifetime again."""
    _change(partial(upkeep.confirm, now=time.time()), **request)


@learnings_command.command()
@_takes_ids
def contradict(**request: Any) -> None:
    """Lower confidence by 0.2."""
    _change(upkeep.contradict, **request)


@learnings_command.command()
@_takes_ids
@click.option("--days", type=click.IntRange(1, 3650), metavar="N", help="Default: the type's lifetime.")
def extend(days: int | None, **request: Any) -> None:
    """Put off the expiry."""
    _change(partial(upkeep.extend, now=time.time(), days=days), **request)


@learnings_command.command()
@_takes_ids
def retire(**request: Any) -> None:
    """Move learnings to the host's archive."""
    _change(partial(upkeep.retire, now=time.time()), **request)


@learnings_command.command()
@_takes_ids
def restore(**request: Any) -> None:
    """Bring learnings back from the archive, or lost ones from the journal."""

    def stored_or_lost(snapshot: Snapshot) -> dict[str, Line]:
        ours = our_decisions(snapshot, options.open_project().ledger.journal.readable())
        return {id_: ours[id_].written for id_ in ours if ours[id_].state == LOST} | _stored(snapshot)

    _change(partial(upkeep.restore, now=time.time()), among=stored_or_lost, **request)
