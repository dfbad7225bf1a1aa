"""Text as words, each with its stem and its part in a sentence."""

import re
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from proposals_tui.model.advice.wording import lexicon
from proposals_tui.model.advice.wording.matching import HAN, UNSPACED
from proposals_tui.model.records.identity import canonical

NUMBER = "#"
_ENDING = re.compile(r"(?<=...)(?:ations?|ings?|ungen|ung|ied|ies|e[dnmrst]?|(?<!s)s|ly|y|t)$")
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
    """Opposites share a stem and differ in `reversed`; alternatives share one and differ in `value`."""

    text: str
    part: Part
    stem: str = ""
    value: str = ""
    reversed: bool = False

    @property
    def meaning(self) -> str:
        return self.value or self.stem


@cache
def token_pattern() -> re.Pattern[str]:
    spaced = rf"[^\W{UNSPACED}]"
    return re.compile(
        rf"\d{{4}}-\d\d-\d\d[\w:]*|(?:#|(?<![\w-])-(?=\d)|v?)\d+(?:[.,:/]\d+)*{spaced}*|{spaced}+(?:['’][a-zA-Z]+)?"
        rf"|[{HAN}]|[{UNSPACED}](?:(?![{HAN}])[{UNSPACED}])*|\.(?!com|org|net|dev|io|de)[a-z]{{1,4}}:\d+(?:-\d+)?"
        r"|[，；：]|[,;:](?!\w)|,|[=—–]|(?<!\w)\(|\)(?= )| - |(?<= )[<>≤≥]=?(?= )"
    )


def stem_of(word: str) -> str:
    for _ in range(2):
        word = _ENDING.sub("", word) if len(word) < 40 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


@cache
def _opposites() -> dict[str, tuple[str, bool]]:
    found: dict[str, tuple[str, bool]] = {}
    for line in _lines(lexicon.OPPOSITES):
        for side, words in enumerate(line.split("/")):
            found |= {stem_of(word): (stem_of(line.split()[0]), bool(side)) for word in words.split()}
    return found


@cache
def _alternatives() -> dict[str, str]:
    lines = _lines(lexicon.ALTERNATIVES)
    return {word: f"~{line.split()[0]}" for line in lines for word in line.split()}


def _lines(text: str) -> list[str]:
    return text.casefold().strip().split("\n")


def is_family(stem: str) -> bool:
    """Is this the stem that alternatives such as npm and pnpm share?"""
    return stem.startswith("~")


def quantity(number: str, unit: str) -> str:
    """Spelt alike for 60 s and 1 minute. Without a unit it stays as it is: version 3.10 is not 3.1."""
    if unit not in lexicon.UNITS or not _DECIMAL.fullmatch(number):
        return number + unit
    factor, base = lexicon.UNITS[unit]
    return f"{float(number) * factor:.15g}{base}"


def _number(text: str) -> Word:
    if _INCIDENTAL.fullmatch(text):
        return Word(text, Part.FILLER)
    match = _QUANTITY.fullmatch(_THOUSANDS.sub("", text))
    value = quantity(match[1].replace(",", "."), match[2]) if match else text.removeprefix("v")
    return Word(text, Part.TERM, NUMBER, value)


@lru_cache(maxsize=30_000)
def word_of(token: str) -> Word:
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
        if (name := text.rstrip("0123456789")) != text and name[1:] and name not in lexicon.NUMBERED:
            return Word(text, Part.TERM, name, text)  # sha1 and sha256, es5 and es2022
    stem = stem_of(text)
    negative = text.startswith("un") and len(text) > 5 and not text.startswith(_NOT_A_PREFIX)
    stem = stem_of(text[2:]) if negative else stem
    stem, opposite = _opposites().get(stem, (stem, False))
    return Word(text, Part.TERM, stem, "", opposite != negative)
