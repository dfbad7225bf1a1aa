"""status."""

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import mention_place, mention_problems, print_json, print_lines, wave_counts
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.records.filters import count_by_wave
from proposals_tui.model.records.text import counted


@click.command("status")
@options.reads
def status_command(as_json: bool) -> None:
    """Count the pending proposals and the problems."""
    project = options.open_project()
    snapshot = project.read()
    pending, waves, problems = snapshot.pending, count_by_wave(snapshot.pending), len(unusable(snapshot))
    if as_json:
        print_json(
            {
                "root": str(project.root),
                "pending": len(pending),
                "problems": problems,
                "oldest_created_at": pending[0].record["created_at"] if pending else None,
                "waves": [{"wave_id": wave, "pending": count} for wave, count in waves.items()],
            }
        )
    else:
        by_wave = wave_counts(waves)
        counts = f"{len(pending)} pending{f' ({by_wave})' if waves else ''}, {counted(problems, 'problem')}"
        print_lines([counts, f"in {project.root}"])
    mention_place(project)
    if any(table.fault for table in snapshot.tables.values()):
        mention_problems(snapshot)
