"""The functions, constants and other names of code in a record, and where a file has them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.scanning import lazy
from proposals_tui.model.safety.secrets import masked

_MOST_NAMES = 20
# The lookahead passes over words of small letters alone, unless they are marked as code.
_WORD = lazy(r"(?<![\w/$])(?![a-z]++(?![\w`(]))[A-Za-z_]\w{2,79}+(?![\w/]|\.[a-z]{1,4}\b(?!\())", re.ASCII)
# With a hump or an underscore. GitHub and PostgreSQL are no such names, unless they are marked as code.
_LOOKS_LIKE_CODE = lazy(r"_*[a-z][a-z0-9]+[A-Z][a-z]\w*|_*[A-Za-z0-9]+_[A-Za-z0-9]\w*")
_DECLARES = (
    r"(?:def|function\*?|class|const|let|var|val|fn|func(?: \([^)]*\))?|fun|type|interface|enum|struct|trait)"
)
_IS_IN = r"(?:\(\))?`? (?:(?:at|in) |\()`?"


class CodeName(NamedTuple):
    text: str
    is_plain: bool  # an ordinary word in backticks, which may be anything


@per_line
def code_names(line: Line) -> list[CodeName]:
    """Returns the names of code in the record's insight, evidence and subject, in that order.

    A secret can look like one, and is left out.
    """
    line = masked(line)
    text = f"{line.insight}\n{line.evidence}\n{line.subject}"[:10_000]
    found: dict[str, CodeName] = {}
    for word in _WORD().finditer(text):
        before, after = text[word.start() - 1 : word.start()], text[word.end() : word.end() + 2]
        is_code = after == "()" or bool(_LOOKS_LIKE_CODE().fullmatch(word[0]))
        if is_code or before == after[:1] == "`":
            found.setdefault(word[0], CodeName(word[0], not is_code))
    return list(found.values())[:_MOST_NAMES]


def name_said_to_be_in(line: Line, cited: str) -> str | None:
    """Returns the name that the record places in this file, as in "`charge` at pay.py:10", or None."""
    text = f"{line.insight}\n{line.evidence}"
    for name, _ in code_names(line):
        for after_name in text.split(name)[1:]:
            link = re.match(_IS_IN, after_name)
            if link and after_name.startswith(cited, link.end()):
                return name
    return None


def lines_with(name: str, lines: Sequence[str]) -> list[int]:
    """Returns the numbers, from 1, of the lines that have the name as a whole identifier."""
    found = [number for number, text in enumerate(lines, 1) if name in text]
    return [number for number in found if name in _identifiers(lines[number - 1])]


@lru_cache(maxsize=20_000)  # many records cite the same few files
def _identifiers(text: str) -> list[str]:
    return re.findall(r"[\w$]+", text)


def definition(name: str, lines: Sequence[str], among: Sequence[int] = ()) -> int | None:
    """Returns the number of the first line that declares the name, assigns to it or opens such a method.

    Where the lines that have the name are known already, pass their numbers as `among`.
    """
    for number in among or lines_with(name, lines):
        before, _, after = lines[number - 1][:300].partition(name)
        is_declared = re.search(rf"(?:^|\s){_DECLARES} +$", before)
        is_bare = re.fullmatch(r"\s*(?:(?:export|public|private|protected|static|async|readonly) +)*", before)
        if is_declared or (is_bare and re.match(r" *(?::[^=]*)?=(?!=)| *\(.*\).*\{\s*$", after)):
            return number
    return None


def extent(start: int, lines: Sequence[str]) -> range:
    """Returns the numbers of the lines of the definition that opens at line `start`, by their indentation."""

    def belongs(text: str) -> bool:
        return not text.strip() or _indent(text) > _indent(lines[start - 1]) or text.lstrip()[0] in ")]}{"

    return range(start, start + 1 + sum(1 for _ in takewhile(belongs, lines[start:])))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def located(cite: Cite, line: Line, lines: Sequence[str]) -> Cite:
    """Returns the cite, pointed at the line of the file that has a name of code which the record uses.

    A cited line that is still right stays. If the file has none of the names, the cite's `lacks` is set.
    """
    own = name_said_to_be_in(line, cite.text)
    names = [own] if own else [name for name, _ in code_names(line)]
    places: dict[str, list[int]] = {}
    defined: dict[str, int] = {}
    for name in names:
        numbers = lines_with(name, lines)
        if not numbers:
            continue
        places[name] = numbers
        defined_at = definition(name, lines, numbers)
        if defined_at:
            defined[name] = defined_at
    if not places:
        missing = own
        if not missing and cite.line:
            missing = next((name for name, is_plain in code_names(line) if not is_plain), None)
        return cite._replace(lacks=missing)
    if cite.line:
        cited = range(cite.line, (cite.end or cite.line) + 1)
        has_a_name = any(number in cited for numbers in places.values() for number in numbers)
        is_right = has_a_name or any(cite.line in extent(start, lines) for start in defined.values())
        if is_right and cite.line <= len(lines):
            return cite
        if not (own or defined):
            return cite  # a mere use of some name is too little to overrule the record
    if cite.state is CiteState.PAST_END:
        cite = cite._replace(state=CiteState.FOUND)
    name = next(iter(defined or places))
    return cite._replace(line=defined.get(name, places[name][0]), end=None, name=name)
