"""The parts of a record's detail that several pages show."""

from collections.abc import Iterable

from rich.text import Text

from proposals_tui.model.advice.related import Related, Source
from proposals_tui.model.advice.warnings import HOLDING, Caution
from proposals_tui.model.codes import State, WarningCode
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.clock import day, relative
from proposals_tui.model.records.fields import as_text, key_for
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.tui.widgets.drawing import Glyph, Prose, joined, safe

STATE_GLYPHS = {
    State.PENDING: (" ", ""),
    State.ACCEPTED: ("✓", "good"),
    State.MERGED: ("+", "good"),
    State.DISCARDED: ("✗", "bad"),
    State.SUPERSEDED: ("↓", "muted"),
    State.ARCHIVED: ("↓", "muted"),
    State.GONE: ("?", "warn"),
    State.LOST: ("?", "bad"),
}
_WARNING_GLYPHS = {
    WarningCode.SECRET: "!",
    WarningCode.HIDDEN_TEXT: "!",
    WarningCode.DUPLICATE: "=",
    WarningCode.SAME_SUBJECT: "≈",
    WarningCode.SIMILAR: "≈",
    WarningCode.DISCARDED_BEFORE: "↺",
}
SOURCES = {Source.LEARNINGS: "learning", Source.QUEUE: "pending", Source.DISCARDED: "discarded"}


def warning_glyph(warning: Caution) -> Glyph:
    return _WARNING_GLYPHS.get(warning.code, "△"), "bad" if warning.code in HOLDING else "warn"


def title(line: Line, *more: Text) -> Text:
    return joined([safe(line.type or "no type", "type"), Text(f"{line.confidence:.2f}"), *more])


def text(prose: Prose, line: Line, warnings: Iterable[Caution] = ()) -> None:
    """The warnings stand above the evidence, which can fill many screens."""
    prose.add(line.subject or "(no subject)", "title")
    prose.gap()
    prose.field("Insight", line.insight)
    prose.gap()
    warning_lines(prose, warnings)
    prose.gap()
    prose.field("Evidence", line.evidence)
    prose.field("Files", ", ".join(line.paths))


def warning_lines(prose: Prose, warnings: Iterable[Caution]) -> None:
    for warning in warnings:
        prose.add(warning.message, "warn", prefix=Text.assemble(warning_glyph(warning), " "))


def what_agents_read(prose: Prose, record: Record) -> None:
    line = agent_line(record)
    heading = "Agents will read (cut at 160)" if line and line.endswith("…") else "Agents will read"
    if line:
        prose.section(heading, [line.removeprefix("- ")], "accent", bullet="- ")
    else:
        prose.section(heading, ["Nothing: the host drops this text."], "warn")


def related_lines(prose: Prose, related: list[Related], key: str) -> None:
    lines = (f"{one.score:.2f} {SOURCES[one.source]}: {one.line.label}" for one in related[:3])
    prose.section(f"Related ({key} compares)", lines)


def expiry(prose: Prose, instant: float | None, now: float) -> None:
    prose.gap()
    prose.field("Expires", "never" if instant is None else f"{day(instant)} ({relative(instant, now)})")


def other_keys(prose: Prose, record: Record, shown: Iterable[str] = ()) -> None:
    """Every key that the detail has not shown yet, so that nothing is stored unseen."""
    texts = (key_for(record, field) for field in ("type", "subject", "insight", "evidence", "file_paths"))
    done = {*texts, *shown}
    if isinstance(record.get("confidence"), int | float):
        done.add("confidence")
    for key in record:
        if key not in done:
            prose.add(Text.assemble(safe(f"{key} ", "muted"), safe(as_text(record[key]) or "null")))
