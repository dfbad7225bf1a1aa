"""Finding and masking credentials, in a text or in a whole record."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.safety.credentials.formats import RANDOM_TOKEN, known_formats, random_tokens
from proposals_tui.model.safety.credentials.labels import (
    LONGEST_NAME,
    Label,
    fits,
    label_of,
    labelled,
)
from proposals_tui.model.safety.scanning import Finding, kinds_of, lazy, replaced, scanned_text, with_id_of

MASK = "<redacted>"  # valid in every field, paths included
_WITHIN_A_LINE = lazy(r"[^\n]+")


def find_secrets(text: str) -> list[Finding]:
    """Returns the credentials in the text, in order.

    Of two that end together, the one with the more telling name stands.
    """
    by_end: dict[int, Finding] = {}
    for start, end, kind in chain(known_formats(text), labelled(text), random_tokens(text)):
        first = by_end.setdefault(end, Finding(start, end, str(kind)))
        if start < first.start and kind != RANDOM_TOKEN:
            by_end[end] = first._replace(start=start)
    return sorted(by_end.values())


def _members(record: Record) -> Iterator[tuple[str, Any, Label | None]]:
    """Yields each key and value, with the kind of secret that the key announces, if any.

    A key called "value" goes by the "name" beside it.
    """
    for key, value in record.items():
        name = key
        if key == "value" and isinstance(record.get("name"), str):
            name = record["name"]
        yield key, value, label_of(name[-LONGEST_NAME:])


def _is_secret_under(label: Label, text: str) -> bool:
    """Says whether the text is a single value that looks like the secret which its key announces."""
    words = strip_hidden(text).split(maxsplit=2)
    is_one_value = len(words) == 1 or (len(words) == 2 and words[0].lower() in ("token", "apikey", "bot"))
    return is_one_value and MASK not in words[-1] and fits(label, words[-1])


def _secrets_under_keys(value: object, label: Label | None = None) -> Iterator[str]:
    """Yields the kind of each secret that only its key gives away, as in {"password": …}."""
    if isinstance(value, dict):
        for _, child, child_label in _members(value):
            if child_label or isinstance(child, dict | list):
                yield from _secrets_under_keys(child, child_label)
    elif isinstance(value, list):
        for child in value:
            yield from _secrets_under_keys(child, label)
    elif label and isinstance(value, str) and _is_secret_under(label, value):
        yield label.value


@per_line
def secret_kinds(line: Line) -> list[str]:
    """Returns the kinds of credential anywhere in the record, such as "GitHub Token", each once."""
    in_text = kinds_of(find_secrets(scanned_text(line)))
    return list(dict.fromkeys([*in_text, *_secrets_under_keys(line.record)]))


def mask(text: str) -> str:
    """Returns the text with `<redacted>` in place of each credential."""
    once = replaced(text, find_secrets, lambda _: MASK)
    if once is text:
        return text
    # Where secrets touch, masking one can bring the next to light.
    return replaced(once, find_secrets, lambda _: MASK)


def mask_lines(lines: Sequence[str]) -> list[str]:
    """Returns as many lines, masked as one text, so that any of them can then be shown without the rest."""

    def parts_of_secrets(text: str) -> list[Finding]:
        return sorted(
            Finding(*part.span(), kind)
            for start, end, kind in find_secrets(text)
            for part in _WITHIN_A_LINE().finditer(text, start, end)
        )

    return replaced("\n".join(lines), parts_of_secrets, lambda _: MASK).split("\n")


def _masked_value(value: Any, label: Label | None = None) -> Any:
    """Returns a JSON value with its credentials masked, at any depth. `label` is what its key announces."""
    if isinstance(value, dict):
        return {mask(key): _masked_value(child, child_label) for key, child, child_label in _members(value)}
    if isinstance(value, list):
        return [_masked_value(child, label) for child in value]
    if not isinstance(value, str):
        return value
    if label and _is_secret_under(label, value):
        return MASK
    return mask(value)


def mask_record(record: Record) -> Record:
    """Returns the record with the credentials masked in every key and string, except its id."""
    return with_id_of(record, _masked_value(record))


@per_line
def _masked_copy(line: Line) -> Line:
    return Line.of(mask_record(line.record))


def masked(line: Line) -> Line:
    """Returns a copy of the line with its credentials masked, or the line itself if it has none."""
    if secret_kinds(line):
        return _masked_copy(line)
    return line
