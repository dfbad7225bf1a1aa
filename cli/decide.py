"""The commands accept, discard, merge and undo."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_place, mention_problems, mention_waves, report, report_holds
from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Result
from proposals_tui.store import Project


def _decide_on_all(project: Project, decide: Callable[..., Result], chosen: Filter, dry_run: bool) -> Result:
    """Decides on every pending proposal that passes the filter, and says what was left out."""
    snapshot = project.files.begin(dry_run)
    result = decide(*chosen.select(snapshot.pending), dry_run=dry_run)
    if not chosen.is_set:
        result.skipped += project.queue.undecidable()
    elif not result.done and not result.skipped:
        mention_waves(snapshot)
    mention_problems(snapshot)
    return result


def _names_any(ids: tuple[str, ...], project: Project) -> bool:
    return any(id_.startswith(ids) for id_ in project.read().index())


@click.command("accept")
@options.selection
@click.option("--supersede", metavar="LEARNING", help="Archive this learning in favour of the proposal.")
@options.force
@options.session
@click.option("--mine", is_flag=True, help="Into your own learnings, whatever the proposal says.")
@click.option("--shared", is_flag=True, help="Into the project's learnings, whatever the proposal says.")
@options.changes_project
def accept_command(
    supersede: str | None,
    force: bool,
    session: str | None,
    mine: bool,
    shared: bool,
    dry_run: bool,
    as_json: bool,
    **selection: Any,
) -> None:
    """Accept proposals into the learnings, oldest first. A correction must be named by its id."""
    project = options.open_project()
    if supersede is not None and len(selection["ids"]) != 1:
        raise click.UsageError("--supersede takes exactly one proposal, by its id.")
    ids, chosen = options.selected(**selection)
    if shared and (mine or project.is_mine):
        raise click.UsageError("Give either --mine or --shared.")
    if shared and not ids:
        raise click.UsageError("--shared takes proposals by their ids.")
    if mine and not _names_any(ids, project):
        project = project.mine  # as on any other command
    how: dict[str, Any] = {"session": session, "force": force}
    if ids and (mine or shared):
        how["for_user"] = mine

    def accept_in_bulk(*proposals: Line, dry_run: bool) -> Result:
        accept = partial(project.queue.accept_in_bulk, *proposals, dry_run=dry_run, **how)
        return project.with_warnings(accept)

    if supersede is not None:
        replace = partial(project.queue.supersede, *ids, old=supersede, dry_run=dry_run, **how)
        result = project.with_warnings(replace, replaced=supersede)
    elif ids:
        result = project.with_warnings(partial(project.queue.accept, *ids, dry_run=dry_run, **how))
    else:
        result = _decide_on_all(project, accept_in_bulk, chosen, dry_run)
    mention_place(project)
    report_holds(result, as_json)


@click.command("discard")
@options.selection
@click.option("--reason", default="", metavar="TEXT", help="A note, shown if the like is proposed again.")
@click.option("--retire", is_flag=True, help="Also retire the learning that the proposal disputes.")
@options.changes
def discard_command(reason: str, retire: bool, dry_run: bool, as_json: bool, **selection: Any) -> None:
    """Discard proposals into the rejected log, oldest first."""
    project = options.open_project()
    if retire and len(selection["ids"]) != 1:
        raise click.UsageError("--retire takes exactly one proposal, by its id.")
    ids, chosen = options.selected(**selection)
    if retire:
        result = project.queue.retire_disputed(ids[0], reason=reason, dry_run=dry_run)
    elif ids:
        result = project.discard(*ids, reason=reason, dry_run=dry_run)
    else:
        result = _decide_on_all(project, partial(project.discard, reason=reason), chosen, dry_run)
    mention_place(project)
    report(result, as_json)


@click.command("merge")
@options.one_id
@click.option("--into", required=True, metavar="LEARNING", help="The learning that the proposal confirms.")
@options.force
@options.changes
def merge_command(id_: str, into: str, force: bool, dry_run: bool, as_json: bool) -> None:
    """Count a proposal as a confirmation of a learning."""
    project = options.open_project()
    merging = partial(project.queue.merge, id_, into=into, force=force, dry_run=dry_run)
    result = project.with_warnings(merging, into=into)
    if not result.done:  # a merge that is done has its own note on a worktree
        mention_place(project)
    report_holds(result, as_json)


@click.command("undo")
@click.argument("id_", metavar="[ID]", required=False)
@options.changes
def undo_command(id_: str | None, dry_run: bool, as_json: bool) -> None:
    """Take back the latest change, or the latest to one record."""
    project = options.open_project()
    result = project.undo(id_, dry_run=dry_run)
    mention_place(project)
    report(result, as_json)
