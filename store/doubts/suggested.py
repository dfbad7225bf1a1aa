"""Checking the triggers that an agent suggests."""

import os
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path

from proposals_tui.model.delivery.globs import Glob
from proposals_tui.model.records.limits import LONGEST_PATH, MOST_GLOBS, MOST_GUARDS, MOST_PATHS
from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.records.triggers import (
    NO_TRIGGERS,
    Triggers,
    folders_holding,
    tidy_guards,
    trigger_faults,
)
from proposals_tui.model.safety.secrets import mask

_MOST_LOOKED_AT = 2 * (MOST_PATHS + MOST_GLOBS)
_MOST_MATCHES_TRIED = 20


def usable_triggers(
    places: Iterable[str], cues: Iterable[str], root: Path, files: frozenset[str]
) -> Triggers:
    """Returns those that a record may hold, within the limits. The others are dropped.

    `places` are paths and globs, and each must name at least one of the project's `files`.
    """
    spelled = [place.strip().removeprefix("./").rstrip("/") for place in list(places)[:_MOST_LOOKED_AT]]
    tidied = [" ".join(cue.replace(",", " ").split()) for cue in list(cues)[:_MOST_LOOKED_AT]]
    given = Triggers.typed(filter(_is_harmless, spelled), filter(_is_harmless, tidied))
    valid = Triggers(
        [path for path in given.paths if len(path) <= LONGEST_PATH],
        [glob for glob in given.globs if not trigger_faults({"file_globs": [glob]})],
        [cue for cue in given.cues if not trigger_faults({"cues": [cue]})],
    )
    return NO_TRIGGERS.topped_up(still_there(valid, root, files))


def usable_guards(guards: Iterable[str]) -> list[str]:
    """Returns those that a record may hold, within the limits. The others are dropped."""
    harmless = filter(_is_harmless, tidy_guards(islice(guards, _MOST_LOOKED_AT)))
    return [guard for guard in harmless if not trigger_faults({"guards": [guard]})][:MOST_GUARDS]


def still_there(triggers: Triggers, root: Path, files: frozenset[str]) -> Triggers:
    """Returns the triggers without the paths and globs that name none of these files."""

    def is_on_disk(path: str) -> bool:
        return os.path.exists(root / path)  # git lists a deleted file until the deletion is staged

    return Triggers(
        [path for path in triggers.paths if path in _files_and_folders(files) and is_on_disk(path)],
        [glob for glob in triggers.globs if any(map(is_on_disk, _first_matches(glob, files)))],
        triggers.cues,
    )


def _is_harmless(text: str) -> bool:
    """Tells whether a text is one line without a secret or a hidden character."""
    return text.splitlines() == [text] and text == mask(strip_hidden(text))


@lru_cache(maxsize=1)
def _files_and_folders(files: frozenset[str]) -> frozenset[str]:
    return files | folders_holding(files)


@lru_cache(maxsize=1024)
def _first_matches(glob: str, files: frozenset[str]) -> list[str]:
    pattern = Glob(glob)
    if pattern.excludes:  # it could take files away from the globs that a record has
        return []
    return list(islice(filter(pattern.matches, files), _MOST_MATCHES_TRIED))
