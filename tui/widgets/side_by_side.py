"""Two records beside each other, with the words marked that tell most about the pair."""

from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from rich.text import Text

from proposals_tui.model.advice.wording.disagreement import Conflict
from proposals_tui.model.advice.wording.marking import Marks, marked_words
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.tui.widgets.drawing import EMPTY, joined, padded, safe, wrapped

_SIDE_BY_SIDE = 64
_MARKS = {
    Marks.DISAGREE: ("disagrees", "where they disagree"),
    Marks.DIFFER: ("differs", "the words that differ"),
    Marks.SHARED: ("shared", "the words that they share"),
}


class _Side(NamedTuple):
    heading: Text
    subject: Text
    insight: Text
    evidence: Text
    paths: Text
    note: Text


def _marked(text: str, spans: list[tuple[int, int]], mark: str, style: str = "") -> Text:
    result, position = Text(style=style), 0
    for start, end in spans:
        result.append_text(safe(text[position:start]))
        result.append_text(safe(text[start:end], mark))
        position = end
    return result.append_text(safe(text[position:]))


@lru_cache(maxsize=16)
def _sides(
    line: Line, other: Line, headings: tuple[str, str], conflict: Conflict | None
) -> tuple[Text, list[_Side]]:
    insights = marked_words(line.insight, other.insight, conflict)
    subjects = marked_words(line.subject, other.subject, conflict)
    is_in_subjects = subjects.meaning is Marks.DISAGREE
    mark, meaning = _MARKS[Marks.DISAGREE if is_in_subjects else insights.meaning]
    # One kind of mark for the whole pair, so that one legend explains it.
    in_subjects, in_insights = (
        (one.one, one.other) if _MARKS[one.meaning][0] == mark else ([], []) for one in (subjects, insights)
    )
    sides = []
    for at, (one, heading) in enumerate(zip((line, other), headings, strict=True)):
        facts = [Text(one.shown_confidence), safe(one.type, "type")] if one.type else []
        note = discard_note(one)
        sides.append(
            _Side(
                joined([safe(heading, "key"), *facts], "  "),
                _marked(one.subject, in_subjects[at], mark, "title"),
                _marked(one.insight, in_insights[at], mark),
                safe(one.evidence, "muted"),
                safe(", ".join(one.paths), "accent"),
                safe(note and f"Note: {note}", "warn"),
            )
        )
    has_marks = any((*in_subjects, *in_insights))
    return Text.assemble(("Marked", mark), (f": {meaning}", "muted")) if has_marks else EMPTY, sides


def side_by_side(
    line: Line,
    other: Line,
    headings: tuple[str, str],
    width: int,
    conflict: Conflict | None = None,
    *,
    narrowest: int = _SIDE_BY_SIDE,
) -> list[Text]:
    legend, (mine, theirs) = _sides(line, other, headings, conflict)
    if width < narrowest:
        # The lessons first, and their evidence after, so that both fit a side pane.
        blocks = [*mine[:3], *theirs[:3], legend, Text("Evidence and paths", "key"), *mine[3:], *theirs[3:]]
        return [text for block in blocks if block for text in wrapped(block, width)]
    column, lines = (width - 3) // 2, []
    for name, left, right in zip(_Side._fields, mine, theirs, strict=True):
        if left or right:
            pairs = list(zip_longest(wrapped(left, column), wrapped(right, column), fillvalue=EMPTY))
            pairs += [(EMPTY, EMPTY)] * (name == "insight")
            lines += [Text.assemble(padded(one, column), (" │ ", "frame"), two) for one, two in pairs]
    return [*lines, legend] if legend else lines
