"""Whether a prompt or a command has all the words of a cue, on one line.

A cue is turned into keys once. A key is the stems that a text must have, with spaces between them.
"""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from proposals_tui.model.wording.inflection import stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_ANYWHERE = "*"  # marks a part of a key that is looked for as a substring
_MOST_KEYS = 8  # for one cue
_MOST_AT_EACH_END = 150_000  # characters of a text. What lies between them was pasted
_LEADING_SIGNS = ".-$@#"  # as in .env, --force, $HOME, @property and #include
_JOINED = r"[A-Za-z]\w*(?:[.:][A-Za-z]\w*)+"  # as in package.json and test:ci
_ASCII_SEPARATORS = {code: " " for code in range(128) if not chr(code).isalnum()}
# Thai and Lao, Myanmar, Khmer, kana and Han put no spaces between words. Korean joins its particles on.
_UNSPACED = (
    ("\u0e00", "\u0eff"),
    ("\u1000", "\u109f"),
    ("\u1780", "\u17ff"),
    ("\u3040", "\u30ff"),
    ("\u3400", "\u9fff"),
    ("\uac00", "\ud7a3"),
    ("\uf900", "\ufaff"),
)
_KOREAN_PARTICLES = ("에서", "으로", "하기", "하다", "을", "를", "은", "는", "이", "가", "의", "에")


class Words:
    """The words of one prompt or command."""

    def __init__(self, text: str) -> None:
        if len(text) > 2 * _MOST_AT_EACH_END:
            text = f"{text[:_MOST_AT_EACH_END]}\n{text[-_MOST_AT_EACH_END:]}"
        self._text = _without_accents(text)
        self._stems_by_word = {word: _stems_in(word) for word in set(_words_in(self._text))}
        self.stems: set[str] = set().union(*self._stems_by_word.values())
        self._lines_by_substring: dict[str, set[int]] = {}

    def has(self, cue: str) -> bool:
        """Says whether the text has all the words of this cue on one line."""
        return bool(self.matching(keys_of([cue])))

    def matching(self, keys: Iterable[str]) -> list[str]:
        """Returns the keys of which one line has every part."""
        return [key for key in keys if self._has_key(key.split())]

    def _has_key(self, parts: list[str]) -> bool:
        if not all(part in self.stems or part.startswith(_ANYWHERE) for part in parts):
            return False  # as for most keys, so the lines are seldom looked at
        return bool(set.intersection(*map(self._lines_with, parts)))

    def _lines_with(self, part: str) -> set[int]:
        if not part.startswith(_ANYWHERE):
            return self._lines_by_stem.get(part, set())
        if part not in self._lines_by_substring:
            lines = enumerate(self._folded.splitlines()) if part[1:] in self._folded else ()
            self._lines_by_substring[part] = {number for number, line in lines if part[1:] in line}
        return self._lines_by_substring[part]

    @cached_property
    def _folded(self) -> str:
        return self._text.casefold()

    @cached_property
    def _lines_by_stem(self) -> dict[str, set[int]]:
        lines: dict[str, set[int]] = {}
        for number, line in enumerate(self._text.splitlines()):
            for word in _words_in(line):
                for its_stem in self._stems_by_word[word]:
                    lines.setdefault(its_stem, set()).add(number)
        return lines


def _stems_in(word: str) -> set[str]:
    """Returns the stems of a word, and of the words inside it."""
    humps = _humps(word)
    # A name may have a capital inside it, as "websocket" has in openWebSocket.
    pairs = [humps[position - 1] + humps[position] for position in range(1, len(humps))]
    return {stem(spelling.casefold()) for spelling in {word, *humps, *pairs}}


@lru_cache(maxsize=1)  # each step of one event asks
def words_of(text: str) -> Words:
    """Returns the words of the text."""
    return Words(text)


def keys_of(cues: Iterable[str]) -> list[str]:
    """Returns the keys of these cues. A text that matches any one key has one of the cues."""
    return list(dict.fromkeys(key for cue in cues if cue.strip() for key in _keys_of_one(cue)))


def rarest_stem(key: str) -> str:
    """Returns the key's longest stem, which is likely its rarest. It is empty if the key has no stem."""
    stems = [part for part in key.split() if not part.startswith(_ANYWHERE)]
    return max(stems, key=len, default="")


