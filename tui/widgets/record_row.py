"""A record as one row of a list."""

from functools import lru_cache

from rich.text import Text

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import row_text
from proposals_tui.tui.widgets.doubts import Remark
from proposals_tui.tui.widgets.drawing import cell


@lru_cache(maxsize=256)
def record_row(line: Line, remark: Remark, is_open: bool, width: int) -> Text:
    """Returns a row of exactly this width. That of a record which is no longer open is muted."""
    start = Text(f"{line.shown_confidence}  ", "muted")
    end = remark.at_the_end()
    subject = cell(row_text(line), width - start.cell_len - end.cell_len, "" if is_open else "muted")
    return Text.assemble(start, subject, end)
