"""The one line of a learning that the host gives to agents, and where that line is cut."""

import re
from bisect import bisect_left

from proposals_tui.model.records.fields import text_of
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.text import utf16_length

MAX_UNITS = 160
CONFIDENCE_FLOOR = 0.3
# What JavaScript's trim() removes, which is not quite what Python's strip() does.
HOST_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)

# The host drops a record whose text holds one of its prompt delimiters.
_DELIMITERS = (
    "</applicable-rules>",
    "## applicable rules (scoped",
    "</learnings-index>",
    "## learnings index (selected",
)
_STRIPPED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u115f\u1160\u180e\u200b-\u200d\u202a-\u202e\u2060-\u2064"
    "\u2066-\u2069\u3164\ufe00-\ufe0e\ufeff\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)
_ENVELOPE = re.compile("untrusted-content:(start|end)", re.IGNORECASE | re.ASCII)
_BYTE_CAPS = {"type": 256, "subject": 256, "insight": 2000}


def agent_line(record: Record) -> str | None:
    """Returns the line that the host gives agents for this record, or None if the host drops the record.

    The host knows no older field names here, so a `body` is not in the line.
    """
    parts = _parts(record)
    if parts is None:
        return None
    line = "".join(parts)
    kept = _kept(line)
    if kept == line:
        return line
    return kept + "…"


def cut_position(record: Record) -> int | None:
    """Returns the index in the insight of the first character that the host cuts off, or None if none is."""
    insight = text_of(record, "insight")
    whole = _folded(_cleaned(insight))
    if not whole:
        return None
    start, delivered = _parts(record) or ("", "")
    given = _kept(start + delivered)[len(start) :]
    while not whole.startswith(given):  # the host's notice about its byte cap is not the insight
        given = given[:-1]
    if given == whole:
        return None
    if insight.startswith(given):
        return len(given)

    def length_up_to(end: int) -> int:
        return len(_folded(_cleaned(insight[:end]) + "x")) - 1  # the x makes a last space count

    return bisect_left(range(len(insight)), len(given), key=length_up_to)


def room_for_insight(record: Record) -> int:
    """Returns how much of an insight fits into this record's line, in UTF-16 units."""
    start, _ = _parts(record | {"insight": "x"}) or ("", "")
    return max(0, MAX_UNITS - 1 - utf16_length(start))


def has_delimiter(record: Record) -> bool:
    """Says whether the record holds one of the host's prompt delimiters, for which the host drops it."""
    return any(as_delivered(record.get(name), name) is None for name in _BYTE_CAPS)


def as_delivered(value: object, field: str) -> str | None:
    """Returns a field's text as the host passes it on in a line or a rule, or None if it refuses it."""
    if not isinstance(value, str):
        return ""
    text, cap = _cleaned(value), _BYTE_CAPS[field]
    lower = text.lower()
    if any(delimiter in lower for delimiter in _DELIMITERS):
        return None
    encoded = text.encode(errors="surrogatepass")
    if len(encoded) > cap:
        end = next(at for at in range(cap, 0, -1) if encoded[at] & 0xC0 != 0x80)
        notice = f"truncated by the reconciliation engine: {len(encoded)} bytes exceeded the {cap}-byte cap"
        text = f"{encoded[:end].decode(errors='surrogatepass')} […{notice}]"
    return _folded(text)


def _parts(record: Record) -> tuple[str, str] | None:
    """Returns the uncut line as what comes before the insight, and the insight. None means it is dropped."""
    fields = [as_delivered(record.get(name), name) for name in _BYTE_CAPS]
    if None in fields or not any(fields):
        return None
    head = "/".join(filter(None, fields[:2]))
    insight = fields[2] or ""
    if head and insight:
        return f"- {head}: ", insight
    return f"- {head}", insight


def _kept(line: str) -> str:
    """Returns the part of the line that survives the host's cut, without the ellipsis."""
    if utf16_length(line) <= MAX_UNITS:
        return line
    line = line[: MAX_UNITS - 1]
    while utf16_length(line) >= MAX_UNITS:
        line = line[:-1]
    return line


def _cleaned(text: str) -> str:
    """Returns the text without the invisible characters and envelope markers that the host takes out."""
    if "\ufe0f" in text:
        import regex

        text = regex.sub(r"(?<!\p{Extended_Pictographic})\ufe0f", "", text)
    return _ENVELOPE.sub("[redacted-envelope-marker]", _STRIPPED.sub("", text))


def _folded(text: str) -> str:
    """Returns the text with each run of white space turned into one space."""
    return " ".join(text.split())
