"""What a key leads to: a message, or a request to change something."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from proposals_tui.model.result import Result, Skipped


class Message(NamedTuple):
    text: str = ""
    tone: str = "muted"  # a style's name
    rule: str = ""  # a rule file that the person may want to open

    @property
    def is_refusal(self) -> bool:
        """Tells whether the key failed. The keys typed ahead are then dropped, as meant for a success."""
        return self.tone == "bad"


def refusal(text: str) -> Message:
    return Message(text, "bad")


class Later(NamedTuple):
    """A reply that waits for git. `work` runs in a thread, and no key is taken until `then` has replied."""

    work: Callable[[], None]
    then: Callable[[], Any]


class Request(NamedTuple):
    """One of `Project`'s actions, bound to the records as they were shown. Each target has an `id`."""

    verb: str  # "Discard"
    said: str  # "Discarded {}.", for more than one
    action: Callable[..., Result]
    targets: Sequence[Any]
    noun: str = "proposal"
    then: Callable[[Result], str | None] = lambda _result: None  # after a write; may add to the message
    ask: bool = False
    why: str = ""  # for the question
    which: str = ""  # ends the question, as in "Discard 3 proposals below 0.60?"
    label: Callable[[Any], str] = lambda line: f"{line.shown_confidence} {line.headline}"
    remark: Callable[[Any], str] = lambda _target: ""  # follows the label of a target that would change
    # It runs in place of `action`, once the dry run of that has chosen the targets.
    confirmed: Callable[..., Result] | None = None
    left_out: Sequence[Skipped] = ()  # by the dry run that the question came from

    def run(self, *, dry_run: bool = False) -> Result:
        result = self.action(*self.targets, dry_run=dry_run)
        result.skipped += self.left_out
        return result

    def as_planned(self, plan: Result) -> "Request":
        """Returns the same request, for only those targets that its dry run would change."""
        due = set(plan.done)
        targets = [target for target in self.targets if target.id in due]
        return self._replace(
            action=self.confirmed or self.action, targets=targets, ask=False, left_out=plan.skipped
        )
