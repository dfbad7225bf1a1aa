"""A record without its secrets, personal data and hidden characters, and other fixes to its text."""

from typing import NamedTuple

from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.jsonline import Record, map_strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.records.triggers import trigger_faults
from proposals_tui.model.safety.personal import anonymise_record
from proposals_tui.model.safety.secrets import mask_record


@per_line
def redacted(line: Line) -> Line:
    """Returns a copy of the line without its secrets, personal data and hidden characters."""
    record = anonymise_record(mask_record(map_strings(line.record, strip_hidden)))
    for name in ("file_globs", "cues", "guards"):
        before, after = line.record.get(name), record.get(name)
        if isinstance(before, list) and isinstance(after, list) and after != before:
            record[name] = _still_usable(name, before, after)
            if not record[name]:
                del record[name]
    return Line.of(record)


def _still_usable(name: str, before: list[object], after: list[object]) -> list[object]:
    """Returns the redacted triggers, without those that redacting left empty, too long or repeated."""
    kept: list[object] = []
    for old, new in zip(before, after, strict=True):
        is_spoilt = new != old and (new in kept or new in before or trigger_faults({name: [new]}))
        if not is_spoilt:
            kept.append(new)
    return kept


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
