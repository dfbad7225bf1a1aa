"""Text as words, each with its stem and its part in a sentence."""

import re
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from proposals_tui.model.records.identity import canonical
from proposals_tui.model.wording import lexicon
from proposals_tui.model.wording.inflection import stem
from proposals_tui.model.wording.matching import HAN, UNSPACED

NUMBER = "#"
_DERIVING = re.compile(r"(?<=...)(?:ation|ung|li|e[mnr]?|t){1,2}$")  # as they are spelt in a stem
_QUANTITY = re.compile(r"v?(-?\d{1,15}(?:[.,]\d{1,15})?)([a-z]*)")
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d)[.,](?=\d{3}(?!\d))")
_INCIDENTAL = re.compile(
    r"[#.].*|w\d+|\d{4}-\d\d-.*|\d\d?\.\d\d?\.\d{4}|\d+/\d+/\d+|(?=.*[a-f])[\da-f]{7,40}"
)
_NOT_A_PREFIX = ("under", "uni", "unter")


class Part(Enum):
    TERM = auto()
    FILLER = auto()
    NEGATION = auto()
    BREAK = auto()


class Word(NamedTuple):
    """A word of a sentence, with its stem and its part there.

    Opposites share a stem and differ in `reversed`. Alternatives share one and differ in `value`.
    """

    text: str
    part: Part
    stem: str = ""
    value: str = ""
    reversed: bool = False

    @property
    def meaning(self) -> str:
        """Returns what the word is compared by: its value if it has one, else its stem."""
        return self.value or self.stem


@cache
def token_pattern() -> re.Pattern[str]:
    """Returns the pattern that finds words, numbers, dates and the punctuation between clauses."""
    spaced = rf"[^\W{UNSPACED}]"
    return re.compile(
        rf"\d{{4}}-\d\d-\d\d[\w:]*|(?:#|(?<![\w-])-(?=\d)|v?)\d+(?:[.,:/]\d+)*{spaced}*|{spaced}+(?:['’][a-zA-Z]+)?"
        rf"|[{HAN}]|[{UNSPACED}](?:(?![{HAN}])[{UNSPACED}])*|\.(?!com|org|net|dev|io|de)[a-z]{{1,4}}:\d+(?:-\d+)?"
        r"|[，；：]|[,;:](?!\w)|,|[=—–]|(?<!\w)\(|\)(?= )| - |(?<= )[<>≤≥]=?(?= )"
    )


def _root_of(word: str) -> str:
    """Returns what a word's stem shares with those of related words, as "quick" does with "quickly"."""
    word = _DERIVING.sub("", stem(word))
    if len(word) > 3 and word[-1] == word[-2]:
        return word[:-1]
    return word


@cache
def _opposites() -> dict[str, tuple[str, bool]]:
    """Maps each stem that has an opposite to the stem of the pair, and whether it is the reversed one."""
    found: dict[str, tuple[str, bool]] = {}
    for line in _lines(lexicon.OPPOSITES):
        for side, words in enumerate(line.split("/")):
            found |= {_root_of(word): (_root_of(line.split()[0]), bool(side)) for word in words.split()}
    return found


@cache
def _alternatives() -> dict[str, str]:
    """Maps each word such as npm or pnpm to the stem that it shares with its alternatives."""
    lines = _lines(lexicon.ALTERNATIVES)
    return {word: f"~{line.split()[0]}" for line in lines for word in line.split()}


def _lines(text: str) -> list[str]:
    return text.casefold().strip().split("\n")


def is_family(stem: str) -> bool:
    """Says whether this is a stem that alternatives such as npm and pnpm share."""
    return stem.startswith("~")


def quantity(number: str, unit: str) -> str:
    """Returns a number with its unit in a standard form, so that 60 s equals 1 minute.

    Without a known unit the number stays as it is: version 3.10 is not 3.1.
    """
    if unit not in lexicon.UNITS or not _DECIMAL.fullmatch(number):
        return number + unit
    factor, base = lexicon.UNITS[unit]
    return f"{float(number) * factor:.15g}{base}"


def _number(text: str) -> Word:
    """Returns a token with digits as a value, or as filler if it is a date, a hash or an issue's number."""
    if _INCIDENTAL.fullmatch(text):
        return Word(text, Part.FILLER)
    match = _QUANTITY.fullmatch(_THOUSANDS.sub("", text))
    if not match:
        return Word(text, Part.TERM, NUMBER, text.removeprefix("v"))
    return Word(text, Part.TERM, NUMBER, quantity(match[1].replace(",", "."), match[2]))


@lru_cache(maxsize=30_000)
def word_of(token: str) -> Word:
    """Returns a token as a word: a negation, a break between clauses, filler, or a term with its stem."""
    text = token.lower() if token.isascii() else canonical(token).replace("’", "'")
    if text in lexicon.NEGATIONS or text.endswith("n't"):
        return Word(text, Part.NEGATION)
    text = text.partition("'")[0]
    if text in lexicon.BREAKS or (len(text) < 2 and text in ",;:()—–-"):
        return Word(text, Part.BREAK)
    if text in lexicon.FILLERS or text == "=":
        return Word(text, Part.FILLER)
    if text in lexicon.NUMBERS:
        return Word(text, Part.TERM, NUMBER, str(lexicon.NUMBERS[text]))
    if family := _alternatives().get(text):
        return Word(text, Part.TERM, family, text)
    if not text.isalpha():
        if text.lstrip("v-")[:1].isdigit() or _INCIDENTAL.fullmatch(text):
            return _number(text)
        name = text.rstrip("0123456789")
        if name != text and len(name) > 1 and name not in lexicon.NUMBERED:
            return Word(text, Part.TERM, name, text)  # sha1 and sha256, es5 and es2022
    negative = text.startswith("un") and len(text) > 5 and not text.startswith(_NOT_A_PREFIX)
    root = _root_of(text[2:] if negative else text)
    root, opposite = _opposites().get(root, (root, False))
    return Word(text, Part.TERM, root, "", opposite != negative)
