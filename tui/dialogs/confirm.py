"""A question that only `y`, as the next key, answers with yes: Enter is too easily pressed by habit."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from rich.text import Text

from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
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
        self._details = details
        self._yes = yes
        self._unlisted = unlisted

    @classmethod
    def of_plan(cls, context: Context, request: Request, plan: Result) -> "Confirm":
        """Returns the question about what the request's dry run would do. Yes does no more than that."""
        planned = request.as_planned(plan)
        by_id = {target.id: target for target in request.targets}
        skipped = [skip for skip in plan.skipped if skip.id in by_id]
        details = []
        if request.why:
            details.append(request.why)
        details += plan.notes
        if skipped:
            details.append("Left as they are:")
            details += [f"{request.label(by_id[skip.id])} ({skip.code})" for skip in skipped[:_MOST_LISTED]]
            details.append(f"To {request.verb.lower()}:")
        for target in planned.targets[:_MOST_LISTED]:
            details.append(" · ".join(filter(None, (request.label(target), request.remark(target)))))
        question = f"{request.verb} {counted(len(planned.targets), request.noun)}{request.which}?"
        unlisted = len(planned.targets[_MOST_LISTED:]) + len(skipped[_MOST_LISTED:])
        return cls(context, question, details, planned, unlisted)

    @classmethod
    def of_steps(
        cls, context: Context, question: str, why: str, steps: Sequence[str], yes: Reply
    ) -> "Confirm":
        """Returns the question about some steps, which it lists under the reason for them."""
        listed = [_BULLET + step for step in steps[:_MOST_LISTED]]
        return cls(context, question, [why, *listed], yes, len(steps) - len(listed))

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        for detail in self._details:
            if detail.startswith(_BULLET):
                prose.add(detail.removeprefix(_BULLET), prefix=Text(_BULLET))
            else:
                prose.add(detail)
        if self._unlisted:
            prose.add(f"and {self._unlisted:,} more", "muted")
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        hints = [("y", "yes"), ("n", "no")]
        if len(self._details) > _FITS_ANYWHERE:
            hints.append((self.up_and_down_keys, "scroll"))
        return hints

    def keys(self) -> Mapping[str, Handler]:
        return {"y": self._say_yes, "Y": self._say_yes, "n": self._say_no, "N": self._say_no}

    def _say_yes(self) -> Reply:
        return self.close(self._yes)

    def _say_no(self) -> Reply:
        return self.close(self.no())

    async def press(self, key: str) -> Reply:
        """Takes any key but an answer or a scroll as no, so that a later `y` finds no question."""
        binding = self.context.keymap.find(self.place, key)
        if key in ("escape", *self.keys()) or (binding and binding.id in self.handlers()):
            return await super().press(key)
        return self.close(Message(f"{self._title} Taken as no: only y, as the next key, says yes.", "warn"))
