"""The part of a large store that could bear on a few records, for a command that will index no more."""

from collections.abc import Sequence
from heapq import nlargest

from proposals_tui.model.advice.wording.matching import is_unspaced
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Table
from proposals_tui.model.records.line import Line

_MOST_KEPT = 600  # of each file, for each record
_MOST_RECORDS = 5
_MOST_PIECES = 100


def narrowed(snapshot: Snapshot, lines: Sequence[Line]) -> Snapshot:
    if len(lines) > _MOST_RECORDS:
        return snapshot
    return Snapshot({role: _closest(table, lines) for role, table in snapshot.tables.items()})


def _closest(table: Table, lines: Sequence[Line]) -> Table:
    if len(table.lines) <= _MOST_KEPT * len(lines):
        return table
    texts, kept = {other: _text(other) for other in table.records}, set(lines)
    for line in lines:
        pieces = _pieces(_text(line))
        shared = {other: sum(map(text.__contains__, pieces)) for other, text in texts.items()}
        kept.update(nlargest(_MOST_KEPT, shared, key=shared.__getitem__))
    return Table([line for line in table.records if line in kept])


def _text(line: Line) -> str:
    return f"{line.subject} {line.insight}".casefold()


def _pieces(text: str) -> list[str]:
    words = [word[:6] for word in text.replace("-", " ").split() if len(word) > 3]
    pairs = [text[at : at + 2] for at, character in enumerate(text) if is_unspaced(character)]
    return list(dict.fromkeys(words + pairs))[:_MOST_PIECES]
