"""TF-IDF cosine over the character 4-grams of words, with an inverted index to find candidates."""

import heapq
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from math import hypot, log, sqrt
from sys import intern

from proposals_tui.model.records.identity import canonical

_GRAM = 4
_CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")
# A search reads the rarest grams first, and stops after this many index entries.
_ENTRIES_PER_SEARCH = 8_000
_CACHED_VECTORS = 1_500
# Without these, what the only two texts of a new project share would weigh nothing.
_IMAGINED_TEXTS = 10

Vector = dict[str, float]


@lru_cache(maxsize=30_000)
def _grams_of_word(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(intern(padded[at : at + _GRAM]) for at in range(max(1, len(padded) - _GRAM + 1)))


def _grams(text: str) -> Iterable[str]:
    words = _WORD.findall(canonical(_CAMEL_HUMP.sub(" ", text)))
    return chain.from_iterable(map(_grams_of_word, words))


class TextIndex:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._texts: list[str] = []
        self._lengths = array("f")
        self._holders: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._vector = lru_cache(maxsize=_CACHED_VECTORS)(self._weigh)

    def add(self, text: str) -> None:
        number = self.numbers[text] = len(self._texts)
        grams = set(_grams(text))
        self._texts.append(text)
        self._lengths.append(sqrt(len(grams)))
        for gram in grams:
            self._holders[gram].append(number)
        self._vector.cache_clear()

    def remove(self, text: str) -> None:
        number = self.numbers.pop(text)
        self._texts[number] = ""
        for gram in set(_grams(text)):
            self._holders[gram].remove(number)
        self._vector.cache_clear()

    def _weigh(self, text: str) -> Vector:
        documents, holders = len(self.numbers) + _IMAGINED_TEXTS, self._holders
        weights = {
            gram: (1 + log(count)) * log(documents / (len(holders[gram]) or 1))
            for gram, count in Counter(_grams(text)).items()
        }
        length = hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}

    def candidates(self, text: str, limit: int) -> list[str]:
        """The texts that share the most rare grams with this one, roughly best first."""
        vector, budget = self._vector(text), _ENTRIES_PER_SEARCH
        shared: defaultdict[int, float] = defaultdict(float)
        for gram in sorted(vector, key=lambda gram: len(self._holders[gram])):
            holders, weight = self._holders[gram][:budget], vector[gram] ** 2
            for number in holders:
                shared[number] += weight
            budget -= len(holders)
            if not budget:
                break
        best = heapq.nlargest(limit, shared, key=lambda number: shared[number] / self._lengths[number])
        return [self._texts[number] for number in best]

    def similarity(self, one: str, other: str) -> float:
        left, right = self._vector(one), self._vector(other)
        return sum(left[gram] * right[gram] for gram in left.keys() & right.keys())