def length_of(key: str) -> float:
    """Returns about how many words a key has. Without spaces, a word has about two characters."""
    length = 0.0
    for part in key.split():
        if not part.startswith(_ANYWHERE):
            length += 1
        elif _is_unspaced(part[1]) or not any(map(str.isalpha, part)):  # others are among the stems too
            length += len(part[1:]) / 2
    return length


def _keys_of_one(cue: str) -> list[str]:
    """Returns a key for each way to spell the cue."""
    cue = f"{_without_accents(cue)} ".replace("'s ", " ")  # a possessive is a form of its word
    keys: list[list[str]] = [[]]
    for word in _words_in(cue):
        spellings = _spellings_of(word)
        keys = [key + spelling for key in keys for spelling in spellings][:_MOST_KEYS]
    if keys == [[]]:  # it has only signs, such as "&&"
        keys = [[_ANYWHERE + signs for signs in cue.split()]]
    signed = [_ANYWHERE + start for start in map(_signed_start, cue.split()) if start]
    signed += [_ANYWHERE + joined.casefold() for joined in re.findall(_JOINED, cue)]
    return [" ".join(sorted({*key, *signed})) for key in keys if key]


def _signed_start(word: str) -> str:
    """Returns --dry for `--dry-run`, and nothing for a word that begins with no sign."""
    word = word.lstrip("`'\"(*")
    rest = word.lstrip(_LEADING_SIGNS)
    if rest == word or not rest[:1].isalpha():
        return ""
    return (word.removesuffix(rest) + rest.translate(_ASCII_SEPARATORS).split()[0]).casefold()


@lru_cache(maxsize=20_000)
def _spellings_of(word: str) -> list[list[str]]:
    """Returns the parts of a key for each way to spell a word: "GitHub" may be typed as one word or two."""
    if word in _KOREAN_PARTICLES:
        return [[]]
    if _is_unspaced(word[0]):
        return [[_ANYWHERE + _without_particle(word)]]
    humps = [stem(hump.casefold()) for hump in _humps(word)]
    if len(humps) == 1:
        return [humps]
    return [humps, [stem(word.casefold())]]


def _without_accents(text: str) -> str:
    """Returns the text with é as e, and with full-width letters as plain ones."""
    if text.isascii():
        return text
    from unicodedata import normalize

    accents = dict.fromkeys(range(0x300, 0x370))
    return normalize("NFC", normalize("NFKD", text).translate(accents)).replace("’", "'")


def _words_in(text: str) -> list[str]:
    """Returns the runs of letters and digits. A script without spaces makes runs of its own."""
    if "++" in text or "#" in text:  # C++ and C# are other words than C
        text = re.sub(
            r"(?<=[A-Za-z])\+\+", "plusplus ", re.sub(r"(?<=\b[A-Za-z])#(?![A-Za-z])", "sharp ", text)
        )
    text = text.replace("n't", "nt").translate(_ASCII_SEPARATORS)
    if text.isascii():
        return text.split()
    from unicodedata import category

    spaced: dict[int, str] = {}
    unspaced: dict[int, str] = {}
    for character in set(text):
        is_in_word = category(character)[0] in "LMN"
        if not is_in_word or _is_unspaced(character):
            spaced[ord(character)] = " "
        if not is_in_word or not _is_unspaced(character):
            unspaced[ord(character)] = " "
    return text.translate(spaced).split() + text.translate(unspaced).split()


def _is_unspaced(character: str) -> bool:
    """Says whether the character belongs to a script whose words can't be told apart by spaces."""
    if character.isascii():
        return False
    return any(first <= character <= last for first, last in _UNSPACED)


def _without_particle(word: str) -> str:
    """Returns a Korean word without the particle at its end, and any other word as it is."""
    for particle in _KOREAN_PARTICLES:
        if word.endswith(particle) and len(word) - len(particle) >= 2:
            return word.removesuffix(particle)
    return word


def _humps(word: str) -> list[str]:
    """Returns the words inside one such as maxRetryCount or HTTPServer. URLs is one word."""
    if word[1:].islower() or word.isupper() or word.isdigit():
        return [word]
    humps = []
    start = 0
    for position in range(1, len(word)):
        if not word[position].isupper():
            continue
        following = word[position + 1 : position + 3]
        is_plural = following[:1] == "s" and not following[1:].islower()
        ends_an_acronym = following[:1].islower() and not is_plural
        if ends_an_acronym or not word[position - 1].isupper():
            humps.append(word[start:position])
            start = position
    return [*humps, word[start:]]
