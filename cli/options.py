"""The options and arguments that several commands share."""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from proposals_tui.model.codes import Via

if TYPE_CHECKING:
    from proposals_tui.model.records.filters import Filter
    from proposals_tui.store import Project

F = TypeVar("F", bound=Callable[..., Any])

ROOT = "proposals_tui.root"
MINE = "proposals_tui.mine"
DEMO = "proposals_tui.demo"


def open_project(via: Via = Via.CLI, ctx: click.Context | None = None) -> "Project":
    """Returns the store that --mine or --root names, or else the nearest. It reports to the terminal."""
    from proposals_tui.cli.output import say
    from proposals_tui.cli.progress import attending
    from proposals_tui.store import Project
    from proposals_tui.store.errors import explained

    ctx = ctx or click.get_current_context()
    given = ctx.meta.get(ROOT)
    with explained("find the current folder"):
        if DEMO in ctx.meta:
            project = Project.of_demo(ctx.meta[ROOT], via=via)
            project = project.mine if MINE in ctx.meta else project
        elif MINE in ctx.meta:
            project = Project.of_user(via=via)
        else:
            project = Project(given, via=via) if given else Project.find(via=via)
    if via is Via.CLI:
        project.files.progress_scope = partial(attending, ctx, time.monotonic())
    project.files.tell_finished(say)
    ctx.call_on_close(project.prepare_hook)
    return project


def _keep_root(ctx: click.Context, _param: click.Parameter, value: Path | None) -> None:
    if value:
        ctx.meta[ROOT] = value


def _keep_mine(ctx: click.Context, _param: click.Parameter, value: bool) -> None:
    if value:
        ctx.meta[MINE] = True


def _finite(_ctx: click.Context, _param: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("nan is not a number from 0 to 1.")
    return value


def _proposable(_ctx: click.Context, _param: click.Parameter, value: str | None) -> str | None:
    from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES

    if value is not None and value not in PROPOSABLE_TYPES:
        raise click.BadParameter(f"{value!r} is not one of {', '.join(PROPOSABLE_TYPES)}.")
    return value


def _session_name(_ctx: click.Context, _param: click.Parameter, value: str | None) -> str | None:
    from proposals_tui.store.host.run import SESSION_NAME

    if value is not None and not SESSION_NAME.fullmatch(value):
        raise click.BadParameter("use only letters, digits and . _ : / -")
    return value


def complete_pending(ctx: click.Context, _param: click.Parameter, prefix: str) -> list[CompletionItem]:
    from proposals_tui.model.records.text import visible
    from proposals_tui.store.host.run import SESSION_NAME

    # An id is record text too: offer only those that a shell takes as one plain word.
    return [
        CompletionItem(line.id, help=visible(line.subject).encode(errors="replace").decode())
        for line in open_project(ctx=ctx).read().pending
        if line.id.startswith(prefix) and SESSION_NAME.fullmatch(line.id) and not line.id.startswith("-")
    ]


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _confidence(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, type=click.FloatRange(0, 1), callback=_finite, metavar="X", help=help)


project_root = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=_keep_root,
    expose_value=False,
    metavar="DIR",
    help="The project's folder. Default: the nearest one upwards.",
)
_mine = click.option(
    "--mine",
    is_flag=True,
    callback=_keep_mine,
    expose_value=False,
    help="Your own learnings, in place of a project's.",
)
root: Callable[[Any], Any] = stacked(project_root, _mine)
wave = click.option("--wave", metavar="W", help="Only this wave.")
type_ = click.option("--type", "type_", callback=_proposable, metavar="T", help="Only this type.")
min_confidence: Callable[[Any], Any] = _confidence("--min-confidence", "Only confidence of at least X.")
below: Callable[[Any], Any] = _confidence("--below", "Only confidence below X.")
files = click.option(
    "--files",
    metavar="A,B",
    multiple=True,
    help="Files, from the project's root. Comma-separated, or repeated.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run = click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
force = click.option("--force", is_flag=True, help="Go ahead despite a duplicate, secret or hidden text.")
session = click.option(
    "--session", metavar="NAME", callback=_session_name, help="The source_session. Default: the host's."
)
one_id = click.argument("id_", metavar="ID", shell_complete=complete_pending)

filters: Callable[[Any], Any] = stacked(wave, type_, min_confidence, below)
selection: Callable[[Any], Any] = stacked(
    click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=complete_pending),
    filters,
    click.option("--all", "everything", is_flag=True, help="Every pending proposal."),
)
reads: Callable[[Any], Any] = stacked(root, as_json)
changes: Callable[[Any], Any] = stacked(root, dry_run, as_json)
# For the commands in which --mine says whom a lesson is for.
changes_project: Callable[[Any], Any] = stacked(project_root, dry_run, as_json)
fields: Callable[[Any], Any] = stacked(
    click.option("--type", metavar="T", help="The kind of lesson."),
    click.option("--subject", metavar="TEXT", help="Up to 100 characters."),
    click.option("--insight", metavar="TEXT", help="Up to 2000 characters."),
    click.option("--evidence", metavar="TEXT", help="Up to 5000 characters."),
    click.option("--confidence", metavar="X", help="From 0 to 1."),
    click.option("--file-paths", metavar="PATHS", multiple=True, help="Comma-separated, or repeated."),
    click.option("--file-globs", metavar="A,B", multiple=True, help="Patterns as in .gitignore, up to 20."),
    click.option("--cues", metavar="A,B", multiple=True, help="Phrases that bring it up, up to 8."),
    click.option(
        "--guard", "guards", metavar="TEXT", multiple=True, help="What it stops: 'run git stash'. Up to 6."
    ),
)
corrections: Callable[[Any], Any] = stacked(
    fields,
    click.option(
        "--cited-paths", is_flag=True, help="Add the files that it cites, and follow those that moved."
    ),
    click.option(
        "--lead", type=click.IntRange(1), metavar="N", help="Start the insight with its Nth sentence."
    ),
)


