"""A lesson whose files have moved, as it is shown and exported: under their new names alone."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from proposals_tui.model.delivery.lesson import Lesson

    NewNames = Mapping[str, Sequence[str]]


def at_new_names(lesson: Lesson, new_names: NewNames) -> Lesson:
    if not new_names:
        return lesson
    moved = lesson.copy()
    moved.paths = renamed(lesson.paths, new_names)
    moved.globs = renamed(lesson.globs, new_names)
    return moved


def renamed(places: Iterable[str], new_names: NewNames) -> list[str]:
    """Returns the paths or globs, each once, with its new names in the place of one that has moved."""
    return list(dict.fromkeys(name for place in places for name in new_names.get(place, [place])))
