"""What Compare offers for each kind of pair, in words."""

from collections.abc import Callable
from functools import partial

from proposals_tui.model.advice.opinion import Judgement
from proposals_tui.model.advice.repeats.related import Source
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened
from proposals_tui.tui.dialogs.compare import Compare, Offer
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.pages.upkeep import LearningRequests
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.advice import Candidate
from proposals_tui.tui.widgets.drawing import Prose

_STORED = (Source.LEARNINGS, Source.EXPIRED)
_WOULD_STRENGTHEN = "The two may say opposite things. Merging would strengthen"


class Pairs:
    def __init__(self, context: Context, line: Line) -> None:
        self._context, self._line = context, line
        self._deciding, self._upkeep = ProposalRequests(context), LearningRequests(context)
        self._is_pending = context.opened.snapshot.is_pending(line)

    def compare(self) -> Compare:
        return Compare(self._context, self._line, self._offers)

    def _offers(self, other: Candidate) -> list[Offer]:
        if self._is_pending and other.source in _STORED:
            return self._proposal_and_learning(self._line, other.line, other)
        if self._is_pending:
            return self._proposal_and_other(other)
        if other.source is Source.QUEUE:
            return self._proposal_and_learning(other.line, self._line, other)
        return self._learning_and_other(other)

    def _may_conflict(self, other: Candidate) -> bool:
        """By their wording, or in an opinion on either of the two."""
        opened, ids = self._context.opened, (self._line.id, other.line.id)
        opinions = (opened.project.advice.opinion(opened.snapshot, line) for line in (self._line, other.line))
        return bool(other.conflict) or any(
            one and one.verdict is Judgement.CONFLICTS and one.other in ids for one in opinions
        )

    def _proposal_and_learning(self, proposal: Line, learning: Line, pair: Candidate) -> list[Offer]:
        deciding, name = self._deciding, learning.label
        merge: Callable[[], Reply] = partial(deciding.merge, proposal, learning)
        may_conflict = self._may_conflict(pair)
        if may_conflict:
            why = [f"{_WOULD_STRENGTHEN} the learning, and drop the proposal's text:", proposal.insight]
            merge = partial(self._asking, "Merge, though they may conflict?", why, merge)
        verb = "revive" if pair.source is Source.EXPIRED else "confirm"
        text = "keep its text" if learning.has_insight else "give it this text"
        merging = Offer(Command.MERGE, f"they agree: {verb} {name}, and {text}", merge)
        replace = partial(deciding.supersede, proposal, learning)
        replacing = Offer(Command.SUPERSEDE, f"replace {name} with the proposal", replace)
        is_rival = proposal.prune_key == learning.prune_key
        both = "accept it too, though only one will be kept" if is_rival else "accept it, and keep both"
        return [
            *([replacing, merging] if may_conflict else [merging, replacing]),
            Offer(Command.KEEP_BOTH, both, partial(deciding.accept, [proposal])),
            Offer(Command.DISCARD, "discard the proposal", partial(deciding.discard, [proposal])),
        ]

    def _asking(self, question: str, why: list[str], yes: Callable[[], Reply]) -> Confirm:
        confirm = Confirm(self._context, question, why, yes())
        confirm.no = self.compare  # where the other ways are
        return confirm

    def _proposal_and_other(self, other: Candidate) -> list[Offer]:
        deciding, line = self._deciding, self._line
        accept = Offer(Command.KEEP_BOTH, "accept this proposal", partial(deciding.accept, [line]))
        if other.source is Source.QUEUE:
            drop_other = partial(deciding.discard_in_favour_of, other.line, line)
            drop_this = partial(deciding.discard_in_favour_of, line, other.line)
            return [
                Offer(
                    Command.SUPERSEDE, f"keep this one pending, and discard {other.line.label}", drop_other
                ),
                Offer(Command.DISCARD, f"discard this one, and keep {other.line.label} pending", drop_this),
                accept,
            ]
        note = "" if other.source else f"See {other.line.subject}"
        return [
            accept,
            Offer(Command.DISCARD, "discard this proposal", partial(deciding.discard, [line], note)),
        ]

    def _learning_and_other(self, other: Candidate) -> list[Offer]:
        upkeep, line, name = self._upkeep, self._line, other.line.label
        if other.source is None:
            return [
                Offer(Command.DISCARD, "retire this learning", partial(upkeep.retire, line)),
                Offer(
                    Command.KEEP_BOTH, "keep it, and stop warning", partial(upkeep.keep_beside, line, None)
                ),
            ]
        merging = Offer(Command.MERGE, "they agree: merge, and pick the text", partial(self._pick, other))
        replacing = [
            Offer(
                Command.SUPERSEDE,
                f"keep this one, and retire {name}",
                partial(upkeep.retire, other.line, line),
            ),
            Offer(
                Command.DISCARD, f"retire this one, and keep {name}", partial(upkeep.retire, line, other.line)
            ),
        ]
        both = Offer(
            Command.KEEP_BOTH, "leave both, and stop warning", partial(upkeep.keep_beside, line, other.line)
        )
        return [*replacing, merging, both] if self._may_conflict(other) else [merging, *replacing, both]

    def _pick(self, other: Candidate) -> Reply:
        def option(kept: Line, merged: Line, which: str) -> Option:
            def describe(prose: Prose) -> None:
                if self._may_conflict(other):
                    prose.add(f"{_WOULD_STRENGTHEN} this text:", "warn")
                prose.add(kept.insight or kept.subject)
                prose.gap()
                prose.add(f"{merged.label} counts as a confirmation of it, and goes to the archive.", "muted")

            merge = partial(self._context.opened.project.store.merge, into=kept)
            title = f"Keep {which} text: {shortened(kept.headline)}"
            return Option(title, describe, Request("Merge", "", merge, [merged], "learning"))

        options = [option(self._line, other.line, "this"), option(other.line, self._line, "the other")]
        return Menu(self._context, "Merge two learnings", options)