def selected(ids: tuple[str, ...], everything: bool, **given: Any) -> "tuple[tuple[str, ...], Filter]":
    """Returns the ids and the filter that `selection` collected. Only one of the two may be given."""
    from proposals_tui.model.records.filters import Filter

    chosen = Filter(given["wave"], given["type_"], given["min_confidence"], given["below"])
    if bool(ids) == (everything or chosen.is_set):
        raise click.UsageError("Give either ids, or filters such as --wave W1, or --all.")
    return ids, chosen


def given_fields(values: dict[str, Any]) -> dict[str, Any]:
    """Returns the record fields that `fields` collected, in the schema's order."""
    from proposals_tui.model.records.editing import EDITABLE, number_or_text
    from proposals_tui.model.records.triggers import split_list, tidy_guards, without_braces

    readers: dict[str, Callable[[Any], Any]] = {
        "confidence": number_or_text,
        "file_paths": split_list,
        "file_globs": lambda given: without_braces(split_list(given)),
        "cues": split_list,
        "guards": tidy_guards,
    }
    return {name: readers.get(name, str)(values[name]) for name in EDITABLE if values[name] not in (None, ())}


def correction(values: dict[str, Any]) -> dict[str, Any]:
    """Returns the arguments of an edit, from what `corrections` collected. Its paths may hold globs."""
    from proposals_tui.model.records.triggers import Triggers, without_braces

    fields = given_fields(values)
    typed = Triggers.typed(fields.get("file_paths", []))
    if typed.globs:
        fields["file_paths"] = typed.paths
        fields["file_globs"] = without_braces(typed.globs + fields.get("file_globs", []))
    given = {"fields": fields, "cited_paths": values["cited_paths"], "lead": values["lead"]}
    if not any(given.values()):
        raise click.UsageError("Give a field to change, such as --subject TEXT.")
    return given
