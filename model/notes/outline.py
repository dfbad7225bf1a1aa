"""The body of a Markdown file as a tree of sections, each with its blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from proposals_tui.model.records.sentences import STOPS

_LINE_BREAK = "⏎"  # stands for one in code, since a lesson reaches agents as a single line
_FENCE = re.compile(r"(?:[-*+] |\d+[.)] )?(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r"#{1,6} ")
_ONLY_DRAWING = re.compile(r"[-=*_ ]{3,}|\|[-:| ]+")  # a horizontal rule, or the line under a table's head
_ITEM_MARK = re.compile(r"(?:[-*+]|\d+[.)])(?: |$)(?:\[[ xX]\] )?")
LONGEST_HEADING = 300
_LONGEST_UNDERLINED_HEADING = 80


class Kind(Enum):
    PARAGRAPH = auto()
    ITEM = auto()  # of a list, with all that is nested in it
    EXHIBIT = auto()  # code, a table or a quotation
    COMMENT = auto()
    RULE = auto()  # a horizontal one


class Block(NamedTuple):
    kind: Kind
    lines: range
    text: str  # on one line, and for an item with its bullet or number

    @property
    def is_numbered(self) -> bool:
        return self.kind is Kind.ITEM and self.text[:1].isdigit()

    @property
    def content(self) -> str:
        """Returns the text without an item's bullet, number or checkbox."""
        mark = _ITEM_MARK.match(self.text)
        if self.kind is Kind.ITEM and mark:
            return self.text[mark.end() :]
        return self.text


@dataclass
class Section:
    """Holds a heading, the blocks up to the next one, and the deeper sections. The file has level 0."""

    heading: str
    level: int
    line: int
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    def walk(self) -> Iterator["Section"]:
        """Yields this section and then all those below it, in the file's order."""
        yield self
        for child in self.children:
            yield from child.walk()


def outline_of(lines: list[str]) -> Section:
    """Returns the section that holds the whole file."""
    from markdown_it import MarkdownIt  # slow to import

    # Without the rule for references, a link's definition is a paragraph and so is not lost.
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])
    tokens = parser.parse("\n".join(lines))
    open_sections = [Section("", 0, 0)]
    for position, token in enumerate(tokens):
        is_outermost = token.level == 0 or (token.level == 1 and token.type == "list_item_open")
        if token.map is None or not is_outermost or token.type.endswith("_list_open"):
            continue
        numbers = range(*token.map)
        text = one_line(lines[numbers.start : numbers.stop])
        if token.type != "heading_open":
            open_sections[-1].blocks.append(Block(_kind_of(token.type, text), numbers, text))
        elif len(text) > LONGEST_HEADING:
            open_sections[-1].blocks.append(Block(Kind.PARAGRAPH, numbers, text))
        elif token.markup == "-" and _is_prose(text):
            # Markdown makes a heading of a paragraph that has a rule straight below it.
            open_sections[-1].blocks.append(Block(Kind.PARAGRAPH, numbers, text))
            open_sections[-1].blocks.append(Block(Kind.RULE, numbers[-1:], ""))
        else:
            heading = " ".join(tokens[position + 1].content.split())
            section = Section(heading, int(token.tag[1]), numbers.start)
            while open_sections[-1].level >= section.level:
                open_sections.pop()
            open_sections[-1].children.append(section)
            open_sections.append(section)
    return open_sections[0]


def _kind_of(token_type: str, text: str) -> Kind:
    if token_type == "list_item_open":
        return Kind.ITEM
    if token_type == "hr":
        return Kind.RULE
    if text.startswith("<!--") and text.find("-->") == len(text) - 3:
        return Kind.COMMENT
    if token_type in ("paragraph_open", "html_block"):
        return Kind.PARAGRAPH
    return Kind.EXHIBIT


def _is_prose(text: str) -> bool:
    return len(text) > _LONGEST_UNDERLINED_HEADING or text.endswith(".") or text.startswith("**")


def one_line(lines: list[str]) -> str:
    """Returns Markdown as one line that still shows where a heading or a line of code ends."""
    parts: list[str] = []
    fence = ""
    for line in lines:
        text = " ".join(line.split())
        if not text:
            continue
        if fence and text.startswith(fence) and not text.strip(fence[0]):
            fence = ""
            parts[-1] = parts[-1].removesuffix(f" {_LINE_BREAK}")
        elif fence:
            text += f" {_LINE_BREAK}"
        elif opening := _FENCE.match(text):
            fence = opening[1]
        elif _HEADING.match(text):
            text = as_lead(text.lstrip("# "))
        elif _ONLY_DRAWING.fullmatch(text):
            continue
        parts.append(text)
    return " ".join(parts)


def as_lead(heading: str) -> str:
    """Returns a heading with a colon, so that text can follow it, unless it already ends in a mark."""
    if heading.rstrip("*_").endswith((":", "：", *STOPS)):
        return heading
    return f"{heading}:"
