"""Where Claude Code keeps its notes on a project."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from proposals_tui.model.records.jsonline import object_in
from proposals_tui.model.records.text import utf16_length
from proposals_tui.store.agents.consent import record_of_connections, update_connections
from proposals_tui.store.disk.door import RefusedLink, own_path, readable_path
from proposals_tui.store.disk.origin import OWN, by_git
from proposals_tui.store.disk.paths import read_from_project, read_small
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import explain
from proposals_tui.store.git.checkouts import top_of_checkout

_LONGEST_SLUG = 200
_LOCAL_SETTINGS = ".claude/settings.local.json"
_SETTING = "autoMemoryDirectory"
_REFUSED = f"refused {_SETTING}"  # a key in the record of connections
# The last two have a folder for each subagent.
_FOLDERS_IN_THE_PROJECT = (".claude/memory", ".claude/agent-memory", ".claude/agent-memory-local")


def memory_folders(root: Path) -> list[Path]:
    """Returns the folders of Claude's memory that exist, its subagents' too."""
    folders = _own_memory(root)
    for name in _FOLDERS_IN_THE_PROJECT:
        with suppress(RefusedLink):
            folders.append(Path(own_path(root, name)))
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def refused(root: Path) -> Iterator[tuple[str, str]]:
    """Yields each file that would lead to more notes if it were believed, with the reason why it is not."""
    for name in _FOLDERS_IN_THE_PROJECT:
        try:
            if os.path.isdir(root / name):
                own_path(root, name)
        except RefusedLink as refusal:
            yield name, explain(refusal)
    moved_to = _moved_by(read_from_project(root, _LOCAL_SETTINGS))
    if moved_to is not None and not _is_setting_own(root, moved_to):
        why = f"it may have come with the project, so its {_SETTING} is not followed"
        yield _LOCAL_SETTINGS, f"{why}. If the folder is yours, name it to `import`"


def remember_refused_setting(root: Path) -> None:
    """Keeps a setting that came with the project refused, though `connect` will write its file anew."""
    moved_to = _moved_by(read_from_project(root, _LOCAL_SETTINGS))
    if moved_to is not None and not _is_setting_own(root, moved_to):
        update_connections(StoreFolder.of(root), lambda content: content | {_REFUSED: moved_to})


def _moved_by(settings: str) -> str | None:
    moved_to = object_in(settings).get(_SETTING)
    return moved_to if isinstance(moved_to, str) else None


def _is_setting_own(root: Path, moved_to: str) -> bool:
    """Says whether the person made the local setting. A project's could point to any of their folders."""
    if record_of_connections(StoreFolder.of(root)).read().get(_REFUSED) == moved_to:
        return False
    try:
        return by_git(str(root), own_path(root, _LOCAL_SETTINGS)) == OWN
    except RefusedLink:
        return False


def _own_memory(root: Path) -> list[Path]:
    """Returns where the main agent writes. `root` is in the main checkout, whose memory worktrees share."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    moved_to = _moved_by(read_from_project(root, _LOCAL_SETTINGS))
    if moved_to is None or not _is_setting_own(root, moved_to):
        moved_to = _moved_by(read_small(home / "settings.json"))
    if moved_to is not None:
        folder = root / os.path.expanduser(moved_to)
        if folder.is_relative_to(root) and ".." not in folder.parts:
            return [Path(real)] if (real := readable_path(root, str(folder.relative_to(root)))) else []
        return [folder]
    top = Path(top_of_checkout(str(root)))
    folders = []
    for spelling in (str(top), normalize("NFC", str(top))):  # macOS may store an accent on its own
        folders += sorted(home.glob(f"projects/{_slug_pattern(spelling)}/memory"))
    return folders


def _slug_pattern(path: str) -> str:
    """Returns a glob for the name that Claude gives to a project's folder."""
    slug = ""
    for character in path:
        if character.isascii() and character.isalnum():
            slug += character
        else:
            slug += "-" * utf16_length(character)  # JavaScript sees an emoji as two characters
    if len(slug) > _LONGEST_SLUG:
        return slug[:_LONGEST_SLUG] + "*"  # a hash follows
    return slug
