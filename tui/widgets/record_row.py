"""A record as one row of a list."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import row_text
from proposals_tui.tui.widgets.drawing import Glyph, cell

_BEFORE_THE_TYPE = 10  # the signs and the confidence, with their spaces
_MEASURED_ROWS = 200
_LONGEST_TYPE = 26
_LONGEST_SHORT_TYPE = 12
# The subject says most, so a type is shortened or left out rather than cut it to less than this.
_ENOUGH_BESIDE_WHOLE = 44
_ENOUGH_BESIDE_SHORT = 34


class TypeColumn(NamedTuple):
    width: int
    is_short: bool = False


def _short(type_name: str) -> str:
    """Returns the first word of a long type."""
    if len(type_name) <= _LONGEST_SHORT_TYPE:
        return type_name
    return type_name.partition("-")[0]


def type_column(lines: Iterable[Line], width: int) -> TypeColumn:
    """Returns the widest column of types that leaves these records enough room in rows of this width."""
    lines = list(islice(lines, _MEASURED_ROWS))
    subject = max((cell_len(line.headline[:_ENOUGH_BESIDE_WHOLE]) for line in lines), default=0)
    types = {line.type for line in lines}
    whole = _column_width(types)
    if width - _BEFORE_THE_TYPE - whole >= min(subject, _ENOUGH_BESIDE_WHOLE):
        return TypeColumn(whole)
    short = _column_width(map(_short, types))
    if width - _BEFORE_THE_TYPE - short >= min(subject, _ENOUGH_BESIDE_SHORT):
        return TypeColumn(short, is_short=True)
    return TypeColumn(0)


def _column_width(names: Iterable[str]) -> int:
    return min(_LONGEST_TYPE, max(map(cell_len, names), default=0))


def _confidence_style(confidence: float) -> str:
    if confidence >= 0.8:
        return "good"
    if confidence >= 0.6:
        return ""
    return "warn"


@lru_cache(maxsize=256)
def record_row(line: Line, state: Glyph, flag: Glyph, is_open: bool, column: TypeColumn, width: int) -> Text:
    """Returns a row of exactly this width. That of a record which is no longer open is muted."""
    confidence_style = type_style = text_style = "muted"
    if is_open:
        confidence_style, type_style, text_style = _confidence_style(line.confidence), "type", ""
    start = Text.assemble(state, (f" {line.shown_confidence} ", confidence_style))
    if column.width:
        type_name = line.type
        if column.is_short:
            type_name = _short(type_name)
        start += Text.assemble(cell(type_name, column.width, type_style), " ")
    start += Text.assemble(flag, " ")
    return start + cell(row_text(line), width - start.cell_len, text_style)
