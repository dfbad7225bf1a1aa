"""Two records beside each other, with what differs marked."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from rich.text import Text

from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.model.wording.disagreement import Conflict
from proposals_tui.model.wording.marking import Marks, marked_words
from proposals_tui.tui.widgets.drawing import EMPTY, joined, padded, safe, wrapped

_SIDE_BY_SIDE = 64
_LESSONS_SIDE_BY_SIDE = 50
_LITTLE = 0.25
_DIVIDER = " │ "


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
    """Returns the lines that show the two in columns, or below the `narrowest` width the other one first."""
    legend, mine, theirs = _sides(line, other, headings, conflict)
    if width < narrowest:
        # A side pane may show only one lesson, and the other is the one that has not been read.
        blocks = [*theirs.lesson, *mine.lesson, legend, Text("Evidence and triggers", "key")]
        blocks += [*theirs.background, *mine.background]
        return _stacked(blocks, width)
    lines = _in_columns(mine.lesson, theirs.lesson, width)
    lines.append(_row(EMPTY, EMPTY, width))
    lines += _in_columns(mine.background, theirs.background, width)
    if legend:
        lines += [EMPTY, legend]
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
    legend = []
    if any(len(marks.own) > 1 for marks in insights):
        legend.append(Text("What both say is dim", "muted"))
    if any(marks.opposed for marks in (*insights, *subjects)):
        legend.append(Text.assemble(("these", "disagrees"), (" are opposed", "muted")))
    mine = _side(line, headings[0], subjects[0], insights[0])
    theirs = _side(other, headings[1], subjects[1], insights[1])
    return joined(legend), mine, theirs


def _side(line: Line, heading: str, in_subject: Marks, in_insight: Marks) -> _Side:
    facts = [safe(heading, "key")]
    if line.type:
        facts += [Text(line.shown_confidence, "muted"), safe(line.type, "muted")]
    triggers = [*line.triggers.places, *(f"“{cue}”" for cue in line.cues), *line.guards]
    note = discard_note(line)
    insight = _marked(line.insight, in_insight, "muted" if in_insight.own else "")
    return _Side(
        joined(facts, "  "),
        _marked(line.subject, in_subject._replace(own=[]), "title"),
        insight if line.insight else Text("It has no text, so agents get only its subject.", "muted"),
        safe(line.evidence and f"Evidence  {line.evidence}", "muted"),
        safe(", ".join(triggers), "muted"),
        safe(note and f"Note: {note}", "warn"),
    )


def _marked(text: str, marks: Marks, style: str) -> Text:
    """Returns the text in this style, but for its marked words."""
    styles = [style] * len(text)
    # A few words would be lost without bold, and most of a text is hard to read with it.
    is_little = sum(end - start for start, end in marks.own) < len(text) * _LITTLE
    for spans, mark in ((marks.own, "title" if is_little else ""), (marks.opposed, "disagrees")):
        for start, end in spans:
            styles[start:end] = [mark] * (end - start)
    runs = groupby(zip(text, styles, strict=True), itemgetter(1))
    return Text.assemble(*(safe("".join(map(itemgetter(0), run)), mark) for mark, run in runs))
