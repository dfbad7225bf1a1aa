"""Turning the text of an agent's config into values and back, without losing any of it."""

import json
import re
from decimal import Decimal
from typing import Any

from proposals_tui.model.records.jsonline import Record


def parse_without_loss(text: str) -> Record:
    """Returns the config in `text`. Raises ValueError if writing it again would lose something."""
    text = text.removeprefix("\ufeff")
    if not text.strip():
        return {}
    try:
        config = json.loads(text, object_pairs_hook=_object_of, parse_float=_exact_number)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} has a comment, or is not JSON") from None
    if not isinstance(config, dict):
        raise ValueError("it holds no JSON object")
    return config


def written_like(earlier_text: str, config: Record) -> str:
    """Returns the config as JSON, with the indent and the line ends of the earlier text."""
    indent = "  "
    first_indent = re.search(r"\n([ \t]+)", earlier_text)
    if first_indent:
        indent = first_indent[1]
    text = json.dumps(config, indent=indent, ensure_ascii=False) + "\n"
    if "\r\n" in earlier_text:
        return text.replace("\n", "\r\n")
    return text


def _object_of(pairs: list[tuple[str, Any]]) -> Record:
    """Returns the JSON object with these members. Raises ValueError if a key comes twice."""
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("it has a key twice")
    return members


def _exact_number(digits: str) -> float:
    """Returns the number. Raises ValueError if a float can't hold all of its digits."""
    number = float(digits)
    if Decimal(repr(number)) != Decimal(digits):
        raise ValueError(f"it has the number {digits}")
    return number
