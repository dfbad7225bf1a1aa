"""The menu that exports the learnings to an instruction file."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.export.instruction_files import INSTRUCTION_FILES
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.store import Project, StoreError
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request, refusal
from proposals_tui.tui.widgets.drawing import Prose

if TYPE_CHECKING:
    from proposals_tui.model.export.markdown import Export


class _Target(NamedTuple):
    """A file to export to, by its path from the project's root."""

    name: str
    general: bool
    has_block: bool = False
    is_edited: bool = False


def export_menu(context: Context) -> Reply:
    """Returns a menu with each file that has a block, and then the files that could get one."""
    project = context.opened.project
    targets = _targets(project)
    if not project.read().learnings.records and not targets[0].has_block:
        return Message("There is nothing to export yet. Accept a proposal first.")
    try:
        exports = {general: project.exporting().export(general=general) for general in (False, True)}
    except StoreError as error:
        return refusal(str(error))
    return Menu(context, "Export", [_option(context, one, exports[one.general]) for one in targets])


def _targets(project: Project) -> list[_Target]:
    targets = [
        _Target(file.name, file.block.is_general, has_block=True, is_edited=file.block.is_edited())
        for file in project.exporting().files()
    ]
    taken = [(project.here.root / target.name).resolve() for target in targets]
    # Only AGENTS.md is made if it is missing. A new CLAUDE.md would stop Claude from loading AGENTS.md.
    existing = [name for name in INSTRUCTION_FILES if (project.here.root / name).is_file()]
    names = ["AGENTS.md", *existing]
    names.sort(key=lambda name: not (project.here.root / name).is_file())
    for name in names:
        path = (project.here.root / name).resolve()
        if path not in taken:
            taken.append(path)
            targets += [_Target(name, general=False), _Target(name, general=True)]
    return targets


def _option(context: Context, target: _Target, export: "Export") -> Option:
    project = context.opened.project
    lessons = counted(len(export.lessons), "learning")
    if target.general:
        lessons += " for any task"
    if target.has_block:
        title = f"Update {target.name}: {lessons}"
    else:
        title = f"Export {lessons} to {target.name}"
    readers = project.exporting().readers_of(project.here.root / target.name)
    size = len(export.markdown.encode())
    kibibytes = max(1, round(size / 1024))

    def describe(prose: Prose) -> None:
        prose.add(
            f"Keeps them in one marked block of {kibibytes:,} KiB. The rest of the file stays as it is."
        )
        if readers:
            titles = ", ".join(agent.title for agent in readers)
            prose.add(f"Agents that load the file, even without this program: {titles}.")
        if readers and any(lesson.is_tied for lesson in export.lessons):
            prose.add("They then read all of these at every start, and the hook still gives each.")
        for agent in readers:
            limit = agent.instruction_limit(str(project.here.root))
            if limit is not None and size > limit:
                prose.add(f"{agent.title} reads only the first {limit:,} bytes of the file.", "warn")
        prose.add("Commit it to share them. Undo does not take an export back.")
        if target.is_edited:
            prose.add("Someone has edited the block by hand. You will be asked before that is lost.", "warn")

    return Option(title, describe, partial(_request, context, target))


def _request(context: Context, target: _Target) -> Reply:
    project = context.opened.project

    def write(*, dry_run: bool) -> Result:
        if dry_run:  # only a request that asks first has one, and this has its own question
            return Result(dry_run=True)
        exporting = project.exporting()
        export = exporting.export(general=target.general)
        return exporting.write(project.here.root / target.name, export, force=target.is_edited)

    def then(_result: Result) -> None:
        context.opened.gaps = context.opened.find_gaps()

    request = Request("Export", "", write, [], then=then)
    if target.is_edited:
        why = "Someone has edited it by hand, and that edit will be lost."
        return Confirm(context, f"Overwrite the block in {target.name}?", [why], request)
    return request
