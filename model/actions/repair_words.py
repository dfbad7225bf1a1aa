"""How a repair's plan names records and their values."""

from collections.abc import Sequence

from proposals_tui.model.actions.three_way import Field, Versions, fields_of
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened
from proposals_tui.model.safety.secrets import mask

_SHOWN_BEFORE_A_DIFFERENCE = 24


def named(line: Line) -> str:
    """Returns the record's subject in quotes, or else its insight or its id."""
    return _quoted(line.subject or line.insight or line.id)


def with_values(line: Line) -> str:
    """Returns the record's name, followed by its insight and confidence."""
    values = f"confidence {line.confidence:.2f}"
    if line.subject and line.insight:
        values = f"{_quoted(line.insight)}, {values}"
    return f"{named(line)} ({values})"


def merged_values(versions: Versions, result: Line) -> str:
    """Describes each field that the merge takes from one side or from both, with the values that give way."""
    merged = fields_of(result.record)
    sides = {}
    for side, lines in (("ours", versions.ours), ("theirs", versions.theirs)):
        if lines:
            sides[side] = fields_of(lines[0].record)
    parts = []
    for name in dict.fromkeys(name for fields in sides.values() for name in fields):
        kept = merged.get(name)
        held = {side: fields.get(name) for side, fields in sides.items()}
        giving_way = {side: field for side, field in held.items() if _meaning(field) != _meaning(kept)}
        if giving_way:
            value, *old_values = _shown(name, [kept, *giving_way.values()])
            was = ", ".join(f"{side} {text}" for side, text in zip(giving_way, old_values, strict=True))
            parts.append(f"{shortened(' '.join(name.split()))} {value} ({was})")
    return "; ".join(parts)


def disputed_values(one: Line, other: Line) -> str:
    """Describes each text in which two wordings of a learning differ."""
    names = ("type", "subject", "insight", "evidence")
    parts = []
    for name, mine, yours in zip(names, one.wording, other.wording, strict=True):
        if mine != yours:
            parts.append(f"{name} {' or '.join(_quoted_together([mine, yours]))}")
    return "; ".join(parts)


def _meaning(field: Field | None) -> object:
    if field is None:
        return None
    return field.meaning


def _is_text(field: Field | None) -> bool:
    return isinstance(_meaning(field), str | list | dict)


def _shown(name: str, fields: Sequence[Field | None]) -> list[str]:
    """Returns each version of one field as a person reads it."""
    texts = _quoted_together([as_text(_meaning(field)) for field in fields if _is_text(field)])
    shown = []
    for field in fields:
        if field is None or field.meaning is None:
            shown.append("none")
        elif _is_text(field):
            shown.append(texts.pop(0))
        elif any(isinstance(value, str) for value in field.spelling.values()):  # a date, read as an instant
            shown.append(day(field.meaning))
        elif name == "confidence" and abs(field.meaning) < 10:
            shown.append(f"{field.meaning:.2f}")
        else:
            shown.append(str(field.meaning))
    return shown


def _quoted_together(texts: Sequence[str]) -> list[str]:
    """Returns the texts in quotes. Long ones are shown from just before the place where they part."""
    masked = [mask(text) for text in texts]
    start = 0
    if len(masked) > 1 and any(shortened(text) != text for text in masked):
        start = max(0, _length_in_common(masked) - _SHOWN_BEFORE_A_DIFFERENCE)
    return [_quoted(text, start) for text in masked]


def _length_in_common(texts: Sequence[str]) -> int:
    for at, characters in enumerate(zip(*texts, strict=False)):
        if len(set(characters)) > 1:
            return at
    return min(map(len, texts))


def _quoted(text: str, start: int = 0) -> str:
    """Returns the text on one line, in quotes. It is masked, since one side may be the other's redaction."""
    one_line = shortened(" ".join(mask(text)[start:].split()))
    if start:
        return f"“…{one_line}”"
    return f"“{one_line}”"
