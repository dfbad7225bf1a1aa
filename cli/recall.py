"""recall: printing the learnings on a topic."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_place, print_json, print_lines, say
from proposals_tui.model.delivery.recall import as_recalled, recalled_record
from proposals_tui.model.records.triggers import split_list


@click.command("recall")
@click.argument("words", nargs=-1)
@options.files
@options.reads
def recall_command(words: tuple[str, ...], files: tuple[str, ...], as_json: bool) -> None:
    """Print the best learnings on a topic or on files, whole."""
    project = options.open_project()
    found = project.recall(" ".join(words), split_list(files))
    if as_json:
        print_json([recalled_record(lesson, line) for lesson, line in found.items()])
    else:
        print_lines(as_recalled(found))
    if not found:
        say("No learning bears on that.")
        mention_place(project)
