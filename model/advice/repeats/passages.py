"""The passages of an instruction file: its paragraphs, list items and table rows."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.records.sentences import sentence_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONG_PARAGRAPH = 200
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SETTING = re.compile(r"[\w-]+: .*")


class Passage(NamedTuple):
    path: str
    line: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def _blank_lines(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Yields each block of prose, with the number of its first line."""
    heading = ""
    cells = []
    previous_type = ""
    for token in _markdown().parse(_FRONT_MATTER.sub(_blank_lines, text)):
        if previous_type == "heading_open":
            heading = token.content.casefold()
        elif previous_type == "td_open":
            cells.append(token)
        elif token.type == "tr_close" and cells and cells[0].map:
            yield cells[0].map[0] + 1, " | ".join(cell.content for cell in cells)
            cells = []
        elif token.map and (previous_type == "paragraph_open" or token.type == "html_block"):
            is_provenance = heading == "provenance" and token.level > 1
            if not is_provenance:
                yield token.map[0] + 1, token.content
        previous_type = token.type


def _pieces(block: str) -> Iterator[tuple[int, str]]:
    """Yields the texts to compare in a block, each with how many lines down it begins.

    A run of `name: value` lines is taken line by line. A long paragraph is taken whole, and by sentence.
    """
    lines = block.split("\n")
    if len(lines) > 1 and all(map(_SETTING.fullmatch, lines)):
        yield from enumerate(lines)
        return
    spans = list(sentence_spans(block))
    if spans:
        first_word = len(block) - len(block.lstrip())
        yield block.count("\n", 0, first_word), block
    if len(spans) > 1 and len(block) > _LONG_PARAGRAPH:
        lines_down = position = 0
        for start, end in spans:
            lines_down += block.count("\n", position, start)
            position = start
            yield lines_down, block[start:end]


def passages_of(path: str, text: str) -> tuple[Passage, ...]:
    """Returns the passages of a file's text, without its front matter, comments, headings and code."""
    clean = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    passages = []
    for line, block in _blocks(clean):
        for lines_down, piece in _pieces(_COMMENT.sub(_blank_lines, block)):
            passages.append(Passage(path, line + lines_down, " ".join(piece.split())))
    return tuple(passages)
