"""check and recover."""

import sys

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_json, print_lines, print_records, report, say
from proposals_tui.model.codes import Severity, SkipCode
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Skipped
from proposals_tui.store import StoreError


@click.command("check")
@click.option("--repair", is_flag=True, help="Mend what can be mended, then report what remains.")
@click.option(
    "--keep", multiple=True, metavar="CODE", help="Of two wordings or outcomes, keep the one with this code."
)
@options.changes
def check_command(repair: bool, keep: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Report damaged lines, files and locks. Silent when all is sound."""
    project, failed = options.open_project(), False
    if repair:
        try:
            result = project.repairs.repair(dry_run=dry_run)
        except StoreError as error:
            say(f"Can't repair. {error}")
            failed = True
        else:
            print_lines(
                (f"{'would repair' if dry_run else 'repaired'}: {step}" for step in result.messages),
                err=as_json or not dry_run,
            )
            say(*(f"{skip.code}: {skip.message}" for skip in result.skipped))
            failed = not result.ok
    if keep:
        kept = project.repairs.keep(*keep, dry_run=dry_run)
        say(*(f"Dry run: {message}" if dry_run else message for message in kept.messages))
        say(*(skip.message for skip in kept.skipped))
        failed |= not kept.ok
    problems = project.repairs.check(project.read())
    if as_json:
        print_json([problem.to_json() for problem in problems])
    else:
        print_lines(map(str, problems))
    sys.exit(int(failed or any(problem.severity is Severity.ERROR for problem in problems)))


@click.command("recover")
@click.option("--all", "everything", is_flag=True, help="Also those past their lifetime.")
@options.changes
def recover_command(everything: bool, dry_run: bool, as_json: bool) -> None:
    """Queue the stranded proposals."""
    project = options.open_project()
    snapshot = project.files.begin(dry_run)
    stranded = project.intake.stranded(snapshot)
    lines = stranded.expired + stranded.lines if everything else stranded.lines
    if stranded.expired and not everything:
        say(f"Left out {counted(len(stranded.expired), 'expired proposal')}. Add --all to include them.")
    if stranded.kept:
        say(f"Left {counted(len(stranded.kept), 'proposal')} in worktrees that keep their own queue.")
    if doubt := stranded.doubt(lines):
        say(doubt)
    result = project.intake.recover(*lines, dry_run=dry_run)
    result.skipped += [Skipped("", SkipCode.UNREADABLE, message) for message in stranded.unreadable]
    if dry_run and not as_json:
        print_records(
            snapshot,
            ((line, f"{line.wave} ?" if line.id in stranded.unsure else line.wave) for line in lines),
        )
        result.messages = [f"would recover {counted(len(result.done), 'proposal')}."] if result.done else []
    report(result, as_json)
