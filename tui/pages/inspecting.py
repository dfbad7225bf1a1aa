"""Putting the inspector together for a lesson: its tabs, and the decisions that hold in all of them."""

from functools import partial

from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.inspector.code import CodeTab
from proposals_tui.tui.dialogs.inspector.inspector import Inspector
from proposals_tui.tui.dialogs.inspector.raw import RawTab
from proposals_tui.tui.dialogs.inspector.similar import SimilarTab
from proposals_tui.tui.dialogs.inspector.tab import Offer, Tab
from proposals_tui.tui.dialogs.inspector.told import ToldTab
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.pairs import Pairs
from proposals_tui.tui.pages.upkeep import LearningRequests
from proposals_tui.tui.state.context import Context


def inspect(context: Context, line: Line, at: Command) -> Inspector:
    """Returns the inspector, open at this command's tab. A lesson that has left can only be looked at."""
    rule = context.opened.project.advice.delivery.rules.holding(line)
    tabs: list[Tab] = [
        CodeTab(context, line, rule and rule.path),
        ToldTab(context, line),
        RawTab(context, line),
    ]
    offers = _decisions(context, line)
    if offers:
        pairs = Pairs(context, line, partial(inspect, context, line, Command.COMPARE))
        tabs.insert(1, SimilarTab(context, line, pairs.offers))
    return Inspector(context, tabs, at, offers)


def inspect_fields(context: Context, line: Line) -> Inspector:
    return Inspector(context, [RawTab(context, line)], Command.ZOOM)


def inspect_delivery(context: Context) -> Inspector:
    """Returns the inspector on what an agent would be told, with no lesson in hand."""
    return Inspector(context, [ToldTab(context, None)], Command.PREVIEW)


def inspect_rule(context: Context, path: str) -> Inspector:
    return Inspector(context, [CodeTab(context, None, path)], Command.OPEN)


def _decisions(context: Context, line: Line) -> list[Offer]:
    snapshot, editing = context.opened.snapshot, Editing(context)
    edits = [
        Offer(Command.EDIT, "", partial(editing.edit, line)),
        Offer(Command.FIX, "", partial(editing.fix, line)),
    ]
    if snapshot.is_pending(line):
        deciding = ProposalRequests(context)
        return [
            Offer(Command.ACCEPT, "accept", partial(deciding.accept, [line])),
            Offer(Command.DISCARD, "discard", partial(deciding.discard, [line])),
            Offer(Command.DISCARD_WITH_NOTE, "", partial(deciding.discard_with_note, [line])),
            *edits,
        ]
    if line in snapshot.learnings.named(line.id):
        return [Offer(Command.RETIRE, "retire", partial(LearningRequests(context).retire, line)), *edits]
    return []
