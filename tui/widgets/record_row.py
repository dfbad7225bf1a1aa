"""A record as one row of a list."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from proposals_tui.model.records.line import Line
from proposals_tui.tui.widgets.drawing import Glyph, cell

_BEFORE_THE_TYPE = 10  # the signs and the confidence, with their spaces
_MEASURED_ROWS = 200
_LONGEST_TYPE = 26
# The subject says most, so a type is shortened or left out rather than cut it to less than this.
_ENOUGH_BESIDE_WHOLE, _ENOUGH_BESIDE_SHORT = 44, 34


class TypeColumn(NamedTuple):
    width: int
    is_short: bool = False


def _short(type_name: str) -> str:
    return type_name if len(type_name) <= 12 else type_name.partition("-")[0]


def type_column(lines: Iterable[Line], width: int) -> TypeColumn:
    lines = list(islice(lines, _MEASURED_ROWS))
    subject = max((cell_len(line.headline[:_ENOUGH_BESIDE_WHOLE]) for line in lines), default=0)
    types = {line.type for line in lines}
    for names, enough in ((types, _ENOUGH_BESIDE_WHOLE), (map(_short, types), _ENOUGH_BESIDE_SHORT)):
        needed = min(_LONGEST_TYPE, max(map(cell_len, names), default=0))
        if width - _BEFORE_THE_TYPE - needed >= min(subject, enough):
            return TypeColumn(needed, is_short=names is not types)
    return TypeColumn(0)


@lru_cache(maxsize=256)
def record_row(line: Line, state: Glyph, flag: Glyph, is_open: bool, column: TypeColumn, width: int) -> Text:
    tone = "good" if line.confidence >= 0.8 else "" if line.confidence >= 0.6 else "warn"
    start = Text.assemble(
        state,
        (f" {line.shown_confidence} ", tone if is_open else "muted"),
        cell(
            _short(line.type) if column.is_short else line.type, column.width, "type" if is_open else "muted"
        ),
        " " if column.width else "",
        flag,
        " ",
    )
    return start + cell(line.headline, width - start.cell_len, "" if is_open else "muted")
