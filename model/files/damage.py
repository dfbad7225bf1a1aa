"""Recognising the ways in which a JSONL file gets damaged."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum

from proposals_tui.model.codes import ProblemCode
from proposals_tui.model.files.table import Table
from proposals_tui.model.records.jsonline import BOM, DECODER, Fault
from proposals_tui.model.records.line import Line

_OBJECT_START = re.compile(r'\{\s*"')
_CONFLICT_MARKER = re.compile(rb"(<{7}|\|{7}|={7}|>{7})(\s|$)")
# Each failed attempt can read to the end of the line, so their number is bounded.
_FAILURES_PER_LINE = 64


class Side(Enum):
    """Where a line stands in a git conflict. The values are the characters of the markers above it."""

    OURS = b"<"
    BASE = b"|"
    THEIRS = b"="
    OUTSIDE = b">"


def conflict_marker(line: Line) -> bytes:
    """Returns the character of the git conflict marker that this line is, such as b"<", or else b""."""
    if line.fault and _CONFLICT_MARKER.match(line.raw.removeprefix(BOM)):
        return line.raw.removeprefix(BOM)[:1]
    return b""


def has_conflict(table: Table) -> bool:
    """Says whether the file holds the opening marker of a git conflict."""
    return len(table.records) < len(table.lines) and any(conflict_marker(x) == b"<" for x in table.lines)


def conflict_sides(lines: Sequence[Line]) -> Iterator[Side]:
    """Yields, for each line, the side of a git conflict on which it stands."""
    side = Side.OUTSIDE
    for line in lines:
        marker = conflict_marker(line)
        if marker == b"<" or (marker and side is not Side.OUTSIDE):
            side = Side(marker)
        yield side


def glued_records(line: Line) -> list[Line]:
    """Returns the whole records inside a line that can't be read as one."""
    if not line.fault or line.fault.code not in (ProblemCode.NOT_JSON, ProblemCode.NOT_UTF8):
        return []
    text = line.raw.decode(errors="surrogateescape")
    found = []
    position = failures = 0
    while failures < _FAILURES_PER_LINE:
        start = _OBJECT_START.search(text, position)
        if not start:
            break
        try:
            position = DECODER.raw_decode(text, start.start())[1]
        except (ValueError, RecursionError):
            position, failures = start.end(), failures + 1
            continue
        piece = Line(text[start.start() : position].encode(errors="surrogateescape"))
        # An object nested in the torn part parses too, but is no record.
        if piece.type and (piece.subject or piece.insight):
            found.append(piece)
    return found


def wrong_format(lines: Sequence[Line]) -> Fault | None:
    """Returns the fault of a file that is not JSON Lines at all, such as UTF-16 or one array, or None."""
    first = next((line for line in lines if not line.is_blank), None)
    if first is None or first.id:
        return None
    if lines[0].raw.startswith((b"\xff\xfe", b"\xfe\xff", b"{\0", b"\0{")):
        return Fault(ProblemCode.UTF_16, "the file is UTF-16, which can't be read. Save it as UTF-8")
    text = b"\n".join(line.raw for line in lines).decode("utf-8-sig", errors="replace").strip()
    try:
        value, end = DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None
    spans_lines = "\n" in text[:end]
    if isinstance(value, list) and value and isinstance(value[0], dict) and (spans_lines or end == len(text)):
        advice = "Convert it to one lesson a line, as `jq -c '.[]'` does"
        return Fault(ProblemCode.NOT_JSONL, f"the file is one JSON array, not JSON Lines. {advice}")
    if isinstance(value, dict) and spans_lines:
        advice = "Convert it to one lesson a line, as `jq -c .` does"
        return Fault(ProblemCode.NOT_JSONL, f"the file is indented JSON, not JSON Lines. {advice}")
    return None
