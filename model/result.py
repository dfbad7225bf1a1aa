"""What came of a request."""

from dataclasses import dataclass, field

from proposals_tui.model.codes import SkipCode, WarningCode
from proposals_tui.model.records.jsonline import Record


@dataclass(frozen=True)
class Skipped:
    """A record that was left as it was, and why."""

    id: str
    code: SkipCode | WarningCode
    message: str


class Refusal(Exception):
    """Raised by an action that won't act on one record; the others in its request go ahead."""

    def __init__(self, code: SkipCode | WarningCode, message: str) -> None:
        super().__init__(message)
        self.code = code

    def about(self, id_: str) -> Skipped:
        """Returns this refusal as a skip of the record with this id."""
        return Skipped(id_, self.code, str(self))


@dataclass
class Result:
    """What a request did and what it skipped.

    `done` holds ids, and `messages` says in a sentence what happened to each.
    """

    done: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    dry_run: bool = False
    messages: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what follows from it for agents
    rules: list[str] = field(default_factory=list)  # the rule files that go on saying what a learning said

    @property
    def ok(self) -> bool:
        """Says whether all that was asked for is done. Repeating a decision is no failure."""
        return all(skip.code == SkipCode.ALREADY_DONE for skip in self.skipped)

    @property
    def was_stopped(self) -> bool:
        """Says whether the request was stopped before it had dealt with every record."""
        return any(skip.code is SkipCode.STOPPED for skip in self.skipped)

    def to_json(self) -> Record:
        return {"done": self.done, "skipped": [vars(skip) for skip in self.skipped], "dry_run": self.dry_run}
