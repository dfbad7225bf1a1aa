"""All who read one project's store, and what their answers come to together."""

from collections.abc import Iterator, Sequence

from proposals_tui.model.delivery.reach import Reach, ReachStatus
from proposals_tui.model.delivery.readers.reader import Prospect, Reader
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import LASTING_DAYS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.series import series

NOBODY_READS = "Nobody reads these yet: `proposals-tui connect` sets up your agent."


class Readers:
    """Iterating gives the readers that were `found`, or the `stand_in` while there are none."""

    def __init__(self, found: Sequence[Reader], stand_in: Reader, *, of_user: bool = False) -> None:
        """`of_user` is for the user's own store, which each connected project reads besides those found."""
        self.of_user = of_user
        self.found = list(found)
        self._asked = self.found or [stand_in]

    def __iter__(self) -> Iterator[Reader]:
        return iter(self._asked)

    @property
    def lifetime_days(self) -> int | None:
        """Returns the life that a learning gets where no reader would renew it. None means the host's."""
        if (self.found or self.of_user) and not any(reader.tends_the_store for reader in self.found):
            return LASTING_DAYS
        return None

    def cut(self, record: Record) -> int | None:
        """Returns the first index of the insight that some reader leaves out, or None if none cuts it."""
        cuts = (reader.cut(record) for reader in self)
        return min((cut for cut in cuts if cut is not None), default=None)

    def cuts_before_advice(self, line: Line) -> bool:
        """Tells whether a reader that was found stops in the lesson's story, before its advice has ended."""
        cut = self.cut(line.record) if self.found else None
        if not cut:
            return False
        from proposals_tui.model.wording.lead import advice_sentence  # most commands go without its patterns

        return advice_sentence(line.insight, cut) is not None

    def room(self, record: Record) -> int | None:
        """Returns how much of an insight every reader would give, or None if there is no limit."""
        rooms = (reader.room(record) for reader in self)
        return min((room for room in rooms if room is not None), default=None)

    def reach(self, stock: Stock, prospect: Prospect) -> Reach:
        """Returns the best reach that any reader gives it, with a message that speaks for all of them."""
        each = {reader: reader.reach(stock, prospect) for reader in self}
        best = min(each.values(), key=lambda reach: reach.rank)
        if not self.found:
            if best.status in (ReachStatus.NEVER, ReachStatus.RULE):
                return best
            return best._replace(message=NOBODY_READS)
        displaced = dict.fromkeys(line for reach in each.values() for line in reach.displaces)
        named = tuple((reader.name, reach) for reader, reach in each.items())
        together = best._replace(displaces=list(displaced), readers=named)
        if len(each) == 1:
            return together
        return together._replace(message=_side_by_side(each))

    def reach_in_full(self, stock: Stock, prospect: Prospect) -> Reach:
        """Returns the reach, and how many others compete with it. That takes a pass over the whole store."""
        reach = self.reach(stock, prospect)
        for reader, (_, own) in zip(self.found, reach.readers, strict=True):
            if own.is_rare or own.status not in (ReachStatus.FILES, ReachStatus.BY_TASK):
                continue
            if sentence := reader.details(stock, prospect):
                return reach._replace(message=f"{reach.message} {sentence}")
        return reach

    def unreached(self, stock: Stock) -> list[Line]:
        """Returns the live learnings that want a trigger, and that no reader gives meanwhile."""
        wanting = dict.fromkeys(line for reader in self.found for line in reader.unreached(stock))
        if len(self.found) == 1:
            return list(wanting)
        return [line for line in wanting if self.reach(stock, Prospect(line)).is_lost]

    def losses(self, before: Stock, after: Stock) -> list[str]:
        """Returns a sentence on each learning that stays in the store and reaches fewer agents."""
        sufferers: dict[str, list[Reader]] = {}
        for reader in self.found:
            for loss in reader.losses(before, after):
                sufferers.setdefault(loss, []).append(reader)
        return [self.said_of(readers, loss) for loss, readers in sufferers.items()]

    def said_of(self, some: Sequence[Reader], sentence: str) -> str:
        """Returns the sentence, with the names of these readers before it unless it holds for all."""
        if len(some) == len(self._asked):
            return sentence
        return f"{titles(some)}: {sentence}"


def titles(readers: Sequence[Reader]) -> str:
    """Returns the readers' names as one phrase, such as "Claude, Codex and the host"."""
    names = [readers[0].title, *(reader.title.replace("The ", "the ") for reader in readers[1:])]
    return series(names)


def _side_by_side(each: dict[Reader, Reach]) -> str:
    """Returns a text such as "Claude and Codex: whole, at the start. The host: rarely."."""
    alike: dict[str, list[Reader]] = {}
    for reader, reach in sorted(each.items(), key=lambda pair: pair[0].tends_the_store):
        alike.setdefault(reach.in_short, []).append(reader)
    return " ".join(f"{titles(readers)}: {in_short}." for in_short, readers in alike.items())
