"""Splitting a text into sentences, and moving one of them to the front."""

import re
from collections.abc import Iterator

from proposals_tui.model.records.text import counted

_CLOSERS = "\"'”’“»«)]*_」』）"
_WIDE_STOPS = "。！？｡"
STOPS = ".!?…" + _WIDE_STOPS
# Code and asides in brackets are matched only so that a full stop inside them is passed over.
_MARK = (
    r"``.{1,200}?``|`[^`]*+`|\([^()`]*+(?<![.!?])\)"
    rf"|(?P<stop>[{STOPS}]++)[{re.escape(_CLOSERS)}]*+(?P<gap>\s*+)"
)
_NEVER_LAST = {
    *("vs", "cf", "approx", "incl", "excl", "resp", "esp", "fig", "viz", "eg", "ie", "dr", "mr", "mrs"),
    *("bzw", "ggf", "ca", "vgl", "inkl", "exkl", "evtl", "bspw", "sog", "nr", "abs", "bzgl", "zzgl"),
}
_SOMETIMES_LAST = {"etc", "usw", "al", "min", "max", "sec", "no", "ver"}
_LONGEST_ABBREVIATION = 12
_GERMAN_MONTHS = ("Jan", "Feb", "Mär", "Apr", "Mai", "Juni", "Juli", "August", "Sept", "Okt", "Nov", "Dez")


def sentences(text: str) -> list[str]:
    """Returns the text's sentences, without the white space around them."""
    return [text[start:end].strip() for start, end in sentence_spans(text)]


def lead_with(text: str, number: int) -> str:
    """Returns the text with this sentence, counted from 1, moved to the front.

    The sentence gains a full stop if it had none.
    """
    spans = list(sentence_spans(text))
    if not 1 <= number <= len(spans):
        raise ValueError(
            f"The insight has {counted(len(spans), 'sentence')}, so there is no sentence {number}."
        )
    if number == 1:
        return text
    start, end = spans[number - 1]
    lead, rest = text[start:end].strip(), (text[:start] + text[end:]).strip()
    is_wide = text[:start].rstrip().rstrip(_CLOSERS)[-1] in _WIDE_STOPS
    if not lead.rstrip(_CLOSERS).endswith(tuple(STOPS)):
        lead += "。" if is_wide else "."
    is_unspaced = lead.rstrip(_CLOSERS)[-1] in _WIDE_STOPS and not text[start - 1].isspace()
    if is_unspaced:
        return lead + rest
    return f"{lead} {rest}"


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each sentence with the space after it, so that they cover the text."""
    start = 0
    for mark in re.finditer(_MARK, text):
        if mark["stop"] and _ends_sentence(text, start, mark):
            yield start, mark.end()
            start = mark.end()
    if text[start:].strip():
        yield start, len(text)


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    """Says whether this stop ends the sentence that began at `start`, unlike one in an abbreviation."""
    stop, following = mark["stop"], text[mark.end() : mark.end() + 2]
    before = text[max(start, mark.start() - _LONGEST_ABBREVIATION) : mark.start()]
    if not before or before[-1].isspace():  # as in "git add . first" and "a ? b : c"
        return False
    if stop[-1] in _WIDE_STOPS:
        return True
    if not mark["gap"]:
        return False
    if stop != ".":
        return not following[:1].islower()
    # A sentence may start in lower case, with the name of a program, so the word before the stop decides.
    *earlier, word = (word.lstrip("([\"'“„") for word in before.split())
    previous = earlier[-1] if earlier else ""
    if word.lower() in _SOMETIMES_LAST:
        return following[:1].isupper()
    if word.isdecimal():
        numbers_a_step = not previous or previous.endswith((":", ";"))
        return not numbers_a_step and not text.startswith(_GERMAN_MONTHS, mark.end())
    if len(word) == 1 and word.isalpha():
        return not (_is_initial(previous) or _is_initial(following))
    return word.lower() not in _NEVER_LAST and not re.fullmatch(r"(?i)e\.g|i\.e|[zdu]\.[a-zä]|i\.d\.r", word)


def _is_initial(word: str) -> bool:
    """Says whether the word is one letter and a full stop, as each half of "z. B." is."""
    return len(word) == 2 and word[0].isalpha() and word[1] == "."
