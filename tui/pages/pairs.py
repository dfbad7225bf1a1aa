"""What the inspector offers for each kind of pair, in words."""

from collections.abc import Callable
from functools import partial

from proposals_tui.model.advice.opinion import Judgement
from proposals_tui.model.advice.repeats.related import Source
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.inspector.tab import Offer
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.pages.upkeep import LearningRequests
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.advice import Candidate
from proposals_tui.tui.widgets.drawing import Prose

_STORED = (Source.LEARNINGS, Source.EXPIRED, Source.MINE)
_WOULD_STRENGTHEN = "The two may say opposite things. Merging would strengthen"


class Pairs:
    """Works out the offers for one record beside each record that is related to it.

    `reopen` returns to the pairs, after a question was answered with no.
    """

    def __init__(self, context: Context, line: Line, reopen: Callable[[], Reply]) -> None:
        self._reopen = reopen
        self._context = context
        self._line = line
        self._deciding = ProposalRequests(context)
        self._upkeep = LearningRequests(context)
        self._is_pending = context.opened.snapshot.is_pending(line)

    def offers(self, other: Candidate) -> list[Offer]:
        if self._is_pending and other.source in _STORED:
            return self._proposal_and_learning(self._line, other.line, other)
        if self._is_pending:
            return self._proposal_and_other(other)
        if other.source is Source.QUEUE:
            return self._proposal_and_learning(other.line, self._line, other)
        if other.source is None:
            return self._learning_and_passage()
        return self._two_learnings(other)

    def _may_conflict(self, other: Candidate) -> bool:
        """Tells whether the two may say opposite things, by their wording or by an opinion on either."""
        if other.conflict:
            return True
        opened = self._context.opened
        ids = (self._line.id, other.line.id)
        for line in (self._line, other.line):
            opinion = opened.project.opinions.on(opened.snapshot, line)
            if opinion and opinion.verdict is Judgement.CONFLICTS and opinion.other in ids:
                return True
        return False

    def _dispute(self, correction: Line, learning: Line) -> list[Offer]:
        deciding = self._deciding
        offers = [
            Offer(
                Command.SUPERSEDE,
                "replace the learning",
                partial(deciding.supersede, correction, learning),
            ),
            Offer(
                Command.RETIRE_DISPUTED,
                "drop both",
                partial(deciding.retire_disputed, correction),
            ),
            Offer(
                Command.DISCARD,
                "discard the correction",
                partial(deciding.discard, [correction]),
            ),
        ]
        if correction.content_hash != learning.content_hash:
            offers.append(self._keeping_both(correction, learning))
        return offers

    def _proposal_and_learning(self, proposal: Line, learning: Line, pair: Candidate) -> list[Offer]:
        if self._disputes(proposal, learning):
            return self._dispute(proposal, learning)
        deciding = self._deciding
        merge: Callable[[], Reply] = partial(deciding.merge, proposal, learning)
        may_conflict = self._may_conflict(pair)
        if may_conflict:
            why = [f"{_WOULD_STRENGTHEN} the learning, and drop the proposal's text:", proposal.insight]
            merge = partial(self._asking, "Merge, though they may conflict?", why, merge)
        merging = Offer(Command.MERGE, _on_merging(learning, pair), merge)
        replacing = Offer(
            Command.SUPERSEDE,
            "replace the learning",
            partial(deciding.supersede, proposal, learning),
        )
        keeping_both = self._keeping_both(proposal, learning)
        discarding = Offer(
            Command.DISCARD,
            "discard" if self._is_pending else "discard the proposal",
            partial(deciding.discard, [proposal]),
        )
        if not self._context.opened.snapshot.may_replace(proposal, learning):
            return [merging, keeping_both, discarding]
        if may_conflict:
            return [replacing, merging, keeping_both, discarding]
        return [merging, replacing, keeping_both, discarding]

    def _disputes(self, proposal: Line, learning: Line) -> bool:
        disputed = self._context.opened.snapshot.disputed_by(proposal)
        return disputed is not None and disputed.id == learning.id

    def _keeping_both(self, proposal: Line, learning: Line) -> Offer:
        is_plain_accept = self._is_pending and not self._disputes(proposal, learning)
        words = "" if is_plain_accept else "accept it beside the learning"
        is_pruned = not self._context.opened.project.advice.delivery.readers.lifetime_days
        if is_pruned and proposal.prune_key == learning.prune_key:
            words = "accept it too, though session-orchestrator will drop one"
        return Offer(Command.KEEP_BOTH, words, partial(self._deciding.accept_beside, proposal))

    def _asking(self, question: str, why: list[str], yes: Callable[[], Reply]) -> Confirm:
        confirm = Confirm(self._context, question, why, yes())
        confirm.no = self._reopen  # where the other ways are
        return confirm

    def _proposal_and_other(self, other: Candidate) -> list[Offer]:
        """Returns the offers beside another proposal, a discarded one, or a passage of the instructions."""
        deciding = self._deciding
        line = self._line
        accepting = Offer(Command.KEEP_BOTH, "", partial(deciding.accept, [line]))
        if other.source is Source.QUEUE:
            drop_other = partial(deciding.discard_in_favour_of, other.line, line)
            drop_this = partial(deciding.discard_in_favour_of, line, other.line)
            return [
                Offer(Command.SUPERSEDE, "discard the other", drop_other),
                Offer(Command.DISCARD, "discard this one", drop_this),
                accepting,
            ]
        note = f"See {other.line.subject}" if other.source is None else ""
        discard = partial(deciding.discard, [line], note)
        return [accepting, Offer(Command.DISCARD, "discard", discard)]

    def _learning_and_passage(self) -> list[Offer]:
        retire = partial(self._upkeep.retire, self._line)
        keep = partial(self._upkeep.keep_beside, self._line, None)
        return [
            Offer(Command.DISCARD, "", retire),
            Offer(Command.KEEP_BOTH, "dismiss the warning", keep),
        ]

    def _two_learnings(self, other: Candidate) -> list[Offer]:
        retire_other = partial(self._upkeep.retire, other.line, self._line)
        retire_this = partial(self._upkeep.retire, self._line, other.line)
        keep_both = partial(self._upkeep.keep_beside, self._line, other.line)
        merging = Offer(Command.MERGE, "merge them", partial(self._pick, other))
        replacing = [
            Offer(Command.SUPERSEDE, "retire the other", retire_other),
            Offer(Command.DISCARD, "", retire_this),
        ]
        keeping_both = Offer(Command.KEEP_BOTH, "dismiss the warning", keep_both)
        if self._may_conflict(other):
            return [*replacing, merging, keeping_both]
        return [merging, *replacing, keeping_both]

    def _pick(self, other: Candidate) -> Reply:
        """Returns the menu that asks which text a merge of two learnings keeps."""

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


def _on_merging(learning: Line, pair: Candidate) -> str:
    """Returns the words that say what merging a proposal would do to the learning."""
    verb = "merge, and revive" if pair.source is Source.EXPIRED else "merge into"
    if learning.has_insight:
        return f"{verb} the learning"
    return f"{verb} the learning, which gets this text"
