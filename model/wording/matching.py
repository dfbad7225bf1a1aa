"""TF-IDF cosine over the character grams of words, with an inverted index to find candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Sized
from functools import cache, lru_cache, partial
from itertools import chain, islice, repeat
from math import fsum, hypot, log
from sys import intern
from typing import NamedTuple

from proposals_tui.model.records.identity import canonical

SIMILAR = 0.30
HAN = "\u3400-\u9fff\uf900-\ufaff"
# Thai and Lao, Myanmar, Khmer, kana and Han: the scripts that put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff" + HAN
# Korean has spaces, but attaches its particles to the words.
_HANGUL_FIRST, _HANGUL_LAST = "\uac00", "\ud7a3"
_HANGUL = f"{_HANGUL_FIRST}-{_HANGUL_LAST}"
_GRAM = 4
_CAMEL_HUMP = re.compile(r"(?=[A-Z])(?<=[a-z0-9])")
_ASCII_SEPARATORS = {code: " " for code in range(128) if not chr(code).isalnum()}
# A search reads the rarest grams first, and stops after this many index entries.
_ENTRIES_PER_SEARCH = 1_000
_CANDIDATES = 60
_CACHED_VECTORS = 8_000
_STRIDE = 3
# Without these, what the only two texts of a new project share would weigh nothing.
_IMAGINED_TEXTS = 10


@cache
def _word_pattern() -> re.Pattern[str]:
    return re.compile(rf"[{UNSPACED}]+|[{_HANGUL}]+|[^\W_{UNSPACED}{_HANGUL}]+")


def is_unspaced(character: str) -> bool:
    """Says whether the character belongs to a script that puts no spaces between words."""
    return character >= UNSPACED[0] and any(
        UNSPACED[at] <= character <= UNSPACED[at + 2] for at in range(0, len(UNSPACED), 3)
    )


@lru_cache(maxsize=30_000)
def _grams_of_word(word: str) -> tuple[str, ...]:
    """Returns a word's overlapping runs of four characters, or of two in Korean and unspaced scripts."""
    if _HANGUL_FIRST <= word[0] <= _HANGUL_LAST:
        return tuple(map(intern, _pairs(word)))
    if is_unspaced(word[0]):
        # A run holds many words. Most are two characters long, and a Han character has a meaning alone.
        return tuple(map(intern, _pairs(word) + [character for character in word if character >= HAN[0]]))
    padded = f" {word} "
    return tuple([intern(padded[at : at + _GRAM]) for at in range(max(1, len(padded) - _GRAM + 1))])


def _pairs(word: str) -> list[str]:
    return [word[at : at + 2] for at in range(max(1, len(word) - 1))]


@lru_cache(maxsize=30_000)
def _grams(text: str) -> tuple[str, ...]:
    """Returns the grams of all the text's words, with case folded and camelCase split."""
    if not text.islower():
        text = _CAMEL_HUMP.sub(" ", text)
    if text.isascii():
        words = text.lower().translate(_ASCII_SEPARATORS).split()
    else:
        words = _word_pattern().findall(canonical(text))
    return tuple(chain.from_iterable(map(_grams_of_word, words)))


@lru_cache(maxsize=30_000)
def _weight(repeats: int, holders: int, texts: int) -> float:
    """Returns a gram's TF-IDF weight, from how often a text repeats it and how many of the texts hold it."""
    return (1 + log(repeats)) * log((texts + _IMAGINED_TEXTS) / (holders or 1))


class _Vector(NamedTuple):
    weights: dict[str, float]
    length: float


def _weigh(holders: Mapping[str, Sequence[str]], texts: Sized, text: str) -> _Vector:
    """Returns the text's TF-IDF vector. `holders` has the indexed texts that hold each gram."""
    counts = Counter(_grams(text))
    held = map(len, map(holders.get, counts, repeat(())))
    weights = list(map(_weight, counts.values(), held, repeat(len(texts))))
    return _Vector(dict(zip(counts, weights, strict=True)), hypot(*weights) or 1.0)


class TextIndex:
    """An index that finds and scores texts with similar wording. Add every text before the first question.

    Loops over grams are left to `map` and `Counter`, which run in C: an audit makes millions of turns.
    """

    def __init__(self) -> None:
        self.sizes: dict[str, int] = {}  # of each text, in distinct grams
        self._holders: defaultdict[str, list[str]] = defaultdict(list)
        # Not a method: a cycle would keep a replaced index in memory, since collections pass over it.
        self._vector = lru_cache(maxsize=_CACHED_VECTORS)(partial(_weigh, self._holders, self.sizes))

    def add(self, text: str) -> None:
        distinct = set(_grams(text))
        self.sizes[text] = len(distinct)
        for holders in map(self._holders.__getitem__, distinct):
            holders.append(text)

    def candidates(self, text: str) -> list[str]:
        """Returns the indexed texts that share the most rare grams with this one, roughly best first."""
        rarest = sorted(map(self._holders.get, self._vector(text).weights, repeat(())), key=len)
        if sum(map(len, rarest[: len(rarest) // 2])) > _ENTRIES_PER_SEARCH:
            rarest = rarest[::_STRIDE]  # the grams of one word lead to the same texts, so read more words
        hits = Counter(islice(chain.from_iterable(rarest), _ENTRIES_PER_SEARCH))
        most = sorted(hits, key=hits.__getitem__, reverse=True)[:_CANDIDATES]
        return sorted(most, key=lambda other: -(hits[other] ** 2) / self.sizes[other])

    def similarity(self, one: str, other: str) -> float:
        """Returns how alike two texts are, from 0 to 1. Neither has to be in the index."""
        (left, left_length), (right, right_length) = self._vector(one), self._vector(other)
        shared = fsum([left[gram] * right[gram] for gram in left.keys() & right.keys()])
        return shared / (left_length * right_length)

    def share_held(self, query: str, text: str) -> float:
        """Returns how much of the query the text holds, from 0 to 1. A rare gram counts for more."""
        asked = self._vector(query).weights
        if not asked:
            return 0.0
        held = asked.keys() & self._vector(text).weights.keys()
        return fsum([asked[gram] for gram in held]) / fsum(asked.values())
