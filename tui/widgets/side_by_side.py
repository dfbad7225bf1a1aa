"""Two records beside each other, with the words that differ highlighted."""

import re
from itertools import zip_longest

from rich.text import Text

from proposals_tui.model.advice.warnings import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.tui.widgets.drawing import EMPTY, padded, safe, wrapped

_WORD = re.compile(r"\w+")
_SIDE_BY_SIDE = 64


def _highlighted(text: str, other: str, style: str = "") -> Text:
    """By word and not by position, since agents who say the same say it in another order."""
    shared, result = set(_WORD.findall(other.casefold())), safe(text, style)
    run_end = None  # neighbouring words that differ are one highlight
    for word in _WORD.finditer(result.plain):
        if word[0].casefold() in shared:
            run_end = None
        else:
            result.stylize("differs", run_end or word.start(), word.end())
            run_end = word.end()
    return result


def _blocks(line: Line, other: Line, heading: str) -> list[Text]:
    note = discard_note(line)
    return [
        Text.assemble((heading, "key"), "  ", safe(line.type, "type"), f"  {line.confidence:.2f}"),
        _highlighted(line.subject, other.subject, "title"),
        _highlighted(line.insight, other.insight),
        safe(line.evidence, "muted"),
        _highlighted(", ".join(line.paths), " ".join(other.paths)),
        safe(note and f"Note: {note}", "warn"),
    ]


def side_by_side(line: Line, other: Line, headings: tuple[str, str], width: int) -> list[Text]:
    mine, theirs = _blocks(line, other, headings[0]), _blocks(other, line, headings[1])
    if width < _SIDE_BY_SIDE:
        # The lessons first, and their evidence after, so that both fit a side pane.
        blocks = [*mine[:3], EMPTY, *theirs[:3], EMPTY, Text("Evidence and files", "key")]
        blocks += [*filter(None, mine[3:]), EMPTY, *filter(None, theirs[3:])]
        return [text for block in blocks for text in wrapped(block, width)]
    column, lines = (width - 3) // 2, []
    for left, right in zip(mine, theirs, strict=True):
        if left or right:
            pairs = [
                *zip_longest(wrapped(left, column), wrapped(right, column), fillvalue=EMPTY),
                (EMPTY, EMPTY),
            ]
            lines += [Text.assemble(padded(one, column), (" │ ", "frame"), two) for one, two in pairs]
    return lines[:-1]
