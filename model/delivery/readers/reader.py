"""The interface of whatever hands learnings to agents."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from proposals_tui.model.delivery.host.selection import Pick, Tier, host_confidence
from proposals_tui.model.delivery.reach import Reach
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.records.agent_line import CONFIDENCE_FLOOR
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line


class Prospect(NamedTuple):
    """A learning whose reach is asked for. One that is not stored counts as if it were."""

    line: Line
    in_place_of: Line | None = None  # the stored learning that it would replace
    missing_paths: Sequence[str] = ()  # those of its paths that the project lacks


class Task(NamedTuple):
    """What an agent is asked, and the files that it opens. With neither, it has only just started."""

    files: Sequence[str] = ()
    prompt: str = ""
    named_files: Sequence[str] = ()  # those of the project that the prompt names


class Given(NamedTuple):
    picks: list[Pick]
    waiting: int = 0  # how many more are due, and find no room this time


class Reader(ABC):
    """Says what text it gives, for what, and what a change would cost."""

    name: str  # in JSON
    title: str  # at the start of a sentence
    loads_rules: bool  # whether its agents read the files in .claude/rules
    follows_globs: bool  # whether a glob brings a lesson, as a path does
    places: Mapping[Tier, int | None]  # how many lessons of each kind it gives at a time, if it counts them
    briefs_at_start: bool  # whether the lessons for any task come once, apart from those for a task
    counts_deliveries: bool  # whether we learn of each time that it gives a lesson
    tends_the_store: bool  # whether it renews learnings that hold, and prunes those that share a subject

    # What text it gives.

    @abstractmethod
    def text(self, line: Line) -> str | None:
        """Returns the line that an agent would read for this record, or None if it would get none."""

    @abstractmethod
    def gives_insight(self, line: Line) -> bool:
        """Tells whether it finds an insight in this record."""

    def cut(self, record: Record) -> int | None:
        """Returns the index of the first character of the insight that it leaves out, if it cuts at all."""
        return None

    def room(self, record: Record) -> int | None:
        """Returns how much of an insight it would give with this type and subject, or None for all."""
        return None

    # For what.

    @abstractmethod
    def gives(self, stock: Stock, task: Task, added: Line | None = None) -> Given:
        """Returns what an agent with this task would get. `added` counts as stored."""

    @abstractmethod
    def reach(self, stock: Stock, prospect: Prospect) -> Reach:
        """Returns when its agents get the learning."""

    def details(self, stock: Stock, prospect: Prospect) -> str:
        """Returns what is too slow for `reach` to find, such as how many others compete with it."""
        return ""

    def objection(self, line: Line) -> str | None:
        """Returns what in the record itself keeps it from ever being given, other than unsafe text."""
        if (host_confidence(line) or 0) <= CONFIDENCE_FLOOR:
            return f"confidence must be above {CONFIDENCE_FLOOR}"
        return None

    @abstractmethod
    def is_tied(self, line: Line) -> bool:
        """Tells whether the record has a trigger that this reader goes by."""

    def unreached(self, stock: Stock) -> list[Line]:
        """Returns the live learnings that it never gives by itself, for want of a trigger."""
        return []

    # What a change would cost.

    @abstractmethod
    def losses(self, before: Stock, after: Stock) -> list[str]:
        """Returns a sentence on each learning that stays in the store and reaches fewer of its agents."""
