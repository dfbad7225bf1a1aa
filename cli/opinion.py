"""opinion: what the user's own agent makes of proposals or learnings."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import fail, mention_place, print_json, print_lines, say, short_ids
from proposals_tui.cli.progress import counting
from proposals_tui.model.advice.opinion import Opinion, in_words, named_by
from proposals_tui.model.codes import Via
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Refusal, Skipped
from proposals_tui.model.safety.secrets import masked
from proposals_tui.store.agents.installed import AGENTS, LARGE_BATCH, WHAT_IS_SENT, installed_agents, name_of
from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import load_settings, settings_path

if TYPE_CHECKING:
    from proposals_tui.store.opinions.asking import Asking

learnings_option = click.option(
    "--learnings", is_flag=True, help="Every unexpired learning, or those that the filters pass."
)


class Selection:
    """The proposals or learnings that `options.selection` and `--learnings` name."""

    def __init__(self, learnings: bool, **given: Any) -> None:
        if learnings and not given["ids"]:
            given["everything"] = True
        self._ids, self._filters = options.selected(**given)
        self._learnings = learnings

    def records_in(self, snapshot: Snapshot) -> tuple[list[Line], list[Skipped]]:
        """Returns the records, and the reason for each id that names none."""
        if self._ids:
            return self._named_in(snapshot)
        if not self._learnings:
            return self._filters.select(snapshot.pending), []
        now = time.time()
        newest_first = reversed(snapshot.learnings.by_id.values())
        return self._filters.select([line for line in newest_first if not line.has_expired(now)]), []

    def _named_in(self, snapshot: Snapshot) -> tuple[list[Line], list[Skipped]]:
        index = snapshot.learnings.by_id | snapshot.pending_by_id
        lines, unknown = [], []
        for id_ in self._ids:
            try:
                lines.append(resolve(id_, index, "pending proposal or learning"))
            except Refusal as refusal:
                unknown.append(refusal.about(id_))
        return list(dict.fromkeys(lines)), unknown


@click.command("opinion")
@options.selection
@learnings_option
@click.option("--again", is_flag=True, help="Ask even about those that have an opinion.")
@click.option("--agent", type=click.Choice(AGENTS), help="Who to ask. Default: your choice so far.")
@click.option("--dry-run", is_flag=True, help="Print the prompts, and run nothing.")
@click.option("--for-screen", is_flag=True, hidden=True)
@options.reads
def opinion_command(
    again: bool, agent: str | None, dry_run: bool, for_screen: bool, as_json: bool, **given: Any
) -> None:
    """Ask your own agent for a second opinion."""
    selection = Selection(**given)
    via = Via.CLI
    if for_screen:
        via = Via.TUI  # where nobody reads the store yet, only commands go by the host's limits
    project = options.open_project(via)
    snapshot = project.files.begin(dry_run=True)
    lines, unknown = selection.records_in(snapshot)
    complaints = [skip.message for skip in unknown]
    asking = project.asking(snapshot, lines, again=again)
    if dry_run:
        _print_prompts(asking)
        say(*complaints)
        if complaints:
            sys.exit(1)
        return

    asking.keep({})  # drops the opinions on records that have left
    if asking.due:
        _ask(asking, chosen_agent(agent))
    project.advice.notice_changes()
    opinions = project.opinions.on_each(snapshot, lines)
    if as_json:
        print_json([opinion.to_json() for opinion in opinions.values()])
    else:
        print_lines(_described(opinions, snapshot))
    complaints = asking.failures + complaints
    say(*dict.fromkeys(complaints))
    if not lines and not unknown:
        say("Nothing matched.")
    mention_place(project)
    if complaints or len(opinions) < len(lines):
        sys.exit(1)


def _print_prompts(asking: "Asking") -> None:
    for call in asking.calls:
        print_lines(asking.prompt(call).split("\n"))
    say(f"Dry run: {counted(len(asking.due), 'record')} in {counted(len(asking.calls), 'call')}.")


def _described(opinions: dict[Line, Opinion], snapshot: Snapshot) -> Iterator[str]:
    short = short_ids(snapshot.index())
    for line, opinion in opinions.items():
        yield f"{short[line.id]}  {opinion.verdict}  {masked(line).headline}"
        yield f"  {opinion.sentence(named_by(snapshot, opinion.other))}"
        if opinion.quote:
            yield f"  {opinion.quote.path}:{opinion.quote.line}: {opinion.quote.text}"
        if opinion.lead:
            yield f"  Lead with: {opinion.lead}"
        if opinion.triggers:
            yield f"  Tie to: {in_words(opinion.triggers)}"
        for guard in opinion.guards:
            yield f"  Guard: {guard}"


def _is_attended() -> bool:
    return os.isatty(0) and os.isatty(2)


def chosen_agent(given: str | None = None, what_is_sent: str = WHAT_IS_SENT) -> str | list[str]:
    """Returns the agent to ask: the given one, the user's choice so far, or else one that they pick."""
    return given or load_settings().second_opinion or Remembered().agent or _choose(what_is_sent)


def _choose(what_is_sent: str) -> str:
    installed = installed_agents()
    if not (installed and _is_attended()):
        choices = " or ".join(f'"{one}"' for one in installed or AGENTS)
        fail(f"No agent is chosen. Set second_opinion in {settings_path()} to {choices}, or to any command.")
    say(f"This asks your own agent. {what_is_sent}")
    agent: str = click.prompt("Which one", type=click.Choice(installed), err=True)
    Remembered().keep_agent(agent)
    return agent


def _ask(asking: "Asking", agent: str | list[str]) -> None:
    count, name = len(asking.due), name_of(agent)
    if count > LARGE_BATCH and _is_attended():
        calls = counted(len(asking.calls), "call")
        click.confirm(f"Ask {name} about {count:,} records, in {calls}?", abort=True, err=True)
    end_agent_with_us()
    for _ in counting(asking.run(agent), f"asking {name}", count):
        pass


def end_agent_with_us() -> None:
    """Turns SIGTERM and SIGHUP into an ordinary exit, on whose way out the agent is stopped."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
