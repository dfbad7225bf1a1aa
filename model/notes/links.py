"""Links from one note to more notes. They are neither lessons nor what a lesson is about."""

import posixpath
import re

_MARKDOWN_PATH = r"[^\s()\[\]`:#]{1,256}\.md[cx]?"
_LINK = rf"\[[^\[\]]{{0,200}}\]\(({_MARKDOWN_PATH})(?:#[^()\s]*)?\)"
_ANY_LINK = rf"(?:{_LINK}|\[\[[^\[\]]+\]\])"
_INDEX_ENTRY = re.compile(rf"See {_ANY_LINK}[^.]*\.?$|\**{_ANY_LINK}\**(?:\.?$|:| [-–—(])")
_LINK_AT_THE_END = re.compile(rf" (?:[-–—→] |\((?:see )?|see ){_LINK}\)?$")
_POINTER = re.compile(
    rf"(?i){_LINK}|(?:\b(?:see|see also|read|details|more|notes|documented)(?: in| at)?[:*]* |→ |@)"
    rf"`?({_MARKDOWN_PATH})"
)


def is_index_entry(text: str) -> bool:
    """Returns whether the text only points to another note, perhaps with a few words on what that holds."""
    return bool(_INDEX_ENTRY.match(text))


def without_final_link(heading: str) -> tuple[str, str]:
    """Returns a heading without the link to more notes that ends it, and that link's target, if any."""
    if link := _LINK_AT_THE_END.search(heading):
        return heading[: link.start()], link[1]
    return heading, ""


def is_pointed_to(path: str, text: str) -> bool:
    """Returns whether the text links to this Markdown file, or tells the reader to see it."""
    name = posixpath.basename(path)
    targets = (pointer[1] or pointer[2] for pointer in _POINTER.finditer(text))
    return any(posixpath.basename(target) == name for target in targets)
