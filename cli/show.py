"""list and show."""

import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import (
    mention_place,
    mention_problems,
    mention_waves,
    print_json,
    print_lines,
    print_records,
    say,
)
from proposals_tui.cli.progress import counting
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.clock import how_often
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.text import counted

if TYPE_CHECKING:
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.store.review.record_details import RecordDetails


@click.command("list")
@options.filters
@click.option("--details", is_flag=True, help="All that `show` gives, for each.")
@options.reads
def list_command(
    wave: str | None,
    type_: str | None,
    min_confidence: float | None,
    below: float | None,
    details: bool,
    as_json: bool,
) -> None:
    """List the pending proposals, oldest first."""
    project = options.open_project()
    snapshot = project.read()
    lines = Filter(wave, type_, min_confidence, below).select(snapshot.pending)
    if details:
        found = list(counting(project.inspector(snapshot).about(lines), "list", len(lines)))
        if as_json:
            print_json([about.to_json() for about in found])
        else:
            print_lines(text for about in found for text in (*_as_text(about), ""))
    elif as_json:
        print_json([line.record for line in lines])
    elif lines:
        print_records(snapshot, ((line, line.wave) for line in lines))
    else:
        say(f"No {'matching' if snapshot.pending else 'pending'} proposals in {project.root}.")
        mention_waves(snapshot)
    if not as_json and (stranded := project.intake.stranded(snapshot)).lines:
        count = counted(len(stranded.lines), "stranded proposal")
        say(f"`recover` queues {count}. {stranded.doubt(stranded.lines)}".strip())
    mention_place(project)
    mention_problems(snapshot)


@click.command("show")
@options.one_id
@options.reads
def show_command(id_: str, as_json: bool) -> None:
    """Show one record in full, in whatever state it is."""
    project = options.open_project()
    about = project.inspector(project.files.begin(dry_run=True)).find(id_)
    if as_json:
        print_json(about.to_json())
    else:
        print_lines(_as_text(about))


def _section(title: str, texts: Iterable[str]) -> list[str]:
    """Returns the title and the indented texts, or nothing if there are no texts."""
    body = [f"  {text}" for text in texts]
    if not body:
        return []
    return ["", title, *body]


def _cite_as_text(cite: "Cite") -> str:
    place = f"{cite.path}:{cite.line}" if cite.name else cite.path
    return "  ".join(dict.fromkeys(filter(None, [cite.state, cite.text, place])))


def _as_text(about: "RecordDetails") -> Iterator[str]:
    record = about.line.record
    for key, value in [("state", about.state), *record.items()]:
        yield f"{key:<17} {as_text(value)}"
    yield from _section("Reach", [about.advice.reach.in_full])
    if about.delivered[0]:
        yield from _section("Delivered", [how_often(*about.delivered, time.time())])
    if about.stops.stops:
        yield from _section("Stops", [about.stops.in_words()])
    if "host" in dict(about.advice.reach.readers):
        yield from _section(
            "The line that session-orchestrator gives agents", filter(None, [agent_line(record)])
        )
    yield from _section("You typed", about.advice.quotes)
    yield from _section("Cites", map(_cite_as_text, about.advice.cites))
    yield from _section("In no tracked file", about.advice.nowhere)
    yield from _section("Warnings", (f"{warning.code}: {warning.message}" for warning in about.warnings))
    if about.advice.view:
        yield from _section("Second opinion", [about.advice.view.message])
    related = (f"{r.score:.2f}  {r.source:<9}  {r.line.id}  {r.line.subject}" for r in about.related)
    yield from _section("Related", related)
    yield from _section("History", about.provenance.story())
