"""A record without its secrets, personal data and hidden characters."""

from proposals_tui.model.advice.safety.personal import anonymise_record
from proposals_tui.model.advice.safety.secrets import mask_record
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.jsonline import map_strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import strip_hidden


@per_line
def redacted(line: Line) -> Line:
    return Line.of(anonymise_record(mask_record(map_strings(line.record, strip_hidden))))
