"""Two records beside each other, with the words marked that tell most about the pair."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from rich.text import Text

from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.model.wording.disagreement import Conflict
from proposals_tui.model.wording.marking import Marks, marked_words
from proposals_tui.tui.widgets.drawing import EMPTY, joined, padded, safe, wrapped

_SIDE_BY_SIDE = 64
_LESSONS_SIDE_BY_SIDE = 50
_DIVIDER = " │ "
_MARKS = {
    Marks.DISAGREE: ("disagrees", "where they disagree"),
    Marks.DIFFER: ("differs", "the words that differ"),
    Marks.SHARED: ("shared", "the words that they share"),
}
_Spans = list[tuple[int, int]]


class _Side(NamedTuple):
    """One record's parts, from top to bottom."""

    heading: Text
    subject: Text
    insight: Text
    evidence: Text
    triggers: Text
    note: Text

    @property
    def lesson(self) -> tuple[Text, ...]:
        return self.heading, self.subject, self.insight

    @property
    def background(self) -> tuple[Text, ...]:
        return self.evidence, self.triggers, self.note


def side_by_side(
    line: Line,
    other: Line,
    headings: tuple[str, str],
    width: int,
    conflict: Conflict | None = None,
    *,
    narrowest: int = _SIDE_BY_SIDE,
) -> list[Text]:
    """Returns the lines that show the two in columns, or one above the other below the `narrowest` width."""
    legend, mine, theirs = _sides(line, other, headings, conflict)
    if width < narrowest:
        # The lessons first, and their evidence after, so that both fit a side pane.
        blocks = [*mine.lesson, *theirs.lesson, legend, Text("Evidence and triggers", "key")]
        blocks += [*mine.background, *theirs.background]
        return _stacked(blocks, width)
    lines = _in_columns(mine.lesson, theirs.lesson, width)
    if mine.insight or theirs.insight:
        lines.append(_row(EMPTY, EMPTY, width))
    lines += _in_columns(mine.background, theirs.background, width)
    if legend:
        lines.append(legend)
    return lines


def lessons_side_by_side(line: Line, other: Line, headings: tuple[str, str], width: int) -> list[Text]:
    """Returns the lines that show only the subjects and insights, in columns wherever those can be read."""
    _legend, mine, theirs = _sides(line, other, headings, None)
    if width < _LESSONS_SIDE_BY_SIDE:
        return _stacked([*mine.lesson, *theirs.lesson], width)
    return _in_columns(mine.lesson, theirs.lesson, width)


def _stacked(blocks: Sequence[Text], width: int) -> list[Text]:
    return [text for block in blocks if block for text in wrapped(block, width)]


def _column_width(width: int) -> int:
    return (width - len(_DIVIDER)) // 2


def _row(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(padded(left, _column_width(width)), (_DIVIDER, "frame"), right)


def _in_columns(lefts: Sequence[Text], rights: Sequence[Text], width: int) -> list[Text]:
    """Returns the rows for these parts. Each part starts level with its counterpart."""
    column = _column_width(width)
    rows = []
    for left, right in zip(lefts, rights, strict=True):
        if left or right:
            pairs = zip_longest(wrapped(left, column), wrapped(right, column), fillvalue=EMPTY)
            rows += [_row(one, two, width) for one, two in pairs]
    return rows


@lru_cache(maxsize=16)
def _sides(
    line: Line, other: Line, headings: tuple[str, str], conflict: Conflict | None
) -> tuple[Text, _Side, _Side]:
    """Returns the legend that explains the marks, and the two sides."""
    insights = marked_words(line.insight, other.insight, conflict)
    subjects = marked_words(line.subject, other.subject, conflict)
    # One kind of mark for the whole pair, so that one legend explains it.
    kind = Marks.DISAGREE if subjects.meaning is Marks.DISAGREE else insights.meaning
    if subjects.meaning is not kind:
        subjects = subjects._replace(one=[], other=[])
    if insights.meaning is not kind:
        insights = insights._replace(one=[], other=[])
    mark, meaning = _MARKS[kind]
    legend = EMPTY
    if subjects.one or subjects.other or insights.one or insights.other:
        legend = Text.assemble(("Marked", mark), (f": {meaning}", "muted"))
    mine = _side(line, headings[0], subjects.one, insights.one, mark)
    theirs = _side(other, headings[1], subjects.other, insights.other, mark)
    return legend, mine, theirs


def _side(line: Line, heading: str, in_subject: _Spans, in_insight: _Spans, mark: str) -> _Side:
    facts = [safe(heading, "key")]
    if line.type:
        facts += [Text(line.shown_confidence), safe(line.type, "type")]
    triggers = [*line.triggers.places, *(f"“{cue}”" for cue in line.cues)]
    note = discard_note(line)
    return _Side(
        joined(facts, "  "),
        _marked(line.subject, in_subject, mark, "title"),
        _marked(line.insight, in_insight, mark),
        safe(line.evidence, "muted"),
        safe(", ".join(triggers), "accent"),
        safe(note and f"Note: {note}", "warn"),
    )


def _marked(text: str, spans: _Spans, mark: str, style: str = "") -> Text:
    """Returns the text with the style `mark` on these spans."""
    result = Text(style=style)
    position = 0
    for start, end in spans:
        result.append_text(safe(text[position:start]))
        result.append_text(safe(text[start:end], mark))
        position = end
    return result.append_text(safe(text[position:]))
