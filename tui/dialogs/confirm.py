"""Dialogs that ask one thing."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input

T = TypeVar("T")

_MOST_LISTED = 100


class Confirm(Dialog):
    """Only `y` says yes: Enter is too easily pressed by habit."""

    def __init__(
        self,
        desk: Desk,
        question: str,
        details: Sequence[str],
        yes: Callable[[], object],
        items: Sequence[T] = (),
        describe: Callable[[T], str] = "· {}".format,
    ) -> None:
        """The first `items` follow the `details`. Describing can be slow, so the rest are only counted."""
        super().__init__(desk, question)
        self._details, self._yes = [*details, *map(describe, items[:_MOST_LISTED])], yes
        self._unlisted = len(items[_MOST_LISTED:])

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        for detail in self._details:
            prose.add(detail)
        if self._unlisted:
            prose.add(f"and {self._unlisted:,} more", "muted")
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("y", "yes"), ("n", "no")]

    def answer(self, key: str) -> bool:
        if answered := key in ("y", "Y", "n", "N"):
            self.close(self._yes if key.lower() == "y" else None)
        return answered


class Prompt(Dialog):
    """The note for a discard."""

    def __init__(self, desk: Desk, what: str, discard: Callable[[str], object]) -> None:
        super().__init__(desk, "Discard with a note")
        self._what, self._discard = what, discard
        self._input = line_input("Why? Shown if the like comes back")

    @property
    def field(self) -> Input:
        return self._input

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input]

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        prose.add(self._what)
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", "discard"), ("Esc", "cancel")]

    def answer(self, key: str) -> bool:
        if key == "enter":
            self.close(lambda: self._discard(self._input.value.strip()))
        return key == "enter"
