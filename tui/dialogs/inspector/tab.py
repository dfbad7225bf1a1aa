"""What the inspector needs of each of its tabs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.text import Text

from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Dialog, Handler
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Sheet, padded


class Offer(NamedTuple):
    """A key that decides, and so closes the inspector. One without words is left out of the hints."""

    command: Command
    words: str
    reply: Handler


@dataclass(eq=False)
class Query:
    """A line that the person may type, after the search key. Until then, keys are commands."""

    label: str
    placeholder: str
    text: str = ""
    takes_paths: bool = False


class Tab:
    name: ClassVar[str]
    command: ClassVar[Command]  # the one that opens it
    shows_lesson: ClassVar[bool] = False
    shows_empty_queries: ClassVar[bool] = False
    dialog: Dialog  # set by the inspector

    def __init__(self, context: Context, line: Line | None) -> None:
        self.context = context
        self.line = line
        self.queries: list[Query] = []

    @property
    def is_ready(self) -> bool:
        """Tells whether it has what it shows. Until then, keys wait."""
        return True

    def begin(self) -> None:
        """Starts any slow work, when the tab is first shown."""

    def heading(self, width: int) -> list[Text]:
        """Returns the lines that stay in view above the sheet."""
        return []

    def sheet(self, width: int) -> Sheet:
        raise NotImplementedError

    def offers(self) -> Sequence[Offer]:
        """Returns its own decisions, which take the place of the inspector's for the same command."""
        return ()

    def hints(self) -> Iterable[tuple[str, str]]:
        return ()

    def keys(self) -> Mapping[str, Handler]:
        return {}

    def handlers(self) -> Mapping[Command, Handler]:
        return {}

    def typed(self) -> None:
        """Responds to a change in the text of a query."""


def rule(label: Text, aside: Text, width: int) -> Text:
    """Returns a line across the tab, with a label near its start and an aside at its end."""
    aside = aside and Text.assemble(" ", aside)
    room = width - aside.cell_len - len("─  ")
    start = label and Text.assemble(("─ ", "frame"), padded(label, min(label.cell_len, room)), " ")
    return Text.assemble(start, ("─" * (width - start.cell_len - aside.cell_len), "frame"), aside)
