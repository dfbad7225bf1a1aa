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
    start: int
    end: int
    kind: str


def lazy(source: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """A pattern that is compiled on first use, which most commands never get to."""
    return cache(lambda: re.compile(source, flags))


class Cue:
    """A pattern that is tried only where one of its opening literals stands, and compiled only then."""

    def __init__(self, openings: str, source: str) -> None:
        self.openings, self.pattern = openings.split("|"), lazy(source)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        for opening in self.openings:
            if opening in text:
                position = text.find(opening)
                while position >= 0:
                    if match := self.pattern().match(text, position):
                        yield match
                    position = text.find(opening, match.end() if match else position + 1)


def lowered(text: str) -> str:
    """Every character keeps its position: İ is the only one that would become two."""
    return text.replace("İ", "I").lower()


@lru_cache(maxsize=1)  # the scans of one line follow each other
def scanned_text(line: Line) -> str:
    """Without hidden characters, as the host drops them before agents read the text."""
    texts = list(line.record)
    for value in line.record.values():  # most are plain strings, which need no walk
        texts += (value,) if type(value) is str else strings(value)
    return _BETWEEN_STRINGS.join(map(strip_hidden, texts) if hidden_characters(" ".join(texts)) else texts)


@per_line
def hidden_in(line: Line) -> list[str]:
    return hidden_characters(" ".join(strings(line.record)))


def kinds_of(findings: Iterable[Finding]) -> list[str]:
    return list(dict.fromkeys(finding.kind for finding in findings))


def replaced(text: str, find: Callable[[str], list[Finding]], stand_in: Callable[[str], str]) -> str:
    """The text with a stand-in for each kind of finding. Findings come sorted, and may overlap."""
    plain = strip_hidden(text)
    pieces, position = [], 0
    for finding in find(plain):
        if finding.start >= position:
            pieces += [plain[position : finding.start], stand_in(finding.kind)]
        position = max(position, finding.end)
    return "".join(pieces) + plain[position:] if pieces else text


def with_id_of(original: Record, changed: Record) -> Record:
    """The id stays as it is: it ties the record to its proposal."""
    return changed | ({"id": original["id"]} if "id" in original else {})
