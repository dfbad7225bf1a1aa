"""Exporting the live learnings as Markdown, or into a marked block of a file."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.delivery.moved import at_new_names
from proposals_tui.model.export.block import Block, UnusableFile, blocks_in, the_block_in, with_block
from proposals_tui.model.export.markdown import Export, chosen_for_export, text_in_item
from proposals_tui.model.files import layout
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.connecting import connected
from proposals_tui.store.agents.known import agent_named, known_agents
from proposals_tui.store.commit.workspace import Workspace, refuse_agents
from proposals_tui.store.disk.paths import require_regular
from proposals_tui.store.disk.users_file import replace_content, turn_to_write
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.export import exported
from proposals_tui.store.export.exported import ExportedFile
from proposals_tui.store.git.renames import Renames
from proposals_tui.store.git.sharing import would_commit

_STORE = FILE_NAMES[Role.LEARNINGS]
_MOST_NAMED = 10
# Without it, Cursor loads a rule only when a prompt names it.
_CURSORS_FRONT_MATTER = b"---\ndescription: Lessons learned in this project\nalwaysApply: true\n---\n"


class Exporting:
    """Makes a project's export, writes it to a file, and says which agents will get it."""

    def __init__(self, files: Workspace, root: Path) -> None:
        """`root` is the project in the checkout that gets the export, which may be a linked worktree."""
        self._files = files
        self._root = root

    def export(self, *, general: bool) -> Export:
        """Returns the live learnings, or with `general` only those for any task."""
        # Late, since every quit of the screen asks `behind`, and most projects have no block.
        from proposals_tui.model.delivery.as_lesson import as_lesson, why_unfit

        now = time.time()
        stored = self._files.begin(dry_run=True).learnings.records
        lines = {as_lesson(line): line for line in stored}
        lessons = []
        left_out = []
        expired = 0
        for lesson in chosen_for_export(lines, general=general):
            if lesson.has_expired(now):
                expired += 1
                continue
            why = why_unfit(lines[lesson])
            if why:
                left_out.append(f"Left out {lesson.short_id}: {why}.")  # by id, since its text may be secret
            else:
                lessons.append(lesson)
        if len(left_out) > _MOST_NAMED:
            left_out[_MOST_NAMED:] = [f"Left out {len(left_out) - _MOST_NAMED:,} more."]
        if expired:
            left_out.append(f"Left out {counted(expired, 'expired learning')}.")
        new_names = Renames(str(self._root), lessons).names
        return Export([at_new_names(lesson, new_names) for lesson in lessons], left_out, is_general=general)

    def write(self, file: Path, export: Export, *, force: bool = False) -> Result:
        """Brings the block in this file up to date. `done` is empty if it already was."""
        refuse_agents()
        name = self._name_of(file)
        path = self._real_path(file)
        if not self._files.folder.is_in_project and would_commit(path):
            raise StoreError(
                f"Git would commit {name}, and these lessons are your own. Name a file that it ignores."
            )
        with explained(f"write {name}"), turn_to_write(path):
            content = _content_of(path)
            block = _block_of(content, name)
            self._refuse_without_store(block)
            if block and _is_current(block, export):
                result = Result(notes=[f"{name} is up to date."])
            else:
                if block and not force:
                    _refuse_to_lose_an_edit(block, export, name)
                if file.suffix == ".mdc" and not content.strip():
                    content = _CURSORS_FRONT_MATTER
                replace_content(path, with_block(content, export.markdown, general=export.is_general))
                result = Result(
                    [name], messages=[f"Exported {counted(len(export.lessons), 'learning')} to {name}."]
                )
        self._remember(name)
        result.notes += export.left_out + self.gaps(file, export)
        return result

    def why_behind(self, file: Path, export: Export) -> str:
        """Returns a sentence on how the file differs from this export. It is empty if it does not."""
        name = self._name_of(file)
        with explained(f"read {name}"):
            block = _block_of(_content_of(self._real_path(file)), name)
        self._refuse_without_store(block)
        command = exported.export_command(os.path.relpath(file), general=export.is_general)
        if block is None:
            return f"{name} has no exported block. `{command}` writes one."
        if block.holds(export.markdown):
            return ""
        if _has_an_edit_to_lose(block, export):
            return f"The block in {name} was edited by hand. `{command} --force` overwrites it."
        if block.is_general and not export.is_general:
            return f"{name} was exported with --general. Check it with --general too."
        return f"{name} is behind the learnings. `{command}` updates it."

    def files(self) -> list[ExportedFile]:
        """Returns the project's files that have a block."""
        return exported.exported_files(str(self._root))

    def behind(self) -> list[ExportedFile]:
        """Returns the files whose block an export would change. Without a usable store, there are none."""
        files = self.files()
        if not files or not self._has_store():
            return []
        try:
            lessons = self.export(general=False).lessons
        except StoreError:
            return []
        return [file for file in files if file.is_behind(lessons)]

    def readers_of(self, file: Path) -> list[Agent]:
        """Returns the agents, connected or not, that load this file as they start."""
        return [agent for agent in known_agents() if self._loads(agent, file)]

    def gaps(self, file: Path, export: Export) -> list[str]:
        """Returns a sentence for each connected agent that will not get all of this export."""
        sentences: list[str] = []
        for agent in map(agent_named, connected(self._root)):
            sentences += self._gaps_of(agent, file, export)
        return sentences

    def _gaps_of(self, agent: Agent, file: Path, export: Export) -> Iterator[str]:
        name = self._name_of(file)
        limit = agent.instruction_limit(str(self._root))
        if not self._loads(agent, file):
            loaded = exported.files_loaded_by(agent, str(self._root)).values()
            if not any(block.holds(export.markdown) for content in loaded for block in blocks_in(content)):
                yield self._why_not_loaded(agent, name)
        elif limit is not None and file.exists() and file.stat().st_size > limit:
            size = math.ceil(file.stat().st_size / 1024)
            cut = f"{agent.title} cuts {name} at {round(limit / 1024, 1):g} KiB, and it has {size:,} KiB"
            if export.is_general:
                yield f"{cut}. Shorten the file, or move the block to its top."
            else:
                yield f"{cut}. Export only those for any task (--general), or shorten the file."

    def _loads(self, agent: Agent, file: Path) -> bool:
        names = exported.files_loaded_by(agent, str(self._root))
        return any(_is_same_file(self._root / name, file) for name in names)

    def _why_not_loaded(self, agent: Agent, name: str) -> str:
        own = agent.instruction_files(str(self._root))
        if name in own:
            return f"{agent.title} is set not to load {name} at the start. Export to another file too."
        existing = [one for one in own if (self._root / one).is_file()]
        if existing:
            why = f"{agent.title} ignores {name}: it loads {existing[0]}."
        else:
            why = f"{agent.title} does not load {name}: it looks for {own[0]}."
        instead = next((one for one in existing if not one.startswith("../")), own[0])
        where = instead if existing and instead != existing[0] else "that file"
        if not agent.follows_imports or os.path.isabs(name):
            return f"{why} Export to {where} too."
        path = os.path.relpath(self._root / name, (self._root / instead).parent)
        return f"{why} Put the line @{path} in {where}, or export to it too."

    def _name_of(self, file: Path) -> str:
        """Returns the file's path from the project's root, or its full path if it is elsewhere."""
        full = Path(os.path.abspath(file))
        # The root itself may be reached through a symlink.
        for folder in reversed(full.parents):
            if os.path.realpath(folder) == str(self._root):
                return str(full.relative_to(folder))
        return str(full)

    def _real_path(self, file: Path) -> Path:
        """Returns where the file's symlinks lead. Raises StoreError if no block belongs there."""
        name = self._name_of(file)
        path = Path(os.path.realpath(file))
        if path.is_relative_to(self._root):
            folders = str(path.relative_to(self._root)).lower().split("/")
            if ".git" in folders or layout.STORE in folders:
                raise StoreError(f"{name} is a file of git or of the store. Name one such as AGENTS.md.")
        elif not os.path.isabs(name):
            # Whoever made the repository chose that link, and it could lead to any file of this user.
            raise StoreError(
                f"{name} leads out of the project by a symlink, to {path}. "
                "If the lessons belong there, give that path to `export --to`."
            )
        if os.path.islink(file) and path.suffix.lower() not in (".md", ".mdc"):
            raise StoreError(
                f"{name} leads by a symlink to {path}, which is not Markdown. "
                "If the lessons belong there, give that path to `export --to`."
            )
        return path

    def _has_store(self) -> bool:
        return os.path.exists(self._files.folder.watched(_STORE))

    def _refuse_without_store(self, block: Block | None) -> None:
        """Raises StoreError in a clone that has the export and no store, where the block would be emptied."""
        has_lessons = block and any(map(text_in_item, block.body.splitlines()))
        if not self._has_store() and (has_lessons or not self._files.folder.exists()):
            raise StoreError(
                f"{self._files.root} has no store of learnings ({_STORE}). "
                "Run this where the lessons are reviewed, or give that folder as --root."
            )

    def _remember(self, name: str) -> None:
        if not os.path.isabs(name):
            with suppress(OSError):  # all that is lost is the reminder that the file is behind
                exported.remember(str(self._root), name)


