"""A record without its secrets, personal data and hidden characters, and other fixes to its text."""

from typing import NamedTuple

from proposals_tui.model.advice.safety.personal import anonymise_record
from proposals_tui.model.advice.safety.secrets import mask_record
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.jsonline import Record, map_strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import strip_hidden


@per_line
def redacted(line: Line) -> Line:
    """Returns a copy of the line without its secrets, personal data and hidden characters."""
    return Line.of(anonymise_record(mask_record(map_strings(line.record, strip_hidden))))


class Fix(NamedTuple):
    """A change to a record's text: redacting it, and then setting these fields."""

    fields: Record = {}  # noqa: RUF012
    redacts: bool = False

    def record_of(self, line: Line) -> Record:
        """Returns the line's record as this fix would leave it."""
        if self.redacts:
            line = redacted(line)
        return with_fields(line.record, self.fields)

    def applied_to(self, line: Line) -> Line:
        """Returns the fixed line, for showing.

        A line that has grown past the size limit reads as empty, so use `record_of` for what gets written.
        """
        return Line.of(self.record_of(line))

    def __bool__(self) -> bool:
        return bool(self.fields or self.redacts)


NO_FIX = Fix()
