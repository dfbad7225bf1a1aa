"""The words of a record that may name a file or a commit. Only the repository can say which of them do."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from proposals_tui.model.failures import contained
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import evidence_less_origin

MOST_MENTIONS = 1000  # in one field, so that hostile text can't ask for a million look-ups
_LONGEST_NAME = 1024
# Scripts whose words may stand right against a file name. Korean has spaces, but attaches its particles.
_TOUCHES_NAMES = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_POSITION = r"(?:(?::L?|#L)(?P<line>[0-9]{1,9})(?:[:C][0-9]+)?(?:[-–]L?(?P<end>[0-9]{1,9}))?(?![0-9]))?"
_WITHOUT_EXTENSION = r"[A-Z][a-z]{1,12}file|justfile|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE|gradlew"
_ABBREVIATIONS = frozenset({"e.g", "i.e", "a.k.a", "a.m", "p.m", "z.b", "u.s", "and/or", "n/a", "w/o", "i/o"})
_PRODUCTS = frozenset(
    f"{name}.js"
    for name in ("next", "node", "nuxt", "nest", "vue", "react", "express", "three", "d3", "chart", "ember")
)


class MentionKind(StrEnum):
    FILE = "file"
    COMMIT = "commit"


class Mention(NamedTuple):
    """Words in a record that look like a file or a commit, before the repository has been asked."""

    text: str
    kind: MentionKind
    name: str  # the text without its line numbers
    line: int | None = None
    end: int | None = None
    in_paths: bool = False
    span: range = range(0)  # mentions that overlap are readings of the same words, the likeliest first


class _Patterns:
    def __init__(self) -> None:
        self.whole = re.compile(rf"(?P<name>.+?){_POSITION}", re.DOTALL)
        self.sign_of_a_file = re.compile(rf"[/\\]|\.\d?[^\W\d]|{_WITHOUT_EXTENSION}")
        self.quoted = re.compile(r"`([^`\n]{1,300})`|\"([^\"`\n]{1,300})\"")
        self.file = re.compile(rf"(?:\.[0-9]?[A-Za-z][\w-]{{0,30}}|^(?:{_WITHOUT_EXTENSION}))\Z")
        # Not a part of a UUID, a decimal, a file's name or an issue's number.
        self.hash = re.compile(
            r"(?ai)(?<![\w#])(?<![\da-f]{4}-)(?<!\d\.)[\da-f]{7,64}(?!\w|-[\da-f]{4}\b|\.\w)"
        )
        self.url = re.compile(r"(?i)(?:(?<![a-z])[a-z]++://|\bwww\.)[^\s\"'`<>\u3000-\u303f\uff00-\uff20]*")


@cache
def _name_pattern(letter: str) -> re.Pattern[str]:
    part = rf"(?:{letter}|[.@+~$%\u0300-\u036f-])++"
    bracketed = rf"\({part}\)|\[\[{part}\]\]|\[{part}\]"
    return re.compile(rf"(?P<name>(?:{part}|[/\\]|{bracketed})++){_POSITION}")


@cache
def _plain_name_pattern(letter: str) -> re.Pattern[str]:
    return re.compile(rf"(?P<name>(?:{letter}|[./\\\u0300-\u036f-])++){_POSITION}")


_patterns = cache(_Patterns)
_known: WeakKeyDictionary[Line, list[Mention]] = WeakKeyDictionary()


def mentions(line: Line) -> list[Mention]:
    """Returns what may name a file or a commit in the subject, insight, evidence and paths, in that order."""
    known = _known.get(line)
    if known is not None:
        return known
    found: list[Mention] = contained(line, lambda: _find(line), [])
    _known[line] = found
    return found


def _find(line: Line) -> list[Mention]:
    """Reads the record's mentions afresh.

    Their spans count through subject, insight and evidence as one text.
    """
    found, offset = [], 0
    for text in (line.subject, line.insight, evidence_less_origin(line)):
        found += _in_text(text, offset)
        offset += len(text)
    for path in line.paths[:MOST_MENTIONS]:
        if len(path) > _LONGEST_NAME:
            continue
        match = _patterns().whole.fullmatch(path)
        if match:
            found.append(Mention(path, MentionKind.FILE, match["name"], *_lines(match), in_paths=True))
    return found


def _in_text(text: str, offset: int) -> list[Mention]:
    """Returns the mentions in one field, outside its URLs, in order. `offset` is added to their spans."""
    if "://" in text or "www." in text.lower():
        text = _patterns().url.sub(lambda match: " " * len(match[0]), text)
    found = [*islice(_files(text, offset), MOST_MENTIONS), *islice(_commits(text, offset), MOST_MENTIONS)]
    return sorted(found, key=lambda mention: (mention.span.start, -len(mention.span)))


def _commits(text: str, offset: int) -> Iterator[Mention]:
    """Yields each word that looks like a commit hash. `offset` is added to its span."""
    for match in _patterns().hash.finditer(text):
        span = range(offset + match.start(), offset + match.end())
        yield Mention(match[0], MentionKind.COMMIT, match[0].lower(), span=span)


def _files(text: str, offset: int) -> Iterator[Mention]:
    """Yields each word, or quoted name with spaces, that looks like a file. `offset` is added to its span."""
    patterns = _patterns()
    for quoted in patterns.quoted.finditer(text):
        match = patterns.whole.fullmatch(quoted[0][1:-1])
        if match and " " in match["name"] and patterns.file.search(match["name"]):
            span = range(offset + quoted.start(), offset + quoted.end())
            yield Mention(match[0], MentionKind.FILE, match["name"], *_lines(match), span=span)
    seen, end = set(), 0
    for word in filter(patterns.sign_of_a_file.search, text.split()):
        start = text.find(word, end)
        end = start + len(word)
        if word not in seen:
            seen.add(word)
            yield from _in_word(word, offset + start)


def _in_word(word: str, offset: int) -> Iterator[Mention]:
    """Yields each way to read a file name in one word.

    A bracket or a CJK letter may belong to the name, or to the sentence.
    """
    letter = r"\w" if word.isascii() else rf"[^\W{_TOUCHES_NAMES}]"  # the second is slow to compile
    matches = [*_name_pattern(letter).finditer(word), *_plain_name_pattern(letter).finditer(word)]
    if not word.isascii():
        matches += _name_pattern(r"\w").finditer(word)
    seen = set()
    for match in matches:
        if len(match["name"]) > _LONGEST_NAME:
            continue
        for start, stop in _trimmed(word, *match.span("name")):
            name = word[start:stop]
            line = end = None
            if stop == match.end("name"):
                line, end = _lines(match)
            if (start, stop) in seen or not _may_be_a_file(name, has_line=bool(line)):
                continue
            seen.add((start, stop))
            if line:
                stop = match.end()
            span = range(offset + start, offset + stop)
            yield Mention(word[start:stop], MentionKind.FILE, name, line, end, span=span)


def _trimmed(word: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yields each start and stop that a name may have in the word, without the sentence around it."""
    name = word[start:stop].rstrip(".-")
    if "." in name:
        name = name[: len(name) - _unspaced_length(name[::-1])]
    stop = start + len(name)
    yield start, stop
    skipped = _prefix_length(name)
    if skipped:
        yield start + skipped, stop
    parts = name.split("/")
    if len(parts) > 1 and "." in parts[0] and len({part.rpartition(".")[2] for part in parts}) == 1:
        for part in parts:  # README.md/CLAUDE.md means both
            yield start, start + len(part)
            start += len(part) + 1


def _prefix_length(name: str) -> int:
    """Returns the length of what may stand before the real name: `.../`, `@/` or unspaced prose."""
    for prefix in (".../", "@/"):
        if name.startswith(prefix):
            return len(prefix)
    return _unspaced_length(name)


def _unspaced_length(text: str) -> int:
    """Returns how many of the text's first characters are in a script that puts no space before a name."""
    match = None if text.isascii() else re.match(f"[{_TOUCHES_NAMES}]*", text)
    return match.end() if match else 0


def _may_be_a_file(name: str, *, has_line: bool) -> bool:
    """Says whether the name has a folder or an extension, and is no abbreviation or product like Node.js."""
    folded = name.lower()
    if folded in _ABBREVIATIONS or (folded in _PRODUCTS and not has_line):
        return False
    folder, _, last = name.replace("\\", "/").rpartition("/")
    if folder:
        return any(map(str.isalpha, last))
    return bool(_patterns().file.search(last))


def _lines(match: re.Match[str]) -> tuple[int | None, int | None]:
    """Returns the first and last line of a mention such as `pay.py:10-20`. Each is None if not given."""
    line, end = int(match["line"] or 0), int(match["end"] or 0)
    if not line:
        return None, None
    if end <= line:
        return line, None
    return line, end
