"""import: queueing lessons that are written down elsewhere, or that the user's agent finds."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import fail, print_json, print_lines, report, say
from proposals_tui.model.records.text import counted
from proposals_tui.store.agents.installed import AGENTS, name_of

if TYPE_CHECKING:  # a plain import needs none of these
    from proposals_tui.store.importing.finding import Finding
    from proposals_tui.store.importing.source import Source

_MOST_CALLS_UNASKED = 3


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]...")
@click.option("--distil", is_flag=True, help="Ask your agent to turn the notes into short lessons.")
@click.option(
    "--sessions",
    type=click.Choice(AGENTS, case_sensitive=False),
    metavar="AGENT",
    help=f"Ask it to find lessons in what you typed to AGENT here: {', '.join(AGENTS)}.",
)
@click.option("--force", is_flag=True, help="Send those prompts to another program than AGENT.")
@click.option("--agent", type=click.Choice(AGENTS), help="Who to ask. Default: your choice so far.")
@options.changes
def import_command(
    paths: tuple[Path, ...],
    distil: bool,
    sessions: str | None,
    force: bool,
    agent: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Queue existing notes, or have your agent find lessons.

    PATH is a Markdown file, or a folder of notes or rules. Default: Claude Code's memory of this project,
    and its subagents'. With --distil or --sessions, --dry-run prints what would be sent.
    """
    if sessions and (distil or paths):
        raise click.UsageError("--sessions reads past prompts, so it takes neither a PATH nor --distil.")
    if agent and not (distil or sessions):
        raise click.UsageError("--agent goes with --distil or --sessions. A plain import asks nobody.")
    if sessions:
        _learn_from_prompts(sessions, agent, force=force, dry_run=dry_run, as_json=as_json)
    if distil:
        _distil(paths, agent, dry_run=dry_run, as_json=as_json)
    report(options.open_project().import_notes(*paths, dry_run=dry_run), as_json)


def _distil(paths: tuple[Path, ...], agent: str | None, *, dry_run: bool, as_json: bool) -> NoReturn:
    from proposals_tui.cli.opinion import chosen_agent
    from proposals_tui.store.importing.notes import Notes
    from proposals_tui.store.importing.source import ALSO_SENT

    project = options.open_project().for_new_proposals()
    project.files.begin(dry_run)
    notes = Notes(project.files, paths)
    finding = project.finding(notes)
    if dry_run:
        _print_prompts(finding, notes, as_json)
    if finding.calls:
        _ask(finding, notes, chosen_agent(agent, f"It is sent {notes.amount}. {ALSO_SENT}"), as_json)
    report(finding.queue(), as_json)


def _learn_from_prompts(
    typed_to: str, agent: str | None, *, force: bool, dry_run: bool, as_json: bool
) -> NoReturn:
    from proposals_tui.store.importing.past_prompts import PastPrompts, reader_of
    from proposals_tui.store.user.settings import load_settings

    project = options.open_project().for_new_proposals()
    project.files.begin(dry_run)
    reader, is_another = reader_of(typed_to, agent or load_settings().second_opinion)
    if is_another and not force:
        refusal = (
            f"You typed these prompts to {name_of(typed_to)}, and they would go to another program, "
            f"{name_of(reader)}. Add --force to send them there, or --agent {typed_to}."
        )
        if not dry_run:
            fail(refusal)
        say(refusal)
    prompts = PastPrompts(project.files, typed_to)
    finding = project.finding(prompts)
    if dry_run:
        _print_prompts(finding, prompts, as_json)
    if finding.calls:
        _ask(finding, prompts, reader, as_json)
    report(finding.queue(), as_json)


def _print_prompts(finding: "Finding", source: "Source", as_json: bool) -> NoReturn:
    """Prints what would be sent, and exits."""
    said = source.said
    said.dry_run = True
    prompts = [call.prompt() for call in finding.calls]
    if as_json:
        print_json(said.to_json() | {"prompts": prompts})
    else:
        print_lines(line for prompt in prompts for line in prompt.split("\n"))
    if prompts:
        said.notes.append(f"Dry run: {source.amount} in {counted(len(prompts), 'call')}. Nothing was sent.")
    report(said, as_json=False)


def _ask(finding: "Finding", source: "Source", agent: str | list[str], as_json: bool) -> None:
    """Says how much goes to whom, and makes the calls. On a terminal it asks first if they are many."""
    from proposals_tui.cli.opinion import end_agent_with_us
    from proposals_tui.cli.progress import counting

    name, calls = name_of(agent), len(finding.calls)
    what = f"{source.amount} to {name}, in {counted(calls, 'call')}"
    if calls > _MOST_CALLS_UNASKED and os.isatty(0) and os.isatty(2):
        click.confirm(f"Send {what}?", abort=True, err=True)
    else:
        say(f"Sending {what}.")
    end_agent_with_us()
    try:
        for _ in counting(finding.ask(agent), f"asking {name}", calls):
            pass
    except (KeyboardInterrupt, SystemExit):
        finding.stop()
        with suppress(SystemExit):  # the exit code stays that of the signal
            report(finding.queue(), as_json)
        raise
