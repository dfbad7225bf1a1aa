"""The one line of a learning that the host gives to agents."""

import re

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.text import utf16_length

MAX_UNITS = 160
CONFIDENCE_FLOOR = 0.3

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
    """None if the host drops the record."""
    fields = [_as_delivered(record.get(name), cap) for name, cap in _BYTE_CAPS.items()]
    if None in fields or not any(fields):
        return None
    head = "/".join(filter(None, fields[:2]))
    line = "- " + ": ".join(filter(None, [head, fields[2]]))
    if utf16_length(line) <= MAX_UNITS:
        return line
    line = line[: MAX_UNITS - 1]
    while utf16_length(line) >= MAX_UNITS:
        line = line[:-1]
    return line + "…"


def _as_delivered(value: object, cap: int) -> str | None:
    if not isinstance(value, str):
        return ""
    if "\ufe0f" in value:
        import regex

        value = regex.sub(r"(?<!\p{Extended_Pictographic})\ufe0f", "", value)
    text = _STRIPPED.sub("", value)
    if any(delimiter in text.lower() for delimiter in _DELIMITERS):
        return None
    text = _ENVELOPE.sub("[redacted-envelope-marker]", text)
    encoded = text.encode(errors="surrogatepass")
    if len(encoded) > cap:
        end = next(at for at in range(cap, 0, -1) if encoded[at] & 0xC0 != 0x80)
        notice = f"truncated by the reconciliation engine: {len(encoded)} bytes exceeded the {cap}-byte cap"
        text = f"{encoded[:end].decode(errors='surrogatepass')} […{notice}]"
    return " ".join(text.split())
