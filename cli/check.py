"""The commands `check` and `recover`, which find and mend what went wrong."""

import sys

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_json, print_lines, print_records, report, say, say_changes
from proposals_tui.model.codes import Severity, SkipCode
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Skipped
from proposals_tui.store import Project, StoreError


@click.command("check")
@click.option("--repair", is_flag=True, help="Mend what can be mended, then report what remains.")
@click.option(
    "--keep", multiple=True, metavar="CODE", help="Of two wordings or outcomes, keep the one with this code."
)
@options.changes
def check_command(repair: bool, keep: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Report damaged lines, files and locks. Silent when all is sound."""
    project = options.open_project()
    if project.here is not project and project.here.repairs.has_a_merge_to_settle():
        project = project.here
        say(f"This is about a merge in the worktree's copy. Other commands reach it by --root {project.root}")
    is_ok = True
    if repair:
        is_ok &= _repair(project, dry_run, as_json)
    if keep:
        is_ok &= _keep(project, keep, dry_run)
    problems = project.repairs.check(project.read())
    if as_json:
        print_json([problem.to_json() for problem in problems])
    else:
        print_lines(map(str, problems))
    has_errors = any(problem.severity is Severity.ERROR for problem in problems)
    sys.exit(int(has_errors or not is_ok))


def _repair(project: Project, dry_run: bool, as_json: bool) -> bool:
    """Mends what can be mended, prints each step, and returns whether all of it worked."""
    try:
        result = project.repairs.repair(dry_run=dry_run)
    except StoreError as error:
        say(f"Can't repair. {error}")
        return False
    verb = "would repair" if dry_run else "repaired"
    print_lines((f"{verb}: {step}" for step in result.messages), err=as_json or not dry_run)
    say(*(f"{skip.code}: {skip.message}" for skip in result.skipped))
    return result.ok


def _keep(project: Project, codes: tuple[str, ...], dry_run: bool) -> bool:
    """Keeps the alternatives that have these codes, says so, and returns whether all of it worked."""
    result = project.repairs.keep(*codes, dry_run=dry_run)
    say_changes(result)
    say(*(skip.message for skip in result.skipped))
    return result.ok


@click.command("recover")
@click.option("--all", "everything", is_flag=True, help="Also those past their lifetime.")
@options.changes
def recover_command(everything: bool, dry_run: bool, as_json: bool) -> None:
    """Queue the stranded proposals."""
    project = options.open_project()
    snapshot = project.files.begin(dry_run)
    stranded = project.intake.stranded(snapshot)
    lines = stranded.lines
    if everything:
        lines = stranded.expired + lines
    elif stranded.expired:
        say(f"Left out {counted(len(stranded.expired), 'expired proposal')}. Add --all to include them.")
    if stranded.kept:
        say(f"Left {counted(len(stranded.kept), 'proposal')} in worktrees that keep their own queue.")
    if doubt := stranded.doubt(lines):
        say(doubt)
    result = project.intake.recover(*lines, dry_run=dry_run)
    result.skipped += [Skipped("", SkipCode.UNREADABLE, message) for message in stranded.unreadable]
    if dry_run and not as_json:
        rows = []
        for line in lines:
            wave = line.wave
            if line.id in stranded.unsure:
                wave += " ?"
            rows.append((line, wave))
        print_records(snapshot, rows)
        result.messages = []
        if result.done:
            result.messages.append(f"would recover {counted(len(result.done), 'proposal')}.")
    report(result, as_json)
