"""The parts of a record's detail that every page shows: its own text and fields."""

from collections.abc import Iterable

from rich.text import Text

from proposals_tui.model.records.agent_line import cut_position
from proposals_tui.model.records.clock import day, relative
from proposals_tui.model.records.fields import as_text, confidence_of, key_for
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.drawing import Prose, joined, safe

_LONGEST_WORD = 60  # beyond this, it is a script without spaces


def title(line: Line, *more: Text) -> Text:
    confidence = "no confidence" if confidence_of(line.record) is None else line.shown_confidence
    return joined([safe(line.type or "no type", "type"), Text(confidence), *more])


def lines_needed(line: Line, width: int) -> int:
    """Roughly, with room for its reach, a warning, the closest record and a line of code."""
    return 6 + sum(1 + len(text) // max(1, width - 6) for text in (line.subject, line.insight, line.evidence))


def point(prose: Prose, line: Line, *, with_cut: bool = True) -> None:
    """The subject and the insight, with a mark where an agent's line ends."""
    prose.add(line.subject or "(no subject)", "title")
    prose.gap()
    insight = line.insight or (line.headline if not line.subject and line.headline != line.id else "")
    cut = cut_position(line.record) if with_cut else None
    if cut is not None:
        in_word = cut - insight.rfind(" ", 0, cut + 1) - 1
        cut -= in_word if in_word < _LONGEST_WORD else 0
        prose.add(Text.assemble(safe(insight[:cut]), signs.CUT.glyph, " ", safe(insight[cut:])))
        prose.footer = Text.assemble(signs.CUT.glyph, (" agents stop reading here", "muted"))
    elif insight:
        prose.add(insight)
    prose.gap()


def evidence(prose: Prose, line: Line) -> None:
    if line.evidence:
        prose.add(Text.assemble(("Evidence  ", "key"), safe(line.evidence)))


def files(prose: Prose, line: Line) -> None:
    if line.paths:
        prose.add(Text.assemble(("Paths  ", "key"), safe(", ".join(line.paths))))


def text(prose: Prose, line: Line) -> None:
    point(prose, line, with_cut=False)
    evidence(prose, line)
    files(prose, line)


def expiry(instant: float | None, now: float) -> tuple[str, str]:
    return "expires", "never" if instant is None else f"{day(instant)} ({relative(instant, now)})"


def other_keys(record: Record, shown: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Every key that the detail has not shown yet, so that nothing is stored unseen."""
    texts = (key_for(record, field) for field in ("type", "subject", "insight", "evidence", "file_paths"))
    done = {*texts, *shown}
    if confidence_of(record) is not None:
        done.add("confidence")
    return [(key, as_text(value) or "null") for key, value in record.items() if key not in done]
