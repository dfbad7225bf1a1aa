"""The lines above Review and Learnings that say what keeps accepted lessons from agents."""

from collections.abc import Callable, Iterator

from rich.text import Text

from proposals_tui.model.records.text import counted, listed
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.drawing import clickable, first_that_fits, safe


def store_notices(context: Context, width: int, tying_offer: Callable[[], str]) -> Iterator[Text]:
    """Yields a line for each thing that is amiss, with the key that mends it."""
    gaps = context.opened.gaps

    def notice(fact: str, command: Command, offer: str, short_offer: str) -> Text:
        texts = [safe(f"{fact} · {context.key(command)} {words}", "warn") for words in (offer, short_offer)]
        return clickable(first_that_fits(width, *texts), command)

    if gaps.outdated:
        fact = f"! The hooks of {listed(map(str.title, gaps.outdated))} lack newer events"
        yield notice(fact, Command.SET_UP, "updates them", "updates")
    if gaps.short_lived:
        fact = f"{signs.EXPIRING.glyph[0]} {counted(gaps.short_lived, 'learning')} with an expiry date"
        yield notice(fact, Command.KEEP_ALL, "keeps them all for good", "keeps all")
    if gaps.unreached:
        verb = "reaches" if len(gaps.unreached) == 1 else "reach"
        stored = counted(len(context.opened.snapshot.learnings.records), "learning")
        fact = f"{signs.BY_TASK.glyph[0]} {len(gaps.unreached):,} of {stored} {verb} no agent"
        if offer := tying_offer():
            yield notice(fact, Command.OPINION, offer, "ties them")
        else:
            yield safe(fact, "warn")
