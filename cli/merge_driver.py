"""The command `merge-driver`, which git runs to merge the shared files."""

import sys
from pathlib import Path

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_lines, say
from proposals_tui.store.git.merging import merge_files


@click.command("merge-driver")
@click.argument(
    "files",
    nargs=-1,
    metavar="BASE OURS THEIRS",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--install", is_flag=True, help="Have git use it in this repository.")
@options.root
def merge_driver_command(files: tuple[Path, ...], install: bool) -> None:
    """Merge two versions of a shared file into OURS, for git. Exit 1 on a conflict."""
    if (install and files) or (not install and len(files) != 3):
        raise click.UsageError("Give three files, BASE OURS THEIRS, or else --install alone.")
    if install:
        for message in options.open_project().repairs.install_merge_driver():
            print_lines([message])
        return
    merged = merge_files(*files)
    for line in merged.disputed:
        say(f"Both sides changed {line.label}, so the file has both versions.")
    if merged.disputed:
        say("`proposals-tui check`, or Problems on the screen, says how to settle that.")
    sys.exit(int(bool(merged.conflicts)))
