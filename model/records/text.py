"""Untrusted text: what in it is invisible, and how to show it without the terminal obeying it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

# The invisible characters that str.isprintable() lets through.
_PRINTABLE_BLANKS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_JOINING_SCRIPT = r"[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Common}\p{DI}]]"
_SUBDIVISION_FLAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in region) for region in ("gbeng", "gbsct", "gbwls")
)
_ORDINARY_USES = (
    r"(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})",
    r"(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]",
    r"(?<=[0-9#*])\ufe0f(?=\u20e3)",
    rf"(?<=\U0001f3f4)(?:{_SUBDIVISION_FLAGS})\U000e007f",
    rf"(?<={_JOINING_SCRIPT})[\u200c\u200d]",
    # Persian joins its endings to a foreign word or a number with a half-space.
    r"(?<=[\p{L}\p{N}\p{P}\p{S}])\u200c(?=[\p{Arabic}&&\p{L}])",
    r"(?<=\p{Han})[\ufe00-\ufe02\U000e0100-\U000e011f]",
    r"(?<=[\p{Mongolian}&&\p{L}])[\u180b-\u180f]",
)


@cache
def _unusual() -> "regex.Pattern[str]":
    """Returns the pattern for invisible characters, whose groups are `ordinary`, `awkward` and `hidden`."""
    import regex  # knows Unicode's properties; few texts need it

    return regex.compile(
        rf"(?P<ordinary>{'|'.join(_ORDINARY_USES)})"
        r"|(?P<awkward>[\t\n\r\p{Zl}\p{Zp}\p{Cs}])"
        r"|(?P<hidden>[\p{Cc}\p{DI}\ufff9-\ufffb])",
        regex.V1,
    )


def _is_plain(text: str) -> bool:
    """Says whether every character of the text is visible or a space."""
    return text.isprintable() and (text.isascii() or not _PRINTABLE_BLANKS.search(text))


def escape(characters: str) -> str:
    """Returns the characters as backslash escapes, as Python writes them."""
    return characters.encode("unicode_escape").decode()


def visible_runs(text: str, *, joiners: bool = True) -> Iterator[tuple[str, bool]]:
    """Yields the text in runs, with invisible characters escaped, and with each run whether it is an escape.

    Terminals disagree on the width of joined emoji, so columns pass `joiners=False`.
    """
    if _is_plain(text):
        yield text, False
        return
    position = 0
    for match in _unusual().finditer(text):
        if match.lastgroup != "ordinary" or not joiners:
            yield text[position : match.start()], False
            yield escape(match[0]), True
            position = match.end()
    yield text[position:], False


def visible(text: str) -> str:
    """Returns the text with control and invisible characters escaped, so that it is safe for a terminal."""
    return "".join(run for run, _ in visible_runs(text))


def restore_escapes(edited: str, original: str) -> str:
    """Returns text that a person edited with `visible` undone, for the characters that the original had."""
    escapes = {run for run, is_escape in visible_runs(original) if is_escape and run not in original}
    for run in escapes:
        edited = edited.replace(run, run.encode().decode("unicode_escape"))
    return edited


def terminal_safe_json(document: str) -> str:
    """Returns the same JSON value, with JSON escapes for whatever a terminal would act on or hide."""
    from json.encoder import encode_basestring_ascii

    if _is_plain(document):
        return document
    return _unusual().sub(lambda match: encode_basestring_ascii(match[0])[1:-1], document)


def hidden_characters(text: str) -> list[str]:
    """Returns the text's invisible characters, but for line breaks, tabs and ordinary uses as in emoji."""
    if _is_plain(text):
        return []
    return [match[0] for match in _unusual().finditer(text) if match.lastgroup == "hidden"]


def strip_hidden(text: str) -> str:
    """Returns the text without the characters that `hidden_characters` finds."""
    if _is_plain(text):
        return text
    return _unusual().sub(lambda match: "" if match["hidden"] else match[0], text)


def utf16_length(text: str) -> int:
    """Returns the text's length as JavaScript counts it, in UTF-16 units."""
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def counted(number: int, noun: str) -> str:
    """Returns the number with its noun, such as "1 file" or "1,200 files"."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number:,} {noun}s"


def shortened(text: str, limit: int = 60) -> str:
    """Returns the text, cut to `limit` characters with an ellipsis if it is longer."""
    if len(text) <= limit:
        return text
    return text[: limit - 1] + "…"


def listed(items: Iterable[str], separator: str = ", ") -> str:
    """Returns the first three distinct items and a count of the rest, such as "a, b, c and 2 more"."""
    items = list(dict.fromkeys(items))
    first = separator.join(items[:3])
    if len(items) <= 3:
        return first
    return f"{first} and {len(items) - 3:,} more"
