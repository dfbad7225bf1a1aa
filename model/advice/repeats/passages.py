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
    """Each block of prose, with the number of its first line."""
    tokens = _markdown().parse(_FRONT_MATTER.sub(_blank_lines, text))
    heading, cells = "", []
    for before, token in zip([None, *tokens], tokens, strict=False):
        opened = before.type if before else ""
        if opened == "heading_open":
            heading = token.content.casefold()
        elif opened == "td_open":
            cells.append(token)
        elif token.type == "tr_close" and cells and cells[0].map:
            yield cells[0].map[0] + 1, " | ".join(cell.content for cell in cells)
            cells = []
        elif token.map and (opened == "paragraph_open" or token.type == "html_block"):
            is_provenance = heading == "provenance" and token.level > 1
            if not is_provenance:
                yield token.map[0] + 1, token.content


def _pieces(block: str) -> Iterator[tuple[int, str]]:
    """A long paragraph also by sentence, and a run of `name: value` by line, with line offsets."""
    lines = block.split("\n")
    if all(map(_SETTING.fullmatch, lines)) and lines[1:]:
        yield from enumerate(lines)
        return
    spans = list(sentence_spans(block))
    if spans:
        yield block.count("\n", 0, len(block) - len(block.lstrip())), block
    down = position = 0
    for start, end in spans if len(block) > _LONG_PARAGRAPH and spans[1:] else ():
        down, position = down + block.count("\n", position, start), start
        yield down, block[start:end]


def passages_of(path: str, text: str) -> tuple[Passage, ...]:
    clean = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return tuple(
        Passage(path, line + down, " ".join(piece.split()))
        for line, block in _blocks(clean)
        for down, piece in _pieces(_COMMENT.sub(_blank_lines, block))
    )
