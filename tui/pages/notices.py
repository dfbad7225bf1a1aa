"""The lines above Review and Learnings that say what is amiss, each with the key that mends it."""

from collections.abc import Callable, Iterator, Mapping

from rich.text import Text

from proposals_tui.model.records.text import counted, listed
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import clickable, first_that_fits, safe


def queue_notices(context: Context, width: int) -> Iterator[Text]:
    """Yields a line for each kind of lesson that waits for the person outside this queue."""
    opened, key = context.opened, context.key
    health = opened.health
    if opened.refused:
        yield safe(f"Proposals refused: {', '.join(_refusals(opened.refused))}", "warn")
    if opened.main_checkout:
        offer = f"A linked worktree · {key(Command.PROJECTS)} offers the main checkout"
        yield clickable(Text(offer, "warn"), Command.PROJECTS)
    elif health.in_worktrees:
        offer = f"{health.in_worktrees:,} pending in other worktrees · {key(Command.PROJECTS)} offers them"
        yield clickable(Text(offer), Command.PROJECTS)
    if health.in_own_queue:
        what = f"{health.in_own_queue:,} pending in your own queue"
        yield clickable(Text(f"{what} · {key(Command.PROJECTS)} opens it"), Command.PROJECTS)
    if health.notes and not (opened.gaps.outdated or context.asking):  # else the menu begins with those
        what = f"{counted(health.notes, 'new note')} in Claude's memory · {key(Command.SET_UP)}"
        offers = [Text(f"{what} finds the lessons in them"), Text(f"{what} reads them")]
        yield clickable(first_that_fits(width, *offers), Command.SET_UP)
    if (warned := len(opened.attention.warnings)) and not opened.snapshot.pending:
        offer = f"{counted(warned, 'learning')} in doubt · press {key(Command.LEARNINGS)} and see Attention"
        yield clickable(Text(offer), Command.LEARNINGS)
    if health.stranded:
        what, how = f"{counted(health.stranded, 'stranded proposal')}", f"{key(Command.RECOVER)} to recover"
        offers = [Text(f"{what} · {how}")]
        if health.unsure:
            offers.insert(0, Text(f"{what} ({health.unsure:,} may have been decided) · {how}"))
        yield clickable(first_that_fits(width, *offers), Command.RECOVER)


def _refusals(refused: Mapping[str, tuple[int, int]]) -> Iterator[str]:
    """Yields a phrase such as "W2 3 over quota" for each wave and cause."""
    for wave, (over_quota, by_error) in refused.items():
        if over_quota:
            yield f"{wave} {over_quota} over quota"
        if by_error:
            yield f"{wave} {by_error} by a lock or disk error"


def store_notices(context: Context, width: int, tying_offer: Callable[[], str]) -> Iterator[Text]:
    """Yields a line for each thing that keeps accepted lessons from agents."""
    gaps = context.opened.gaps

    def notice(fact: str, command: Command, offer: str, short_offer: str) -> Text:
        texts = [safe(f"{fact} · {context.key(command)} {words}", "warn") for words in (offer, short_offer)]
        return clickable(first_that_fits(width, *texts), command)

    if gaps.outdated:
        fact = f"The hooks of {listed(map(str.title, gaps.outdated))} lack newer events"
        yield notice(fact, Command.SET_UP, "updates them", "updates")
    if gaps.behind and not context.opened.snapshot.pending:  # each accept would put it behind again
        fact = f"The export in {listed(gaps.behind)} is behind"
        yield clickable(
            safe(f"{fact} · {context.key(Command.HELP)} export updates it", "warn"), Command.EXPORT
        )
    if gaps.short_lived:
        fact = f"{counted(gaps.short_lived, 'learning')} with an expiry date"
        yield notice(fact, Command.KEEP_ALL, "renews them all for good", "renews all")
    if gaps.unreached:
        stored = counted(gaps.active, "learning")
        fact = f"No agent gets {len(gaps.unreached):,} of {stored}"
        if offer := tying_offer():
            yield notice(fact, Command.OPINION, offer, "ties them")
        else:
            yield safe(fact, "warn")
