"""audit and preview: what is wrong in the store, and what an agent gets from it."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import (
    mention_place,
    mention_problems,
    print_json,
    print_lines,
    print_table,
    say,
    short_ids,
)
from proposals_tui.cli.progress import counting
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.files.snapshot import resolve
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.records.triggers import split_list
from proposals_tui.store.agents.briefing import Lesson, at_start, wave_of
from proposals_tui.store.user.agents import AGENTS


@click.command("audit")
@options.reads
def audit_command(as_json: bool) -> None:
    """List the warnings on the stored learnings, most serious first."""
    project = options.open_project()
    snapshot = project.read()
    audit = project.audit(snapshot)
    for _ in counting(audit.all_at_once(), "audit", len(audit.learnings)):
        pass
    findings, kept = audit.findings(project.changes.kept_warnings())
    if as_json:
        print_json([finding.to_json() for finding in findings])
    else:
        short = short_ids(snapshot.index())
        print_table(
            [
                [short[line.id], warning.code, shortened(masked(line).headline, 40), warning.message]
                for line, warning in findings
            ]
        )
        affected = len({finding.line for finding in findings})
        learnings = counted(len(audit.learnings), "learning")
        say(f"{counted(len(findings), 'warning')} on {affected} of {learnings}.")
    if kept:
        say(f"Left out {counted(kept, 'warning')} that you chose to keep.")
    mention_place(project)
    mention_problems(snapshot)


@click.command("preview")
@options.files
@click.option("--agent", type=click.Choice(AGENTS), help="What our hook would give this agent instead.")
@click.option("--task", default="", metavar="TEXT", help="The text of its task.")
@click.option(
    "--with",
    "with_",
    metavar="ID",
    shell_complete=options.complete_pending,
    help="Count this proposal as accepted.",
)
@options.reads
def preview_command(
    files: tuple[str, ...], agent: str | None, task: str, with_: str | None, as_json: bool
) -> None:
    """Print the lessons that an agent would be given."""
    project = options.open_project()
    snapshot = project.files.begin(dry_run=True)
    proposal = None if with_ is None else resolve(with_, snapshot.pending_by_id, "pending proposal")
    picks, added = project.advice.preview(snapshot, split_list(files), task, proposal, agent)
    if as_json:
        print_json([pick.to_json() for pick in picks])
    elif agent and not files:
        lessons = [Lesson(pick.line.id, pick.text, [], None, False) for pick in picks]
        print_lines(at_start(str(project.root), lessons, agent, wave_of(agent, "")).split("\n"))
    else:
        print_lines(pick.text for pick in picks)
        if not picks:
            say("This agent would get no learning.")
    if added and not any(pick.line is added for pick in picks):
        say(f"The proposal {with_} would not be among its lines.")
    if not agent and (rules := project.advice.rules.all):
        say(f"The host delivers {counted(len(rules), 'rule')} apart from these lines.")
    mention_place(project)
