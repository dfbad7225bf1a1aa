"""Finding and replacing our marked block in a file.

This works on bytes, so that the rest of the file stays as it is, whatever its encoding and line ends.
"""

from __future__ import annotations

from zlib import crc32

_SIGN = b"proposals-tui:"
_BEGIN = b"<!-- proposals-tui: begin"
_END = b"<!-- proposals-tui: end -->"
_BOM = b"\xef\xbb\xbf"
_CHECKSUM = b"checksum="
_GENERAL = b"--general"
# A formatter would make **init**.py of __init__.py. These keep prettier and markdownlint out of the block.
_SHIELD_BEGINS = [
    b"<!-- prettier-ignore-start -->",
    b"<!-- markdownlint-capture -->",
    b"<!-- markdownlint-disable -->",
    b"<!-- Written by `proposals-tui export`: change the learnings, not this block. -->",
]
_SHIELD_ENDS = [b"<!-- markdownlint-restore -->", b"<!-- prettier-ignore-end -->"]
_FORMATTERS_SIGNS = b"*_\\<>- \t\r\n"


class UnusableFile(Exception):
    """It is not clear where the block is, or could go. The message goes on from the file's name."""


class Marker:
    """The comment that begins or ends a block. `start` and `end` are its offsets in the file."""

    def __init__(self, text: bytes, line_number: int, start: int) -> None:
        self.text = text
        self.line_number = line_number
        self.start = start
        self.end = start + len(text)
        self.is_begin = text != _END


class Block:
    """Two markers, and the lines between them."""

    def __init__(self, content: bytes, begin: Marker, end: Marker) -> None:
        self.begin = begin
        self.end = end
        self.body = content[begin.end : end.start]
        self.is_general = _GENERAL in begin.text
        self.is_shielded = _SHIELD_BEGINS[0] in self.body

    def holds(self, markdown: str) -> bool:
        """Returns whether the block says just this."""
        shield = _SHIELD_BEGINS + _SHIELD_ENDS
        said = [line for line in _significant_lines(self.body) if line not in shield]
        return said == _significant_lines(markdown.encode())

    def is_reformatted_from(self, markdown: str) -> bool:
        """Returns whether the block has no shield, and is this text as a formatter may have left it."""
        said, wanted = (text.translate(None, _FORMATTERS_SIGNS) for text in (self.body, markdown.encode()))
        return said == wanted

    def is_edited(self) -> bool:
        """Returns whether the block holds anything that an export did not write."""
        is_empty = not self.body.strip()
        return not is_empty and _checksum_of(self.body) not in self.begin.text


def _significant_lines(text: bytes) -> list[bytes]:
    """Returns the lines without what git and editors change unasked: line ends, end spaces, blank lines."""
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _checksum_of(body: bytes) -> bytes:
    return _CHECKSUM + b"%08x" % crc32(b"\n".join(_significant_lines(body)))


def _is_marker(line: bytes) -> bool:
    """Returns whether the line is only the block's begin or end comment. An indented one is example code."""
    if line.startswith((b"    ", b"\t")):
        return False
    text = line.strip()
    is_one_comment = text.endswith(b"-->") and text.count(b"-->") == 1
    return text == _END or (text.startswith(_BEGIN) and is_one_comment)


def fence_after(line: bytes, fence: bytes) -> bytes:
    """Returns the code fence that is open after this line, given the one that was open before it."""
    text = line.strip()
    if fence:
        is_closing = text.startswith(fence) and not text.strip(fence[:1])
        if is_closing:
            return b""
        return fence
    text = text.lstrip(b"-*+0123456789.) ")  # a fence can begin a list item
    if not text.startswith((b"```", b"~~~")):
        return b""
    rest = text.lstrip(text[:1])
    if text.startswith(b"`") and b"`" in rest:
        return b""  # this is a span of code within a line
    return text[: len(text) - len(rest)]


