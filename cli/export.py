"""export: the live learnings as Markdown, for agents and teammates who don't have this program."""

from pathlib import Path

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import fail, mention_place, mention_problems, print_lines, say


@click.command("export")
@click.option("--general", is_flag=True, help="Only the learnings for any task.")
@click.option(
    "--to",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Keep them in a marked block of FILE, such as AGENTS.md. The rest of it stays as it is.",
)
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if FILE is behind.")
@click.option("--force", is_flag=True, help="Overwrite a block that someone has edited.")
@options.root
def export_command(general: bool, file: Path | None, check: bool, force: bool) -> None:
    """Print the learnings as Markdown, or keep them in a file.

    Those that have expired are left out, and so are those that may hold a secret.
    """
    if file is None and (check or force):
        raise click.UsageError("--check and --force need a file. Add --to FILE, such as --to AGENTS.md.")
    if file in (Path("-"), Path()):
        raise click.UsageError("--to needs a file's name, such as AGENTS.md. To print, leave --to out.")
    project = options.open_project()
    exporting = project.exporting()
    export = exporting.export(general=general)
    mention_problems(project.read())
    if file is None:
        mention_place(project)
        print_lines(export.markdown.splitlines())
        say(*export.left_out)
    elif check:
        why_behind = exporting.why_behind(file, export)
        if why_behind:
            fail(why_behind)
        say(f"{file} is up to date.", *export.left_out, *exporting.gaps(file, export))
    else:
        result = exporting.write(file, export, force=force)
        say(*result.messages, *result.notes)
