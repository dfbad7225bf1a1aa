"""Printing: data on stdout, messages on stderr, and record text never as terminal control."""

import sys
from collections.abc import Iterable, Mapping
from typing import NoReturn

import click

from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.filters import count_by_wave
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, terminal_safe_json, visible
from proposals_tui.model.result import Result
from proposals_tui.store import Project

_SHORT_ID = 8


def _write(text: str, *, err: bool = False) -> None:
    click.echo(text.encode(errors="backslashreplace"), err=err)


def print_lines(lines: Iterable[str], *, err: bool = False) -> None:
    if safe := list(map(visible, lines)):
        _write("\n".join(safe), err=err)


def say(*messages: str) -> None:
    print_lines(messages, err=True)


def print_json(value: object) -> None:
    _write(terminal_safe_json(jsonline.dumps(value)))


def fail(message: str) -> NoReturn:
    say(*message.split("\n"))
    sys.exit(1)


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """For each id, a prefix that no other begins with."""
    ordered = sorted(ids)
    return {
        id_: id_
        if any(o.startswith(id_[:_SHORT_ID]) for o in ordered[max(0, at - 1) : at + 2] if o != id_)
        else id_[:_SHORT_ID]
        for at, id_ in enumerate(ordered)
    }


def print_table(rows: list[list[str]]) -> None:
    """The last column is free text, and is not padded."""
    rows = [list(map(visible, row)) for row in rows]
    widths = [min(40, max(map(len, column))) for column in zip(*rows, strict=True)][:-1]
    print_lines("  ".join([*map(str.ljust, row, widths), row[-1]]).rstrip() for row in rows)


def print_records(snapshot: Snapshot, rows: Iterable[tuple[Line, str]]) -> None:
    """A row for each record, with one column of the caller's choice."""
    short = short_ids(snapshot.index())
    print_table(
        [
            [
                short.get(line.id, line.id),
                column,
                line.shown_confidence,
                line.type,
                line.headline,
            ]
            for line, column in rows
        ]
    )


def mention_problems(snapshot: Snapshot) -> None:
    """Ends with exit 1 if a whole file could not be read."""
    problems = unusable(snapshot)
    if bad_lines := sum(problem.number > 0 for problem in problems):
        say(f"{counted(bad_lines, 'bad line')} left out. `proposals-tui check` says where and why.")
    if files := [f"{problem.file}: {problem.message}." for problem in problems if not problem.number]:
        fail("\n".join(files))


def mention_place(project: Project) -> None:
    """An empty answer from the wrong folder must not pass for an empty queue."""
    if main := project.worktrees.main:
        say(f"This is a linked worktree. For the main checkout, add --root {main}")
    elif not project.exists():
        where = "Run this inside a project, give its folder as --root, or start one with `connect`."
        say(f"{project.root} has no .orchestrator folder. {where}")


def mention_waves(snapshot: Snapshot) -> None:
    if waves := count_by_wave(snapshot.pending):
        say(f"The filters leave out all that is pending ({wave_counts(waves)}).")


def wave_counts(waves: Mapping[str, int]) -> str:
    return ", ".join(f"{wave}: {count}" for wave, count in waves.items())


def report(result: Result, as_json: bool) -> NoReturn:
    """The end of every command that changes something."""
    if as_json:
        print_json(result.to_json())
    say(*(f"Dry run: {message}" if result.dry_run else message for message in result.messages))
    say(*result.notes)
    say(*(": ".join(filter(None, (skip.id, skip.code, skip.message))) for skip in result.skipped))
    if not (result.done or result.skipped or result.notes):
        say("Nothing matched.")
    sys.exit(0 if result.ok else 1)


def report_holds(result: Result, as_json: bool) -> None:
    """The end of a command that has --force."""
    try:
        report(result, as_json)
    finally:
        if any(isinstance(skip.code, WarningCode) for skip in result.skipped):
            say("Add --force to go ahead anyway.")
