"""Checking the paths, globs and cues that an agent suggests."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from pathspec import GitIgnoreSpec

from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.records.limits import LONGEST_PATH, MOST_GLOBS, MOST_PATHS
from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.records.triggers import Triggers, trigger_faults

_MOST_LOOKED_AT = 2 * (MOST_PATHS + MOST_GLOBS)


def usable_triggers(places: Iterable[str], cues: Iterable[str], files: frozenset[str]) -> Triggers:
    """Returns those that a record may hold, within the limits. The others are dropped.

    `places` are paths and globs, and each must name at least one of the project's `files`.
    """
    spelled = [_spelled(place, files) for place in list(places)[:_MOST_LOOKED_AT]]
    tidied = [" ".join(cue.split()) for cue in list(cues)[:_MOST_LOOKED_AT]]
    given = Triggers.typed(filter(_is_harmless, spelled), filter(_is_harmless, tidied))
    valid = Triggers(
        [path for path in given.paths if len(path) <= LONGEST_PATH],
        [glob for glob in given.globs if not trigger_faults({"file_globs": [glob]})],
        [cue for cue in given.cues if not trigger_faults({"cues": [cue]})],
    )
    return Triggers([], [], []).topped_up(still_there(valid, files))


def still_there(triggers: Triggers, files: frozenset[str]) -> Triggers:
    """Returns the triggers without the paths and globs that name none of these files."""
    return Triggers(
        [path for path in triggers.paths if path in _files_and_folders(files)],
        [glob for glob in triggers.globs if _matches_any(glob, files)],
        triggers.cues,
    )


def _spelled(place: str, files: frozenset[str]) -> str:
    """Returns a place as a record holds it. A real name with brackets, as in `app/[id]`, becomes a glob."""
    place = place.strip().removeprefix("./").rstrip("/")
    if place in _files_and_folders(files):
        return place.replace("[", "[[]")
    return place


def _is_harmless(text: str) -> bool:
    """Tells whether a text is one line without a secret or a hidden character."""
    return text.splitlines() == [text] and text == mask(strip_hidden(text))


@lru_cache(maxsize=1)
def _files_and_folders(files: frozenset[str]) -> frozenset[str]:
    folders = {file.rpartition("/")[0] for file in files}
    above = {str(parent) for folder in folders for parent in PurePosixPath(folder).parents}
    return (files | folders | above) - {"", "."}


def _matches_any(glob: str, files: frozenset[str]) -> bool:
    try:
        spec = GitIgnoreSpec.from_lines([glob])
    except ValueError:
        return False
    return any(map(spec.match_file, files))
