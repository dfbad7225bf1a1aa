"""TF-IDF cosine over the character grams of words, with an inverted index to find candidates."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, count, islice, repeat
from math import fsum, hypot, log, sqrt
from operator import mul
from sys import intern
from typing import NamedTuple

from proposals_tui.model.records.identity import canonical

SIMILAR = 0.30
HAN = "\u3400-\u9fff\uf900-\ufaff"
# Thai and Lao, Myanmar, Khmer, kana and Han: the scripts that put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff" + HAN
_GRAM = 4
_CAMEL_HUMP = re.compile(r"(?=[A-Z])(?<=[a-z0-9])")
_ASCII_SEPARATORS = {code: " " for code in range(128) if not chr(code).isalnum()}
# A search reads the rarest grams first, and stops after this many index entries.
_ENTRIES_PER_SEARCH = 5_000
_ENTRIES_PER_QUICK_SEARCH = 1_200
_LEAST_SHARE_OF_RARE_GRAMS = 0.08
_LEAST_ESTIMATE = 0.18
_NEARLY_SIMILAR = 0.26
_MOST_MISSES = 3
_STRIDE = 3
_MOST_SHORT_NUMBERS = 2**16  # until then, an index entry takes two bytes
_CACHED_VECTORS = 640
# Without these, what the only two texts of a new project share would weigh nothing.
_IMAGINED_TEXTS = 10

Grams = tuple[tuple[str, ...], ...]


@cache
def _word_pattern() -> re.Pattern[str]:
    return re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+")


def is_unspaced(character: str) -> bool:
    return character >= UNSPACED[0] and any(
        UNSPACED[at] <= character <= UNSPACED[at + 2] for at in range(0, len(UNSPACED), 3)
    )


@lru_cache(maxsize=30_000)
def _grams_of_word(word: str) -> tuple[str, ...]:
    if is_unspaced(word[0]):
        # A run holds many words. Most are two characters long, and a Han character has a meaning alone.
        pairs = [word[at : at + 2] for at in range(max(1, len(word) - 1))]
        return tuple(map(intern, pairs + [character for character in word if character >= HAN[0]]))
    padded = f" {word} "
    return tuple([intern(padded[at : at + _GRAM]) for at in range(max(1, len(padded) - _GRAM + 1))])


def _grams_by_word(text: str) -> Grams:
    if not text.islower():
        text = _CAMEL_HUMP.sub(" ", text)
    if text.isascii():
        words = text.lower().translate(_ASCII_SEPARATORS).split()
    else:
        words = _word_pattern().findall(canonical(text))
    return tuple(map(_grams_of_word, words))


@cache
def _damped(repeats: int) -> float:
    return 1 + log(repeats)


class _Entry(NamedTuple):
    text: str
    grams: Grams
    size: int


class _Vector(NamedTuple):
    weights: dict[str, float]
    length: float
    holders: list[Sequence[int]]


class TextIndex:
    """Loops over grams are left to `map` and `Counter`, which run in C: an audit makes millions of turns."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._entries: dict[int, _Entry] = {}
        self._next_number = count()
        self._holders: defaultdict[str, array[int]] = defaultdict(partial(array, "H"))
        self._changes = 0
        self._weighed = lru_cache(maxsize=_CACHED_VECTORS)(self._weigh)
        self._rarity = cache(self._rarity_of)

    def add(self, text: str) -> None:
        if text not in self.numbers:
            number = self.numbers[text] = next(self._next_number)
            if number == _MOST_SHORT_NUMBERS:
                wider = {gram: array("I", holders) for gram, holders in self._holders.items()}
                self._holders = defaultdict(partial(array, "I"), wider)
            grams = _grams_by_word(text)
            distinct = set(chain.from_iterable(grams))
            self._entries[number] = _Entry(text, grams, len(distinct))
            for holders in map(self._holders.__getitem__, distinct):
                holders.append(number)
            self._forget_weights()

    def remove(self, text: str) -> None:
        if text in self.numbers:
            number = self.numbers.pop(text)
            for gram in set(chain.from_iterable(self._entries.pop(number).grams)):
                holders = self._holders[gram]
                del holders[bisect_left(holders, number)]  # numbers only grow, so these are sorted
            self._forget_weights()

    def _forget_weights(self) -> None:
        self._changes += 1  # to free all the old vectors at once would hold up a key press
        self._rarity.cache_clear()

    def _rarity_of(self, holders: int) -> float:
        return log((len(self.numbers) + _IMAGINED_TEXTS) / (holders or 1))

    def _vector(self, text: str) -> _Vector:
        return self._weighed(text, self._changes)

    def _weigh(self, text: str, _changes: int) -> _Vector:
        grams = self._entries[self.numbers[text]].grams if text in self.numbers else _grams_by_word(text)
        counts = Counter(chain.from_iterable(grams))
        holders: list[Sequence[int]] = list(map(self._holders.get, counts, repeat(())))
        weights = list(map(mul, map(_damped, counts.values()), map(self._rarity, map(len, holders))))
        return _Vector(dict(zip(counts, weights, strict=True)), hypot(*weights) or 1.0, holders)

    def _hits(self, text: str, budget: int) -> tuple[Counter[int], int]:
        """How many of this text's rarest grams each other text has, and how many grams those are."""
        rarest = sorted(self._vector(text).holders, key=len)
        if sum(map(len, rarest[: len(rarest) // 2])) > budget:
            rarest = rarest[::_STRIDE]  # the grams of one word lead to the same texts, so read more words
        read = bisect_right(list(accumulate(map(len, rarest))), budget)
        hits = Counter(islice(chain.from_iterable(rarest), budget))
        hits.pop(self.numbers.get(text, -1), None)
        return hits, read

    def candidates(self, text: str, limit: int) -> list[str]:
        """The other texts that share the most rare grams with this one, roughly best first."""
        hits, _ = self._hits(text, _ENTRIES_PER_SEARCH)
        most = [(self._entries[number], n) for number, n in hits.most_common(limit)]
        return [entry.text for entry, _ in sorted(most, key=lambda hit: -(hit[1] ** 2) / hit[0].size)]

    def likely_similar(self, text: str, among: Container[str], limit: int) -> list[str]:
        """A quicker search, for only those texts that could come near `SIMILAR`."""
        hits, read = self._hits(text, _ENTRIES_PER_QUICK_SEARCH)
        least = read * _LEAST_SHARE_OF_RARE_GRAMS
        likely = sorted([(-n, number) for number, n in hits.items() if n >= least])
        texts = (self._entries[number].text for _, number in likely)
        found, misses = [], 0
        for other in islice(filter(among.__contains__, texts), limit):
            if (
                self.estimate(text, other) >= _LEAST_ESTIMATE
                and self.similarity(text, other) >= _NEARLY_SIMILAR
            ):
                found.append(other)
            elif (misses := misses + 1) == _MOST_MISSES:
                break
        return found

    def estimate(self, text: str, indexed: str) -> float:
        """Roughly their similarity, at a fifth of the cost, as it weighs only the first text."""
        (weights, length, _), other = self._vector(text), self._entries[self.numbers[indexed]]
        shared = hypot(*map(weights.__getitem__, weights.keys() & chain.from_iterable(other.grams)))
        return (shared / length) ** 2 * sqrt(len(weights) / (other.size or 1))

    def similarity(self, one: str, other: str) -> float:
        (left, left_length, _), (right, right_length, _) = self._vector(one), self._vector(other)
        return fsum([left[gram] * right[gram] for gram in left.keys() & right.keys()]) / (
            left_length * right_length
        )
