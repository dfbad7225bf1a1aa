"""The triggers that opinions suggest for many records, shown before they are added."""

from collections.abc import Callable, Iterable, Mapping

from rich.text import Text

from proposals_tui.model.advice.opinion import Opinion, in_words
from proposals_tui.model.records.guards import before_it
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.model.safety.secrets import mask
from proposals_tui.tui.dialogs.dialog import Handler, TextDialog
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.doubts import NO_REMARK, of_verdict
from proposals_tui.tui.widgets.drawing import Prose, Sheet, safe, spread

_WITH_GUARDS = "w"
_LONGEST_HEADLINE = 1000  # no row shows more, and masking a long text is slow


class TieSheet(TextDialog):
    """Lists what each record would gain, and ties them on Enter. Guards take a key of their own.

    `unasked` counts the other records that have no suggestion yet, and `ask` asks the agent about them.
    """

    def __init__(
        self,
        context: Context,
        additions: Mapping[Line, Triggers],
        opinions: Mapping[Line, Opinion],
        tie: Callable[[Mapping[Line, Triggers]], Request],
        *,
        unasked: int,
        ask: Handler,
    ) -> None:
        self._guards = sum(len(triggers.guards) for triggers in additions.values())
        kinds = "files, cues and guards" if self._guards else "files and cues"
        super().__init__(context, f"Tie {counted(len(additions), 'lesson')} to {kinds}")
        # Those with guards come first, so that they are seen without scrolling.
        self._additions = dict(sorted(additions.items(), key=lambda pair: not pair[1].guards))
        unguarded = {line: triggers._replace(guards=[]) for line, triggers in additions.items()}
        self._without_guards = {line: triggers for line, triggers in unguarded.items() if triggers}
        self._opinions = opinions
        self._tie = tie
        self._unasked = unasked
        self._ask = ask
        self._sheets: dict[int, Sheet] = {}  # by width, since wrapping hundreds of lessons takes a while

    def sheet(self, width: int) -> Sheet:
        if width not in self._sheets:
            prose = Prose(width)
            self._introduce(prose)
            for line, triggers in self._additions.items():
                self._describe(prose, line, triggers)
            self._sheets[width] = Sheet.of(prose.lines)
        return self._sheets[width]

    def _introduce(self, prose: Prose) -> None:
        prose.add("These are added, as one undo. No text changes.", "muted")
        if self._guards:
            prose.add(f"A guard interrupts an agent, so only {_WITH_GUARDS} adds those.", "muted")
        doubted = [line for line in self._additions if self._opinions[line].doubts]
        if doubted:
            prose.add(f"The agent doubts {len(doubted):,} of them.", "muted")
        for_any_task = [
            one
            for one in self._opinions.values()
            if one.cues is not None and not (one.triggers or one.guards)
        ]
        if for_any_task:
            prose.add(f"Suggested for any task, and left as they are: {len(for_any_task):,}.", "muted")
        if self._unasked:
            key = self.context.key(Command.OPINION)
            prose.add(f"Not yet asked for cues: {self._unasked:,}. {key} asks first.", "warn")
        prose.gap()

    def _describe(self, prose: Prose, line: Line, triggers: Triggers) -> None:
        opinion = self._opinions[line]
        doubt = of_verdict(opinion.verdict) if opinion.doubts else NO_REMARK
        text = mask((line.insight or line.headline)[:_LONGEST_HEADLINE])
        prose.lines.append(spread(safe(text, joiners=False), doubt.at_the_end(), prose.width))
        if line in self._without_guards:
            prose.add(in_words(self._without_guards[line]), "accent", prefix=Text("  "))
        if triggers.guards:
            prose.add(f"A guard would stop an agent {before_it(triggers.guards)}.", prefix=Text("  "))

    def hints(self) -> Iterable[tuple[str, str]]:
        if self._without_guards:
            yield "Enter", "tie them"
        if self._guards:
            yield _WITH_GUARDS, f"with {counted(self._guards, 'guard')}"
        if self._unasked:
            yield self.context.key(Command.OPINION), "ask first"
        yield from super().hints()

    def keys(self) -> Mapping[str, Handler]:
        keys: dict[str, Handler] = {}
        if self._without_guards:
            keys["enter"] = lambda: self.close(self._tie(self._without_guards))
        if self._guards:
            keys[_WITH_GUARDS] = lambda: self.close(self._tie(self._additions))
        return keys

    def handlers(self) -> Mapping[Command, Handler]:
        handlers = dict(super().handlers())
        if self._unasked:
            handlers[Command.OPINION] = lambda: self.close(self._ask)
        return handlers
