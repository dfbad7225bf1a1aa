"""opinion: what the user's own agent makes of proposals or learnings."""

import os
import signal
import sys
import time
from typing import TYPE_CHECKING, Any

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import fail, mention_place, print_json, print_lines, say, short_ids
from proposals_tui.cli.progress import counting
from proposals_tui.model.advice.opinion import named_by
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.files.snapshot import resolve
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Refusal
from proposals_tui.store.user.agents import AGENTS, LARGE_BATCH, WHAT_IS_SENT, installed_agents, name_of
from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import load_settings, settings_path

if TYPE_CHECKING:
    from proposals_tui.store.opinions.asking import Asking


@click.command("opinion")
@options.selection
@click.option("--learnings", is_flag=True, help="Every unexpired learning, or those that the filters pass.")
@click.option("--again", is_flag=True, help="Ask even about those that have an opinion.")
@click.option("--agent", type=click.Choice(AGENTS), help="Who to ask. Default: your choice so far.")
@click.option("--dry-run", is_flag=True, help="Print the prompts, and run nothing.")
@options.reads
def opinion_command(
    learnings: bool, again: bool, agent: str | None, dry_run: bool, as_json: bool, **selection: Any
) -> None:
    """Ask your own agent for a second opinion."""
    selection["everything"] |= learnings and not selection["ids"]
    ids, filters = options.selected(**selection)
    project = options.open_project()
    snapshot, now = project.files.begin(dry_run=True), time.time()
    unknown = []
    if ids:
        index, lines = snapshot.learnings.by_id | snapshot.pending_by_id, []
        for id_ in ids:
            try:
                lines.append(resolve(id_, index, "pending proposal or learning"))
            except Refusal as refusal:
                unknown.append(str(refusal))
        lines = list(dict.fromkeys(lines))
    else:
        live = [line for line in snapshot.learnings.by_id.values() if not line.has_expired(now)][::-1]
        lines = filters.select(live if learnings else snapshot.pending)
    asking = project.asking(snapshot, lines, again=again)
    if dry_run:
        print_lines(text for call in asking.calls() for text in asking.prompt(call).split("\n"))
        say(f"Dry run: {counted(len(asking.due), 'record')} in {counted(len([*asking.calls()]), 'call')}.")
        say(*unknown)
        sys.exit(1 if unknown else 0)
    asking.keep({})
    if asking.due:
        _ask(asking, chosen_agent(agent))
    project.advice.notice_changes()
    had = {line: one for line in lines if (one := project.advice.opinion(snapshot, line))}
    if as_json:
        print_json([one.to_json() for one in had.values()])
    else:
        short = short_ids(snapshot.index())
        for line, one in had.items():
            texts = [one.sentence(named_by(snapshot, one.other))]
            texts += [f"{one.quote.path}:{one.quote.line}: {one.quote.text}"] if one.quote else []
            texts += [f"Lead with: {one.lead}"] if one.lead else []
            print_lines(
                [
                    f"{short[line.id]}  {one.verdict}  {masked(line).headline}",
                    *(f"  {text}" for text in texts),
                ]
            )
    say(*dict.fromkeys(asking.failures + unknown if lines or ids else ["Nothing matched."]))
    mention_place(project)
    sys.exit(1 if asking.failures or unknown or len(had) < len(lines) else 0)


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
        calls = counted(len([*asking.calls()]), "call")
        click.confirm(f"Ask {name} about {count:,} records, in {calls}?", abort=True, err=True)
    end_agent_with_us()
    for _ in counting(asking.run(agent), f"asking {name}", count):
        pass


def end_agent_with_us() -> None:
    """Turns SIGTERM and SIGHUP into an ordinary exit, on whose way out the agent is stopped."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
