"""A correction beside the learning that it disputes, as the review shows it."""

from collections.abc import Callable

from proposals_tui.model.records.line import Line
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.widgets.drawing import Prose, hint_lines
from proposals_tui.tui.widgets.side_by_side import lessons_side_by_side

_CHOICES = {
    Command.ACCEPT: "replaces the learning",
    Command.DISCARD: "leaves it as it is",
    Command.RETIRE_DISPUTED: "retires it, with no replacement",
}


def both_lessons(prose: Prose, correction: Line, learning: Line, key: Callable[[Command], str]) -> None:
    """Adds the two lessons to the prose, and below them the keys that settle the dispute."""
    prose.lines += lessons_side_by_side(correction, learning, ("Correction", "Learning"), prose.width)
    prose.gap()
    prose.lines += hint_lines([(key(command), words) for command, words in _CHOICES.items()], prose.width)
    prose.gap()
