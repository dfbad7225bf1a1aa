"""How a repair's plan names records and values."""

from collections.abc import Sequence

from proposals_tui.model.actions.three_way import Versions
from proposals_tui.model.actions.three_way_fields import Field, fields_of
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened

_SHOWN_BEFORE_A_DIFFERENCE = 24
_NAMES_OF_SIDES = ("ours", "theirs")


def quoted(text: str, start: int = 0) -> str:
    """On one line, and masked, since one side of a conflict may be the redaction of the other."""
    return f"“{'…' * bool(start)}{shortened(' '.join(mask(text)[start:].split()))}”"


def named(line: Line) -> str:
    return quoted(line.subject or line.insight or line.id)


def with_values(line: Line) -> str:
    insight = f"{quoted(line.insight)}, " if line.subject and line.insight else ""
    return f"{named(line)} ({insight}confidence {line.confidence:.2f})"


def merged_values(versions: Versions, result: Line) -> str:
    """Each field that the merge takes from one side or from both, with the values that give way."""
    merged = fields_of(result.record)
    sides = [
        (side, fields_of(lines[0].record))
        for side, lines in zip(_NAMES_OF_SIDES, versions[1:], strict=True)
        if lines
    ]
    parts = []
    for name in dict.fromkeys(name for _, fields in sides for name in fields):
        others = {side: fields.get(name) for side, fields in sides}
        others = {
            side: field for side, field in others.items() if _meaning(field) != _meaning(merged.get(name))
        }
        if others:
            value, *old = _shown(name, [merged.get(name), *others.values()])
            was = ", ".join(f"{side} {text}" for side, text in zip(others, old, strict=True))
            parts.append(f"{shortened(' '.join(name.split()))} {value} ({was})")
    return "; ".join(parts)


def disputed_values(one: Line, other: Line) -> str:
    names = ("type", "subject", "insight", "evidence")
    return "; ".join(
        f"{name} {' or '.join(_texts(pair))}"
        for name, *pair in zip(names, one.wording, other.wording, strict=True)
        if pair[0] != pair[1]
    )


def _meaning(field: Field | None) -> object:
    return field.meaning if field else None


def _shown(name: str, fields: Sequence[Field | None]) -> list[str]:
    meanings = list(map(_meaning, fields))
    texts = iter(_texts([as_text(meaning) for meaning in meanings if isinstance(meaning, str | list | dict)]))

    def shown(field: Field | None) -> str:
        if field is None or field.meaning is None:
            return "none"
        if isinstance(field.meaning, str | list | dict):
            return next(texts)
        if any(isinstance(value, str) for value in field.spelling.values()):  # a date, read as an instant
            return day(field.meaning)
        return (
            f"{field.meaning:.2f}" if name == "confidence" and abs(field.meaning) < 10 else str(field.meaning)
        )

    return list(map(shown, fields))


def _texts(texts: Sequence[str]) -> list[str]:
    """Long texts are shown from just before the place where they part."""
    masked = list(map(mask, texts))
    shared = next((at for at, column in enumerate(zip(*masked, strict=False)) if len(set(column)) > 1), None)
    if shared is None:
        shared = min(map(len, masked)) if len(masked) > 1 else 0
    is_cut = any(shortened(text) != text for text in masked)
    return [quoted(text, max(0, shared - _SHOWN_BEFORE_A_DIFFERENCE) if is_cut else 0) for text in masked]
