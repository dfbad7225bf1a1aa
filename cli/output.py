"""Printing: data on stdout, messages on stderr, and record text never as terminal control."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NoReturn

import click

from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.filters import count_by_wave
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import row_text
from proposals_tui.model.records.text import counted, shortened, terminal_safe_json, visible
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store import Project

_SHORT_ID = 8
_WIDEST_COLUMN = 40
_PIPED_WIDTH = 200
_LEAST_OF_A_LESSON = 60
_MOST_MESSAGES = 50  # more than these are summarised
_SHOWN_IN_A_SUMMARY = 5


def _write(text: str, *, err: bool = False) -> None:
    click.echo(text.encode(errors="backslashreplace"), err=err)


def print_lines(lines: Iterable[str], *, err: bool = False) -> None:
    """Prints the lines with escapes for whatever a terminal would act on or hide."""
    safe = list(map(visible, lines))
    if safe:
        _write("\n".join(safe), err=err)


def say(*messages: str) -> None:
    """Prints each message on a line of stderr."""
    print_lines(messages, err=True)


def print_json(value: object) -> None:
    _write(terminal_safe_json(jsonline.dumps(value)))


def fail(message: str) -> NoReturn:
    """Says the message, and exits with 1."""
    say(*message.split("\n"))
    sys.exit(1)


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """Returns for each id its first characters, or the whole id if another begins with those too."""
    prefixes = {id_: id_[:_SHORT_ID] for id_ in ids}
    uses = Counter(prefixes.values())
    shared = {id_: id_ for id_, prefix in prefixes.items() if uses[prefix] > 1}
    return prefixes | shared


def print_table(rows: list[list[str]]) -> None:
    """Prints the rows in columns. The last column is free text, and is not padded."""
    rows = [list(map(visible, row)) for row in rows]
    widths = _column_widths(rows)[:-1]
    print_lines("  ".join([*map(str.ljust, row, widths), row[-1]]).rstrip() for row in rows)


def _column_widths(rows: list[list[str]]) -> list[int]:
    return [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*rows, strict=True)]


def print_records(snapshot: Snapshot, rows: Iterable[tuple[Line, str]]) -> None:
    """Prints a row for each record, with one column of the caller's choice."""
    short = short_ids(snapshot.index())
    lines, table = [], []
    for line, column in rows:
        lines.append(line)
        table.append([short.get(line.id, line.id), column, line.shown_confidence, line.type])
    taken = sum(width + 2 for width in _column_widths(table))
    room = max(_terminal_width() - taken, _LEAST_OF_A_LESSON)
    for line, row in zip(lines, table, strict=True):
        row.append(_fitted_text(line, room))
    print_table(table)


def _terminal_width() -> int:
    import shutil  # only tables need it

    return shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns


def _fitted_text(line: Line, room: int) -> str:
    """Returns a record's headline, or as much of an imported lesson as there is room for."""
    text = row_text(line)
    if text == line.headline:
        return text
    from proposals_tui.model.safety.secrets import mask  # slow to import

    return shortened(mask(text), room)


def mention_problems(snapshot: Snapshot) -> None:
    """Says how many bad lines were left out, and exits with 1 if a whole file could not be read."""
    problems = unusable(snapshot)
    bad_lines = sum(problem.number > 0 for problem in problems)
    if bad_lines:
        say(f"{counted(bad_lines, 'bad line')} left out. `proposals-tui check` says where and why.")
    files = [f"{problem.file}: {problem.message}." for problem in problems if not problem.number]
    if files:
        fail("\n".join(files))


def mention_place(project: Project) -> None:
    """Says so if this is the wrong folder, since its empty answer must not pass for an empty queue."""
    if project.is_mine:
        return
    if main := project.worktrees.main:
        say(f"This is a linked worktree. For the main checkout, add --root {main}")
    elif not project.exists():
        where = "Run this inside a project, give its folder as --root, or start one with `connect`."
        say(f"{project.root} has no .orchestrator folder. {where}")


def mention_waves(snapshot: Snapshot) -> None:
    """Says which waves are pending, for when the filters have matched nothing."""
    if waves := count_by_wave(snapshot.pending):
        say(f"The filters leave out all that is pending ({wave_counts(waves)}).")


def wave_counts(waves: Mapping[str, int]) -> str:
    """Returns the counts as “W1: 3, W2: 1”."""
    return ", ".join(f"{wave}: {count}" for wave, count in waves.items())


def report(result: Result, as_json: bool) -> NoReturn:
    """Prints what a command changed, and exits: with 1 if something that was asked for was not done."""
    if as_json:
        print_json(result.to_json())
    say_changes(result)
    say(*result.notes, *_summary_of_skips(result.skipped))
    if not (result.done or result.skipped or result.notes):
        say("Nothing matched.")
    if not result.ok:
        sys.exit(1)
    sys.exit(0)


def say_changes(result: Result) -> None:
    """Says what happened to each record, or what would have in a dry run."""
    messages = _summary_of_changes(result.messages)
    if result.dry_run:
        messages = [f"Dry run: {message}" for message in messages]
    say(*messages)


def _summary_of_changes(messages: list[str]) -> list[str]:
    """Returns the messages, or for very many the first few and a count."""
    if len(messages) <= _MOST_MESSAGES:
        return messages
    more = len(messages) - _SHOWN_IN_A_SUMMARY
    total = f"…and {more:,} more: {len(messages):,} changes in all. --json lists their ids."
    return [*messages[:_SHOWN_IN_A_SUMMARY], total]


def _summary_of_skips(skipped: list[Skipped]) -> list[str]:
    """Returns a line for each record that was skipped. Where very many share a code, most are counted."""
    totals = Counter(skip.code for skip in skipped)
    seen = Counter[str]()
    lines = []
    for skip in skipped:
        seen[skip.code] += 1
        total = totals[skip.code]
        if total <= _MOST_MESSAGES or seen[skip.code] <= _SHOWN_IN_A_SUMMARY:
            lines.append(": ".join(filter(None, (skip.id, skip.code, skip.message))))
        elif seen[skip.code] == total:
            more = total - _SHOWN_IN_A_SUMMARY
            lines.append(f"…and {more:,} more: {total:,} skipped as {skip.code} in all. --json lists them.")
    return lines


def report_holds(result: Result, as_json: bool) -> None:
    """Reports the result of a command that has --force, and offers that flag where it would help."""
    try:
        report(result, as_json)
    finally:
        holds = {skip.code for skip in result.skipped if isinstance(skip.code, WarningCode)}
        if holds - {WarningCode.REPLACES}:  # a correction is accepted on its own, forced or not
            say("Add --force to go ahead anyway.")