def _content_of(path: Path) -> bytes:
    try:
        require_regular(path.stat().st_mode)
    except FileNotFoundError:
        return b""
    return path.read_bytes()


def _block_of(content: bytes, name: str) -> Block | None:
    try:
        return the_block_in(content)
    except UnusableFile as error:
        raise StoreError(f"{name} {error}.") from None


def _is_current(block: Block, export: Export) -> bool:
    """Returns whether the lessons, and all around them, are what the export would write."""
    has_our_frame = block.is_shielded and block.is_general == export.is_general and not block.is_edited()
    return has_our_frame and block.holds(export.markdown)


def _has_an_edit_to_lose(block: Block, export: Export) -> bool:
    # After a merge in git, a block can be right in all but its checksum.
    says_the_same = block.holds(export.markdown) or block.is_reformatted_from(export.markdown)
    return block.is_edited() and not says_the_same


def _refuse_to_lose_an_edit(block: Block, export: Export, name: str) -> None:
    if _has_an_edit_to_lose(block, export):
        raise StoreError(
            f"The block in {name} was edited by hand, so it was left as it is. Make that change in "
            "the learnings, or move it out of the block. Then `export` with --force overwrites it."
        )


def _is_same_file(one: Path, other: Path) -> bool:
    """Returns whether both names lead to one file, which need not exist yet."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return os.path.realpath(one) == os.path.realpath(other)
