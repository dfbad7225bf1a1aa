"""The commands `history` and `stats`, which report on past decisions."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_problems, print_json, print_records, print_table, say
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.reports.decision_log import Decision, Tally, stats, where
from proposals_tui.model.safety.secrets import masked


def _decisions() -> tuple[Snapshot, list[Decision]]:
    """Returns the project's files and its decisions, and says so if there are none."""
    project = options.open_project()
    snapshot = project.read()
    found = project.changes.decisions(snapshot)
    if not found:
        say(f"No decisions yet in {project.root}.")
    return snapshot, found


@click.command("history")
@options.reads
def history_command(as_json: bool) -> None:
    """List every decision, made here or elsewhere, newest first."""
    snapshot, found = _decisions()
    if as_json:
        print_json([decision.to_json() for decision in found])
    else:
        width = max((len(where(decision.via)) for decision in found), default=0)
        rows = []
        for decision in found:
            summary = f"{day(decision.at)}  {where(decision.via):<{width}}  {decision.state}"
            rows.append((masked(decision.proposal), summary))
        print_records(snapshot, rows)
    mention_problems(snapshot)


def _counts(tally: Tally) -> Record:
    return {
        "total": tally.total,
        "accepted": tally.accepted,
        "merged": tally.merged,
        "discarded": tally.discarded,
    }


def _row(tally: Tally) -> list[str]:
    return [f"  {tally.name}", *map(str, _counts(tally).values()), f"{tally.kept_share:.0%}"]


def _use_of_learnings(snapshot: Snapshot) -> list[Record]:
    """Returns how often each stored learning was delivered, stopped a call, and was overridden."""
    delivery = options.open_project().advice.delivery
    delivery.refresh()
    return [
        {
            "id": line.id,
            "delivered": delivery.count(line)[0],
            "stops": delivery.stops(line).stops,
            "overridden": delivery.stops(line).overridden,
        }
        for line in snapshot.learnings.by_id.values()
    ]


@click.command("stats")
@options.reads
def stats_command(as_json: bool) -> None:
    """Count the decisions by confidence band, type and wave."""
    snapshot, found = _decisions()
    total, tables = stats(found)
    if as_json:
        answer = _counts(total)
        for grouping, tallies in tables.items():
            answer[f"by_{grouping}"] = [{"name": tally.name, **_counts(tally)} for tally in tallies]
        print_json(answer | {"learnings": _use_of_learnings(snapshot)})
    elif found:
        rows = [["", *_counts(total), "kept"], _row(total)]
        for grouping, tallies in tables.items():
            rows.append([f"by {grouping}", "", "", "", "", ""])
            rows += map(_row, tallies)
        print_table(rows)
    mention_problems(snapshot)
