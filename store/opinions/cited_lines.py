"""The lines of the project's files that are sent with the records that cite them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.text import shortened
from proposals_tui.model.safety.secrets import mask_lines

_ROOM = 90_000  # characters
_CONTEXT_LINES = 20
# Twenty lines of code take about this much. Twenty of a data file would crowd out the code of other records.
_CONTEXT_CHARACTERS = 800
_MOST_CITED_LINES = 80
_LONGEST_LINE = 300
_MOST_FILE_STARTS = 20


def cited_lines(
    cites_of_each: Sequence[Sequence[Cite]], texts: Mapping[str, Sequence[str]]
) -> Iterator[Record]:
    """Yields the lines around those that the records cite, as far as there is room for them.

    `texts` has the lines of each cited file, or none if the file may not be shown.
    """
    room = _ROOM
    wanted: dict[str, set[int]] = {}
    for cite in _most_needed_first(cites_of_each):
        if not cite.path or not texts[cite.path]:
            continue
        lines = texts[cite.path]
        first = cite.line or 1
        numbers = wanted.setdefault(cite.path, set())
        new = set(_with_context(lines, first, cite.end or first)) - numbers
        size = sum(_size_of(lines[number - 1]) for number in new)
        if size <= room:
            room -= size
            numbers |= new
    for path, numbers in wanted.items():
        yield from _excerpts(path, texts[path], numbers)


def _most_needed_first(cites_of_each: Sequence[Sequence[Cite]]) -> list[Cite]:
    """Returns each record's first cited line, then each one's second, and so on. Whole files come last."""
    with_line = []
    whole_files: dict[str, Cite] = {}
    for cites in cites_of_each:
        with_line.append([cite for cite in cites if cite.line])
        whole_files |= {cite.path: cite for cite in cites if cite.path and not cite.line}
    ordered: list[Cite] = []
    for turn in zip_longest(*with_line):
        ordered += filter(None, turn)
    return ordered + list(whole_files.values())[:_MOST_FILE_STARTS]


def _with_context(lines: Sequence[str], first: int, last: int) -> range:
    """Returns the numbers of the lines from `first` to `last`, and of some on either side."""
    first = min(first, len(lines))
    last = min(max(first, last), first + _MOST_CITED_LINES, len(lines))
    above = _count_that_fit(lines[: first - 1][::-1])
    below = _count_that_fit(lines[last:])
    return range(first - above, last + below + 1)


def _count_that_fit(nearest_first: Sequence[str]) -> int:
    """Returns how many of these lines there is room for on one side of a citation."""
    room = _CONTEXT_CHARACTERS
    count = 0
    for line in nearest_first[:_CONTEXT_LINES]:
        room -= _size_of(line)
        if room < 0:
            break
        count += 1
    return count


def _size_of(line: str) -> int:
    return min(len(line), _LONGEST_LINE) + 1


def _excerpts(path: str, lines: Sequence[str], numbers: set[int]) -> Iterator[Record]:
    """Yields each unbroken run of the lines with these numbers, so that no line is sent twice."""
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    masked = mask_lines(lines)  # before any cut, which could halve a secret
    for first, last in zip(firsts, lasts, strict=True):
        text = "\n".join(shortened(line, _LONGEST_LINE) for line in masked[first - 1 : last])
        yield {"path": path, "first_line": first, "text": text}
