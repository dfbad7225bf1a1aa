"""What the scans for secrets, personal data and steering share.

Each scan is linear. A pattern either looks a bounded way ahead, or consumes all that it has looked at.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.jsonline import Record, strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import hidden_characters, strip_hidden

# No pattern matches across this, so a record's strings can be scanned in one go.
_BETWEEN_STRINGS = "\n\0\n"


class Finding(NamedTuple):
    """Where a scan found something in a text, and what kind of thing it is."""

    start: int
    end: int
    kind: str


def lazy(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """Returns a function that gives the pattern, and compiles it on first use.

    Most commands never get that far.
    """
    return cache(lambda: re.compile(source, flags))


class Cue:
    """A pattern that is tried only where one of its opening literals stands, and compiled only then."""

    def __init__(self, openings: str, source: str) -> None:
        self.openings, self.pattern = openings.split("|"), lazy(source)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Yields the pattern's matches in the text, grouped by their opening literal."""
        for opening in self.openings:
            if opening not in text:
                continue
            position = text.find(opening)
            while position >= 0:
                match = self.pattern().match(text, position)
                if match:
                    yield match
                    position = text.find(opening, match.end())
                else:
                    position = text.find(opening, position + 1)


def lowered(text: str) -> str:
    """Returns the text in lower case, with every character in its position. Only İ would become two."""
    return text.replace("İ", "I").lower()


@lru_cache(maxsize=1)  # the scans of one line follow each other
def scanned_text(line: Line) -> str:
    """Returns all the record's keys and strings, at any depth, as one text to scan.

    Hidden characters are left out, as the host drops them before agents read the text.
    """
    texts = list(line.record)
    for value in line.record.values():
        if type(value) is str:  # most are plain strings, which need no walk
            texts.append(value)
        else:
            texts += strings(value)
    if hidden_characters(" ".join(texts)):
        texts = [strip_hidden(text) for text in texts]
    return _BETWEEN_STRINGS.join(texts)


@per_line
def hidden_in(line: Line) -> list[str]:
    """Returns the hidden characters in all the record's keys and strings."""
    return hidden_characters(" ".join(strings(line.record)))


def kinds_of(findings: Iterable[Finding]) -> list[str]:
    """Returns the kinds of the findings, each once, in order."""
    return list(dict.fromkeys(finding.kind for finding in findings))


def replaced(text: str, find: Callable[[str], list[Finding]], stand_in: Callable[[str], str]) -> str:
    """Returns the text with each finding replaced by the stand-in for its kind.

    `find` must give its findings sorted, and they may overlap. If it finds nothing, the very same text is
    returned. Otherwise the hidden characters are dropped too.
    """
    plain = strip_hidden(text)
    pieces, position = [], 0
    for finding in find(plain):
        if finding.start >= position:
            pieces += [plain[position : finding.start], stand_in(finding.kind)]
        position = max(position, finding.end)
    if not pieces:
        return text
    return "".join(pieces) + plain[position:]


def with_id_of(original: Record, changed: Record) -> Record:
    """Returns the changed record with the original's id, which ties a record to its proposal."""
    if "id" in original:
        return changed | {"id": original["id"]}
    return changed
