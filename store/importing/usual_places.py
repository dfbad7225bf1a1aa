"""Looks for notes where repositories usually keep them, so that the screen can offer them by name."""

import os
from pathlib import Path

from proposals_tui.store.disk.door import real_path

# Instruction files such as CLAUDE.md are left out: the agent that they are for loads them already.
_FOLDERS_OF_NOTES = (".learnings", "docs/solutions", ".cursor/rules", ".github/instructions")
_FOLDERS_TO_LOOK_IN = ("", "tasks", "docs", ".claude")
_TELLING_WORDS = ("lessons", "learnings", "gotchas")


def usual_places(root: Path) -> list[str]:
    """Returns the files and folders of notes that the project has, by their paths from its root."""
    places = []
    for folder in _FOLDERS_TO_LOOK_IN:
        for name in _names_in(root / folder):
            path = os.path.join(folder, name)
            if name.lower().lstrip(".").startswith(_TELLING_WORDS) and _holds_markdown(root / path):
                places.append(path)
    places += [folder for folder in _FOLDERS_OF_NOTES if _names_in(root / folder)]
    inside = [place for place in places if real_path(root, place)]
    return [_with_slash(root, place) for place in dict.fromkeys(inside)]


def _with_slash(root: Path, place: str) -> str:
    """Returns a folder's path with a final slash, and a file's as it is."""
    if os.path.isdir(root / place):
        return f"{place}/"
    return place


def _holds_markdown(path: Path) -> bool:
    names = _names_in(path) or [path.name]
    return any(name.lower().endswith(".md") for name in names)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
