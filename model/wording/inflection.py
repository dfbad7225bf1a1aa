"""One stem for all the ordinary forms of a word, such as retry, retries, retried and retrying.

Related words, such as quick and quickly, keep apart: joining them would make a cue fire too often.
The rules for English follow the first and the last step of Porter's stemmer.
"""

from functools import lru_cache

_IRREGULAR = {
    "analyses": "analysis",
    "began": "begin",
    "begun": "begin",
    "bound": "bind",
    "broke": "break",
    "broken": "break",
    "built": "build",
    "caught": "catch",
    "children": "child",
    "chose": "choose",
    "chosen": "choose",
    "did": "do",
    "does": "do",
    "dying": "die",
    "found": "find",
    "froze": "freeze",
    "frozen": "freeze",
    "gave": "give",
    "given": "give",
    "goes": "go",
    "got": "get",
    "held": "hold",
    "hidden": "hide",
    "hung": "hang",
    "indices": "index",
    "kept": "keep",
    "lost": "lose",
    "made": "make",
    "matrices": "matrix",
    "overridden": "override",
    "overwritten": "overwrite",
    "overwrote": "overwrite",
    "paid": "pay",
    "panicked": "panic",
    "panicking": "panic",
    "ran": "run",
    "rebuilt": "rebuild",
    "rewritten": "rewrite",
    "rewrote": "rewrite",
    "sent": "send",
    "shown": "show",
    "taken": "take",
    "threw": "throw",
    "thrown": "throw",
    "took": "take",
    "tying": "tie",
    "written": "write",
    "wrote": "write",
}
_ONLY_LOOK_INFLECTED = frozenset(["https", "ios", "news", "embed", "its", "has", "was", "bus", "dns", "aws"])
_VOWELS = "aeiouy"
_AS_SOUNDS = str.maketrans(_VOWELS + "bcdfghjklmnpqrstvwxz", "v" * 6 + "c" * 20)
_RUSSIAN_ENDINGS = ("ами", "ями", "ого", "ому", "ыми", "ов", "ев", "ам", "ям", "ах", "ях", "ом", "ем", "ых")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Returns what all forms of this lowercase word have in common."""
    if len(word) < 3 or word in _ONLY_LOOK_INFLECTED:
        return word
    if "а" <= word[-1] <= "я":
        return _russian_stem(word)
    word = _IRREGULAR.get(word, word)
    word = _without_tense(_without_plural(word))
    if len(word) > 6 and word.endswith("en"):
        word = word[:-1]  # a German plural
    if _has_needless_e(word):
        word = word[:-1]
    if len(word) > 2 and word.endswith("y"):
        return word[:-1] + "i"
    if word.endswith("ll") and _syllables(word) > 1:
        return word[:-1]  # cancelled
    if len(word) > 3 and word.endswith(("as", "us")):
        return word[:-1]  # "alias" and "status" have lost their s, so "aliases" and "statuses" must too
    return word


def _without_plural(word: str) -> str:
    """Returns the word without a final s, and with y for ies."""
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith("ss"):
        return word[:-1]
    return word


def _without_tense(word: str) -> str:
    """Returns the word without ed or ing, spelt as it is without them."""
    if word.endswith("eed"):
        if _syllables(word[:-3]) > 0 or word == "freed":
            return word[:-1]
        return word
    if word.endswith("ied"):
        return _without_plural(word[:-1] + "s")
    if word.endswith("ed"):
        base = word[:-2]
    elif word.endswith("ing"):
        base = word[:-3]
    else:
        return word
    if word in _ONLY_LOOK_INFLECTED or "v" not in _sounds(base):
        return word  # string, red
    if base.endswith("eed"):
        return _without_tense(base)  # exceeded, like exceed
    if len(base) > 3 and base[-1] == base[-2] and base[-1] in "bdgmnprt":
        return base[:-1]
    if _is_short(base):
        return base + "e"
    return base


def _sounds(word: str) -> str:
    """Returns a v for each vowel and a c for each consonant."""
    return word.replace("qu", "qw").translate(_AS_SOUNDS)


def _syllables(word: str) -> int:
    """Returns how often a consonant follows a vowel in the word."""
    return _sounds(word).count("vc")


def _is_short(base: str) -> bool:
    """Says whether a final e makes another word of it, as with not and note, or plan and plane."""
    sounds = _sounds(base)
    if sounds == "vc":
        return True
    return sounds.endswith("cvc") and sounds.count("vc") == 1 and base[-1] not in "wx"


def _has_needless_e(word: str) -> bool:
    """Says whether it ends with an e that "caching" or "queuing" would lose, and that sets no word apart."""
    if word.endswith("ue"):
        return True
    return word.endswith("e") and _syllables(word[:-1]) > 0 and not _is_short(word[:-1])


def _russian_stem(word: str) -> str:
    """Returns a Russian word without its case ending."""
    for ending in _RUSSIAN_ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) > 3:
            word = word.removesuffix(ending)
            break
    shorter = word.rstrip("аеиоуыьэюя")
    if len(shorter) < 3:
        return word
    return shorter
