"""accept, discard, merge and undo."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_place, mention_problems, mention_waves, report, report_holds
from proposals_tui.model.result import Result
from proposals_tui.store import Project


def _decide(
    project: Project,
    decide: Callable[..., Result],
    dry_run: bool,
    **selection: Any,
) -> Result:
    ids, chosen = options.selected(**selection)
    if ids:
        result = decide(*ids, dry_run=dry_run)
    else:
        snapshot = project.files.begin(dry_run)
        result = decide(*chosen.select(snapshot.pending), dry_run=dry_run)
        if not chosen.is_set:
            result.skipped += project.queue.undecidable()
        elif not result.done and not result.skipped:
            mention_waves(snapshot)
        mention_problems(snapshot)
    mention_place(project)
    return result


@click.command("accept")
@options.selection
@click.option("--supersede", metavar="LEARNING", help="Archive this learning in favour of the proposal.")
@options.force
@options.session
@options.changes
def accept_command(
    supersede: str | None, force: bool, session: str | None, dry_run: bool, as_json: bool, **selection: Any
) -> None:
    """Accept proposals into the learnings, oldest first."""
    project = options.open_project()
    if supersede is not None and len(selection["ids"]) != 1:
        raise click.UsageError("--supersede takes exactly one proposal, by its id.")

    def accept(*ids: Any, **how: Any) -> Result:
        if supersede is None:
            return project.accept(*ids, **how)
        replace = partial(project.queue.supersede, *ids, old=supersede, **how)
        return project.with_warnings(replace, replaced=supersede)

    report_holds(
        _decide(project, partial(accept, session=session, force=force), dry_run, **selection), as_json
    )


@click.command("discard")
@options.selection
@click.option("--reason", default="", metavar="TEXT", help="A note, shown if the like is proposed again.")
@options.changes
def discard_command(reason: str, dry_run: bool, as_json: bool, **selection: Any) -> None:
    """Discard proposals into the rejected log, oldest first."""
    project = options.open_project()
    report(_decide(project, partial(project.discard, reason=reason), dry_run, **selection), as_json)


@click.command("merge")
@options.one_id
@click.option("--into", required=True, metavar="LEARNING", help="The learning that the proposal confirms.")
@options.force
@options.changes
def merge_command(id_: str, into: str, force: bool, dry_run: bool, as_json: bool) -> None:
    """Count a proposal as a confirmation of a learning."""
    project = options.open_project()
    merging = partial(project.queue.merge, id_, into=into, force=force, dry_run=dry_run)
    report_holds(project.with_warnings(merging, into=into), as_json)


@click.command("undo")
@click.argument("id_", metavar="[ID]", required=False)
@options.changes
def undo_command(id_: str | None, dry_run: bool, as_json: bool) -> None:
    """Take back the latest change, or the latest to one record."""
    report(options.open_project().undo(id_, dry_run=dry_run), as_json)
