"""audit: what is wrong in the store."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import (
    mention_place,
    mention_problems,
    print_json,
    print_table,
    say,
    short_ids,
)
from proposals_tui.cli.progress import counting
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.safety.secrets import masked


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
