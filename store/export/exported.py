"""The exported blocks in a project: which files an agent loads, and which blocks are behind.

The answers rest on the files, so they hold in a teammate's clone too. The hook asks, so this imports little.
"""

from __future__ import annotations

import os
import re

from proposals_tui.model.export.block import blocks_in, fence_after, without_blocks
from proposals_tui.model.export.instruction_files import INSTRUCTION_FILES
from proposals_tui.store.agents.known import known_agents
from proposals_tui.store.disk.door import readable_path
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.model.export.block import Block
    from proposals_tui.store.agents.agent import Agent

_RULES = ".claude/rules"
_OTHER_EXPORTS = "exports.json"
_DEEPEST_IMPORT = 4
_MOST_IMPORTS = 300
_MOST_BYTES = 2**25


class ExportedFile:
    """A file that has our block. `name` is its path from the project's root."""

    def __init__(self, name: str, block: Block) -> None:
        self.name = name
        self.block = block

    def is_behind(self, lessons: Iterable[Lesson]) -> bool:
        """Returns whether an export of these live lessons would change the block."""
        from proposals_tui.model.export.markdown import chosen_for_export, markdown_of

        return not self.block.holds(markdown_of(chosen_for_export(lessons, general=self.block.is_general)))

    @property
    def command(self) -> str:
        """Returns the command that updates the block, when it is run in the project's root."""
        return export_command(self.name, general=self.block.is_general)


def export_command(file: str, *, general: bool) -> str:
    """Returns the command that exports to this file, as a shell takes it."""
    import shlex

    if general:
        return f"proposals-tui export --general --to {shlex.quote(file)}"
    return f"proposals-tui export --to {shlex.quote(file)}"


def exported_files(root: str) -> list[ExportedFile]:
    """Returns each file that has a block, once however many links lead to it."""
    found: dict[str, ExportedFile] = {}
    for name, content in _files_that_may_have_a_block(root).items():
        for block in blocks_in(content)[:1]:
            found.setdefault(os.path.realpath(os.path.join(root, name)), ExportedFile(name, block))
    return list(found.values())


def files_to_watch(folder: str) -> list[str]:
    """Returns the paths, existing or not, whose change can alter an answer of this module or this list."""
    names = [*_files_that_may_have_a_block(folder), _RULES]
    names += [agent.config_file for agent in known_agents()]  # a config can name other instruction files
    return [
        *(os.path.join(folder, name) for name in names),
        PrivateFile(StoreFolder.of(folder), _OTHER_EXPORTS).path,
    ]


def files_loaded_by(agent: Agent, folder: str) -> dict[str, bytes]:
    """Returns the content of each file that the agent loads as it starts in `folder`, by its name."""
    files = _contents(folder, agent.instruction_files(folder))
    if agent.loads_rules:
        files |= _contents(folder, _rule_names(folder))
    for_all_paths = [name for name, content in files.items() if not _is_for_some_paths(content)]
    files = {name: files[name] for name in agent.without_excluded(folder, for_all_paths)}
    return _with_imports(folder, files) if agent.follows_imports else files


def remember(root: str, name: str) -> None:
    """Keeps the name of an exported file, unless it would be found anyway. Raises OSError."""
    if name not in _files_that_may_have_a_block(root):
        PrivateFile(StoreFolder.of(root), _OTHER_EXPORTS).update(
            lambda kept: {"files": [*_names_in(kept), name]}
        )


def _names_in(kept: dict[str, object]) -> list[str]:
    names = kept.get("files")
    if not isinstance(names, list):
        return []
    return [name for name in names if isinstance(name, str)]


def _files_that_may_have_a_block(root: str) -> dict[str, bytes]:
    names = [
        *INSTRUCTION_FILES,  # also those that no agent loads now, since one can shut out another
        *_rule_names(root),
        *_names_in(PrivateFile(StoreFolder.of(root), _OTHER_EXPORTS).read()),
    ]
    for agent in known_agents():
        names += [name for name in agent.instruction_files(root) if not name.startswith("../")]
    return _with_imports(root, _contents(root, names))


def _contents(folder: str, names: Iterable[str]) -> dict[str, bytes]:
    return {name: _read(folder, name) for name in dict.fromkeys(names)}


def _read(folder: str, name: str) -> bytes:
    """Returns a file's bytes, or none if it is no regular file, or can't or must not be read."""
    path = os.path.isfile(os.path.join(folder, name)) and readable_path(folder, name)
    if not path:
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(min(os.path.getsize(path), _MOST_BYTES))
    except OSError:
        return b""


def _rule_names(folder: str) -> list[str]:
    if not readable_path(folder, _RULES):
        return []
    names = []
    for inner_folder, _, files in os.walk(os.path.join(folder, _RULES)):
        prefix = os.path.relpath(inner_folder, folder)
        names += [f"{prefix}/{file}" for file in files if file.endswith(".md")]
    return sorted(names)


def _is_for_some_paths(rule: bytes) -> bool:
    """Returns whether the rule's front matter names paths. It is then not loaded at the start."""
    text = rule.removeprefix(b"\xef\xbb\xbf")
    front_matter = text.partition(b"\n---")[0]
    return text.startswith(b"---") and any(key in front_matter for key in (b"\npaths:", b"\napplyTo:"))


def _with_imports(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """Returns these files, and those within the folder that they import, directly or through others."""
    found = dict(files)
    latest = files
    for _ in range(_DEEPEST_IMPORT):
        names: list[str] = []
        for name, content in latest.items():
            names += [imported for imported in _imports(name, content) if imported not in found]
        latest = _contents(folder, names[:_MOST_IMPORTS])
        found |= latest
    return found


def _imports(name: str, content: bytes) -> Iterator[str]:
    """Yields the name of each file that is written as `@path`, outside code and comments."""
    if b"@" not in content:
        return
    text = without_blocks(content).removeprefix(b"\xef\xbb\xbf")
    fence = b""
    for line in re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", text).splitlines():
        fence = fence_after(line, fence)
        if fence or b"@" not in line:
            continue
        prose = re.sub(rb"`[^`]*`", b"code", line)
        for target in re.findall(rb"(?<!\S)@([^\s#]+)", prose):
            path = os.path.normpath(os.path.join(os.path.dirname(name), target.decode(errors="replace")))
            if path.isprintable() and not path.startswith(("/", "~", "../")):
                yield path
