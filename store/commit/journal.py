"""The journal. It is read from its end or searched, so that its length costs little."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from proposals_tui.model.files.edits import Change, Recorded
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.journal_file import JournalFile
from proposals_tui.store.commit.journal_format import DONE, Entry, NewerVersion, decode, encode, ids_in, spelt
from proposals_tui.store.disk import paths
from proposals_tui.store.errors import StoreError

# Up to here, searching the bytes once for each id is quicker than parsing every line.
_MOST_IDS_SEARCHED = 16
_SEARCHES_KEPT = 8

T = TypeVar("T")


class End(NamedTuple):
    """The last line of the last finished commit. What stands before it never changes."""

    offset: int = 0
    raw: bytes = b""

    @property
    def size(self) -> int:
        return self.offset + len(self.raw)


class Fates:
    """Which changes were undone or passed over, gathered while reading from the newest back."""

    def __init__(self) -> None:
        self._undone: set[str] = set()
        self._passed_over: set[str] = set()

    def of(self, offset: int, entry: Entry, mark: Entry | None) -> Iterator[Recorded]:
        abandoned = set(mark.abandoned if mark and mark.id == entry.id else ())
        for index, change in reversed(list(enumerate(entry.changes))):
            if index not in abandoned:
                yield self._recorded(f"{entry.id}:{index}", change, entry, offset)

    def _recorded(self, key: str, change: Change, entry: Entry, offset: int) -> Recorded:
        if change.undoes:
            (self._passed_over if change.passes_over else self._undone).add(change.undoes)
        undone = key in self._undone
        passed_over = key in self._passed_over and not undone
        return Recorded(key, change, entry.at, entry.via, entry.batch, undone, passed_over, offset)


def last_forms(journal: Iterable[Recorded]) -> dict[str, Line]:
    """The last form of each record that these changes name."""
    lines: dict[str, Line] = {}
    for recorded in journal:
        for edit in recorded.change.edits:
            if (line := edit.after or edit.line).id:
                lines.setdefault(line.id, line)
    return lines


def readable(changes: Iterable[Recorded]) -> Iterator[Recorded]:
    """As much as can be read: a bad journal never stops reading."""
    with suppress(StoreError):
        yield from changes


@contextmanager
def _known_version() -> Iterator[None]:
    try:
        yield
    except NewerVersion as version:
        raise StoreError(
            f"{paths.JOURNAL} was written by a newer proposals-tui (format {version}). "
            "Upgrade to change anything; reading still works."
        ) from None


class Journal:
    """Changes come newest first, and only those of finished commits. Damaged lines are passed over."""

    def __init__(self, root: Path) -> None:
        self._file = JournalFile(root)
        self._searches: dict[object, tuple[End, list[int]]] = {}
        self._answers: dict[str, tuple[object, object]] = {}

    def _entries(self, start: int = 0, end: int | None = None) -> Iterator[tuple[End, Entry]]:
        with _known_version():
            for offset, raw in self._file.backwards(start, end):
                if entry := decode(raw):
                    yield End(offset, raw), entry

    def interrupted(self) -> Entry | None:
        """Only the last entry can be: each commit first finishes the one before."""
        last = next((entry for _, entry in self._entries()), None)
        return last if last and last.action != DONE else None

    def end(self) -> End:
        last_two = enumerate(islice(self._entries(), 2))
        return next((line for nth, (line, entry) in last_two if nth or entry.action == DONE), End())

    def continues(self, end: End) -> bool:
        """Is this still the journal that once ended so, or has it been deleted or replaced?"""
        return not end.raw or next(self._file.forwards(end.offset), None) == end.raw

    def recorded(self, since: int = 0, until: End | None = None) -> Iterator[Recorded]:
        fates, later = Fates(), None
        for line, entry in self._entries(since, (until or self.end()).size):
            yield from fates.of(line.offset, entry, later)
            later = entry

    def readable(self) -> Iterator[Recorded]:
        return readable(self.recorded())

    def about(self, ids: Collection[str]) -> Iterator[Recorded]:
        """The changes to these records."""
        wanted = frozenset(ids)
        texts = [spelt(id_) for id_ in wanted] if len(wanted) <= _MOST_IDS_SEARCHED else []
        offsets = self._search(wanted, texts, lambda raw: not wanted.isdisjoint(ids_in(raw))) if ids else []
        yield from (one for one in self.at(offsets) if one.id in wanted or one.change.other in wanted)

    def naming(self, prefix: str) -> Iterator[Recorded]:
        """At least the changes that name an id with this beginning."""
        yield from self.at(self._search(("prefix", prefix), [spelt(prefix)[:-1]]))

    def ids_near(self, text: str) -> set[str]:
        """The records that were changed by a commit with this text anywhere in it."""
        offsets = self._search(("text", text), [spelt(text)[1:-1]])
        return {id_ for offset in offsets for id_ in ids_in(next(self._file.forwards(offset), b""))}

    def decided(self, ids: Collection[str]) -> set[str]:
        """Those of these records on which a decision stands."""

        def work_out() -> set[str]:
            return {one.id for one in readable(self.about(ids)) if one.stands and one.change.action.decides}

        return self.kept("decided", frozenset(ids), work_out)

    def kept(self, question: str, given: object, work_out: Callable[[], T]) -> T:
        """The last answer to this question, for as long as the journal and what was given stay the same."""
        try:
            state = self.end(), given
        except StoreError:
            return work_out()
        if question not in self._answers or self._answers[question][0] != state:
            self._answers[question] = state, work_out()
        return cast(T, self._answers[question][1])

    def _search(
        self, question: object, texts: Sequence[bytes], fits: Callable[[bytes], bool] = bool
    ) -> list[int]:
        """The offsets of the lines that fit. Asked again, it reads only what was appended."""
        searched, offsets = self._searches.pop(question, (End(), []))
        if not self.continues(searched):
            searched, offsets = End(), []
        end = self.end()
        offsets = [
            at for at, raw in self._file.backwards(searched.size, end.size, texts) if fits(raw)
        ] + offsets
        # Replaced whole, as the screen asks from two threads.
        self._searches = dict([*self._searches.copy().items(), (question, (end, offsets))][-_SEARCHES_KEPT:])
        return offsets

    def at(self, offsets: Iterable[int]) -> Iterator[Recorded]:
        """The changes of the commits that begin at these offsets, which must come newest first."""
        fates = Fates()
        for offset in offsets:
            with _known_version():
                entries = map(decode, self._file.forwards(offset))
                if (entry := next(entries, None)) and entry.changes:
                    yield from fates.of(offset, entry, next(filter(None, entries), None))

    def summaries_deleted_by(self, recorded: Recorded) -> dict[str, str]:
        with _known_version():
            entry = decode(next(self._file.forwards(recorded.offset), b""))
        return dict(entry.summaries) if entry and entry.id == recorded.commit else {}

    def append(self, entry: Entry) -> int:
        """Returns the size to `withdraw` to. The caller holds the lock."""
        # A lost mark only causes a replay that finds nothing to do.
        return self._file.append(encode(entry), sync=entry.action != DONE)

    def withdraw(self, size: int) -> None:
        """Forget an intent that was rolled back. Nobody else appends here, and this works on a full disk."""
        self._file.truncate(size)
