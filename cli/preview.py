"""preview: what an agent would be given."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_place, print_json, print_lines, say
from proposals_tui.model.delivery.readers.reader import Given, Reader
from proposals_tui.model.delivery.readers.stopping import guarded_agents
from proposals_tui.model.files.snapshot import resolve
from proposals_tui.model.records.text import counted
from proposals_tui.model.records.triggers import split_list
from proposals_tui.store.agents.known import AGENT_NAMES
from proposals_tui.store.hook.delivery import Delivery


@click.command("preview")
@options.files
@click.option("--agent", type=click.Choice(AGENT_NAMES), help="What our hook would give this agent.")
@click.option("--prompt", default="", metavar="TEXT", help="What you would type to the agent.")
@click.option("--command", metavar="TEXT", help="Print what would stop this shell command.")
@click.option("--task", default="", metavar="TEXT", help="The task that the host would give it.")
@click.option(
    "--with",
    "with_",
    metavar="ID",
    shell_complete=options.complete_pending,
    help="Count this proposal as accepted.",
)
@options.reads
def preview_command(
    files: tuple[str, ...],
    agent: str | None,
    prompt: str,
    command: str | None,
    task: str,
    with_: str | None,
    as_json: bool,
) -> None:
    """Print the lessons that an agent would be given."""
    if command is not None and (files or prompt or task):
        raise click.UsageError("Give --command without files, --prompt or --task.")
    project = options.open_project()
    named_files = [project.from_root(file) for file in split_list(files)]
    if agent or prompt or command:
        project = project.as_agents_read_it()
    snapshot = project.files.begin(dry_run=True)
    proposal = None
    if with_ is not None:
        proposal = resolve(with_, snapshot.pending_by_id, "pending proposal")
    delivery = project.advice.delivery
    if command is not None:
        _print_stops(delivery, delivery.preview_command(snapshot, command, proposal).given, as_json)
        mention_place(project)
        return
    reader = _reader(delivery, agent, has_prompt=bool(prompt))
    if not reader.briefs_at_start:
        prompt = task
    given, added = delivery.preview(snapshot, reader, named_files, prompt, proposal)
    if as_json:
        print_json([pick.to_json() for pick in given.picks])
    elif reader.briefs_at_start and not (files or prompt):
        print_lines(delivery.briefing(snapshot, reader.name, given).split("\n"))
    else:
        _print_lessons(given)
    if added and not any(pick.line is added for pick in given.picks):
        say(f"The proposal {with_} would not be among its lines.")
    if reader.tends_the_store and delivery.rules.all:
        say(f"The host delivers {counted(len(delivery.rules.all), 'rule')} apart from these lines.")
    mention_place(project)


def _reader(delivery: Delivery, agent: str | None, *, has_prompt: bool) -> Reader:
    """Returns the named agent's hook, or else the project's first reader. Only a hook sees a prompt."""
    if agent:
        return delivery.hook_in(agent)
    for reader in delivery.readers:
        if reader.briefs_at_start:
            return delivery.hook_in(reader.name or AGENT_NAMES[0])
        if not has_prompt:
            return reader
    raise click.UsageError(f"No agent is connected. Name one with --agent: {', '.join(AGENT_NAMES)}.")


def _print_stops(delivery: Delivery, given: Given, as_json: bool) -> None:
    if as_json:
        print_json([pick.to_json() for pick in given.picks])
    else:
        print_lines(pick.text for pick in given.picks)
    if not given.picks:
        say("No guard would stop that command.")
    elif not guarded_agents(delivery.readers.found):
        say("No agent is stopped yet: `proposals-tui connect` sets one up, or updates its connection.")
    elif not as_json:
        say("A connected agent would be stopped before that command.")


def _print_lessons(given: Given) -> None:
    print_lines(pick.text for pick in given.picks)
    if not given.picks:
        say("This agent would get no learning.")
    if given.waiting:
        say(f"{given.waiting:,} more would come the next time.")