def _markers_in(content: bytes) -> list[Marker]:
    """Returns the markers, without those that a code fence shows as an example."""
    if _SIGN not in content:
        return []
    markers: list[Marker] = []
    fenced: list[Marker] = []
    fence = b""
    text = content.removeprefix(_BOM)
    offset = len(content) - len(text)
    for number, line in enumerate(text.splitlines(keepends=True), start=1):
        is_in_block = bool(markers) and markers[-1].is_begin
        if _SIGN in line and _is_marker(line):
            marker = Marker(line.strip(), number, offset + line.index(b"<"))
            if fence:
                fenced.append(marker)
            else:
                markers.append(marker)
        elif not is_in_block:
            fence = fence_after(line, fence)
            if not fence:
                fenced.clear()
        offset += len(line)
    # A fence that is never closed hides nothing. Otherwise each export would add one more block below it.
    return markers + fenced


def blocks_in(content: bytes) -> list[Block]:
    """Returns every block that has both its markers."""
    blocks = []
    before = None
    for marker in _markers_in(content):
        if before and before.is_begin and not marker.is_begin:
            blocks.append(Block(content, before, marker))
        before = marker
    return blocks


def the_block_in(content: bytes) -> Block | None:
    """Returns the file's one block, or None if it has none. Raises UnusableFile in any other case."""
    if b"\0" in content or content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UnusableFile("is not text in UTF-8. Save it as UTF-8, or name another file")
    markers = _markers_in(content)
    if not markers:
        return None
    if [marker.is_begin for marker in markers] == [True, False]:
        return Block(content, *markers)
    first = markers[0]
    if len(markers) > 1:
        numbers = ", ".join(str(marker.line_number) for marker in markers[:8])
        raise UnusableFile(
            f"has our markers on lines {numbers}. Leave one begin marker with one end marker below it"
        )
    if first.is_begin:
        raise UnusableFile(
            f"has a block that begins on line {first.line_number} and never ends. "
            f"Put {_END.decode()} on a line after its last lesson"
        )
    raise UnusableFile(
        f"has a block that ends on line {first.line_number} and never begins. "
        "Delete that line and the exported lessons above it"
    )


def with_block(content: bytes, markdown: str, *, general: bool) -> bytes:
    """Returns the content with this Markdown as its block. A first block goes at the end."""
    block = the_block_in(content)
    if block:
        newline = _first_line_end(content[block.begin.end :])
        before, after = content[: block.begin.start], content[block.end.end :]
    else:
        newline = _first_line_end(content)
        before, after = _with_a_blank_line(content, newline), newline
    inside = [*_SHIELD_BEGINS, b"", *markdown.encode().splitlines(), b"", *_SHIELD_ENDS]
    # The blank lines are where a Markdown formatter would put them.
    lines = [_begin_marker(b"\n".join(inside), general), b"", *inside, b"", _END]
    return before + newline.join(lines) + after


def _begin_marker(body: bytes, general: bool) -> bytes:
    options = [_GENERAL] if general else []
    return b" ".join([_BEGIN, _checksum_of(body), *options, b"-->"])


def _first_line_end(content: bytes) -> bytes:
    for line in content.splitlines(keepends=True)[:1]:
        return line[len(line.rstrip(b"\r\n")) :] or b"\n"
    return b"\n"


def _with_a_blank_line(content: bytes, newline: bytes) -> bytes:
    """Returns the content with what it lacks to end in a blank line. An empty file needs none."""
    if not content.removeprefix(_BOM):
        return content
    if not content.endswith((b"\n", b"\r")):
        content += newline
    if content.splitlines()[-1].strip():
        content += newline
    return content


def without_blocks(content: bytes) -> bytes:
    """Returns the content with each block turned into blank lines, so that other lines keep their numbers."""
    pieces = []
    position = 0
    for block in blocks_in(content):
        line_ends = block.end.line_number - block.begin.line_number
        pieces += [content[position : block.begin.start], b"\n" * line_ends]
        position = block.end.end
    return b"".join([*pieces, content[position:]])
