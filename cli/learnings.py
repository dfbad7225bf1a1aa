"""The command learnings, and its subcommands."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import (
    mention_place,
    mention_problems,
    print_json,
    print_records,
    report,
    report_holds,
    say,
)
from proposals_tui.model.files.snapshot import Outcome
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.status import Status
from proposals_tui.model.result import Result
from proposals_tui.store import Project


@click.group("learnings", invoke_without_command=True)
@click.option("--type", "type_", metavar="T", help="Only this type.")
@options.min_confidence
@options.below
@click.option(
    "--status", type=click.Choice([status.value for status in Status]), help="Only those with this status."
)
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
    chosen = Filter(None, type_, min_confidence, below)
    if command := ctx.invoked_subcommand:
        if archived or status or chosen.is_set:
            raise click.UsageError(
                f"Filters only choose what to list. Leave them out, and give {command} ids."
            )
        ctx.default_map = {command: {"as_json": as_json}}
        return
    project = options.open_project()
    snapshot = project.read()
    now = time.time()
    role = Role.ARCHIVE if archived else Role.LEARNINGS
    records = snapshot.tables[role].records
    lines = chosen.select(records)
    if status:
        lines = [line for line in lines if Status.of(line, now).counts_as(Status(status))]
    if as_json:
        print_json([line.record for line in lines])
    elif not records:
        say(f"No learnings in {project.root}.")
    elif not lines:
        say(f"No matching learnings in {project.root}.")
    elif archived:
        print_records(snapshot, [(line, Outcome(role, line).state) for line in lines])
    else:
        print_records(snapshot, [(line, Status.of(line, now)) for line in lines])
    mention_place(project)
    mention_problems(snapshot)


def _report(project: Project, result: Result, as_json: bool) -> NoReturn:
    """Prints the result and exits. If nothing was done, it also says whether this may be the wrong folder."""
    if not result.done:
        mention_place(project)
    report(result, as_json)


_takes_ids: Callable[[Any], Any] = options.stacked(
    click.argument("ids", nargs=-1, required=True, metavar="ID..."), options.changes
)


@learnings_command.command()
@click.argument("id_", metavar="ID")
@options.corrections
@options.changes
def edit(id_: str, dry_run: bool, as_json: bool, **values: Any) -> None:
    """Correct a learning."""
    correction = options.correction(values)
    project = options.open_project()
    _report(project, project.store.edit(id_, dry_run=dry_run, **correction), as_json)


@learnings_command.command()
@_takes_ids
def redact(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Mask secrets and personal data, and strip hidden characters."""
    project = options.open_project()
    _report(project, project.store.redact(*ids, dry_run=dry_run), as_json)


@learnings_command.command()
@click.argument("id_", metavar="ID")
@click.option("--into", required=True, metavar="LEARNING", help="The learning whose text is kept.")
@options.force
@options.changes
def merge(id_: str, into: str, force: bool, dry_run: bool, as_json: bool) -> None:
    """Count a learning as a confirmation of another, and archive it."""
    project = options.open_project()
    merging = partial(project.store.merge, id_, into=into, force=force, dry_run=dry_run)
    result = project.with_warnings(merging, into=into)
    if not result.done:
        mention_place(project)
    report_holds(result, as_json)


@learnings_command.command()
@_takes_ids
def confirm(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Raise confidence by 0.15, and start the lifetime again."""
    project = options.open_project()
    _report(project, project.store.confirm(*ids, dry_run=dry_run), as_json)


@learnings_command.command()
@_takes_ids
def contradict(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Lower confidence by 0.2."""
    project = options.open_project()
    _report(project, project.store.contradict(*ids, dry_run=dry_run), as_json)


@learnings_command.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--all", "everything", is_flag=True, help="Every learning that has expired or will.")
@click.option("--days", type=click.IntRange(1, 3650), metavar="N", help="Add only this many days.")
@options.changes
def extend(ids: tuple[str, ...], everything: bool, days: int | None, dry_run: bool, as_json: bool) -> None:
    """Put off the expiry: for good where only connected agents read the store, else by a lifetime."""
    if bool(ids) == everything:
        raise click.UsageError("Give either ids, or --all.")
    project = options.open_project()
    if ids:
        _report(project, project.store.extend(*ids, days=days, dry_run=dry_run), as_json)
    expiring = project.store.expiring(project.files.begin(dry_run))
    result = project.store.extend(*expiring, days=days, dry_run=dry_run)
    if not expiring:
        result.notes.append(f"No learning in {project.root} expires.")
    _report(project, result, as_json)


@learnings_command.command()
@_takes_ids
def retire(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Move learnings to the archive."""
    project = options.open_project()
    _report(project, project.store.retire(*ids, dry_run=dry_run), as_json)


@learnings_command.command()
@options.force
@_takes_ids
def move(ids: tuple[str, ...], force: bool, dry_run: bool, as_json: bool) -> None:
    """Move a project's learnings to your own, which hold in all your projects."""
    project = options.open_project()
    _report(project, project.store.move_to_user(*ids, force=force, dry_run=dry_run), as_json)


@learnings_command.command()
@_takes_ids
def restore(ids: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Bring learnings back from the archive, or lost ones from the journal."""
    project = options.open_project()
    _report(project, project.store.restore(*ids, dry_run=dry_run), as_json)
