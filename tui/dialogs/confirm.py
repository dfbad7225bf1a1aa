"""A question that only `y`, as the next key, answers with yes: Enter is too easily pressed by habit."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from rich.text import Text

from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request
from proposals_tui.tui.widgets.drawing import Prose, Sheet

_MOST_LISTED = 100
_FITS_ANYWHERE = 8
_BULLET = "· "


class Confirm(Dialog):
    def __init__(
        self, context: Context, question: str, details: Sequence[str], yes: Reply | Handler, unlisted: int = 0
    ) -> None:
        super().__init__(context, question)
        self.no: Callable[[], Reply] = lambda: None
        self._details, self._yes, self._unlisted = details, yes, unlisted

    @classmethod
    def of_plan(cls, context: Context, request: Request, plan: Result) -> "Confirm":
        """Asks about what the request's dry run would do, and yes then does no more than that."""
        planned = request.as_planned(plan)
        by_id = {target.id: target for target in request.targets}
        skipped = [skip for skip in plan.skipped if skip.id in by_id]
        details = [f"{request.label(by_id[s.id])} ({s.code})" for s in skipped[:_MOST_LISTED]]
        if skipped:
            details = ["Left as they are:", *details, f"To {request.verb.lower()}:"]
        details += [request.label(target) for target in planned.targets[:_MOST_LISTED]]
        question = f"{request.verb} {counted(len(planned.targets), request.noun)}{request.which}?"
        unlisted = sum(max(0, len(some) - _MOST_LISTED) for some in (planned.targets, skipped))
        return cls(context, question, [request.why] * bool(request.why) + details, planned, unlisted)

    @classmethod
    def of_steps(
        cls, context: Context, question: str, why: str, steps: Sequence[str], yes: Reply
    ) -> "Confirm":
        listed = [_BULLET + step for step in steps[:_MOST_LISTED]]
        return cls(context, question, [why, *listed], yes, len(steps) - len(listed))

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        for detail in self._details:
            prose.add(detail.removeprefix(_BULLET), prefix=Text(_BULLET * detail.startswith(_BULLET)))
        if self._unlisted:
            prose.add(f"and {self._unlisted:,} more", "muted")
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        key, is_long = self.context.key, len(self._details) > _FITS_ANYWHERE
        return [("y", "yes"), ("n", "no"), *[(f"{key(Command.DOWN)}/{key(Command.UP)}", "scroll")] * is_long]

    def keys(self) -> Mapping[str, Handler]:
        return dict.fromkeys("yY", lambda: self.close(self._yes)) | dict.fromkeys(
            "nN", lambda: self.close(self.no())
        )

    async def press(self, key: str) -> Reply:
        """Any key but an answer or a scroll means no, so that a `y` among later keys finds no question."""
        binding = self.context.keymap.find(self.place, key)
        if key in ("escape", *self.keys()) or (binding and binding.id in self.handlers()):
            return await super().press(key)
        return self.close(Message(f"{self._title} Taken as no: only y, as the next key, says yes.", "warn"))
