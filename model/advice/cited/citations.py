"""What a record cites, once the repository has been asked, and the paths that follow from it."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.advice.cited.mentions import Mention, MentionKind, mentions
from proposals_tui.model.records.limits import LONGEST_PATH, MOST_PATHS, are_paths
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import utf16_length


class CiteState(StrEnum):
    FOUND = "found"
    MOVED = "moved"
    GONE = "gone"
    PAST_END = "past-end"
    AMBIGUOUS = "ambiguous"


class Cite(NamedTuple):
    text: str
    kind: MentionKind
    state: CiteState
    path: str | None = None
    line: int | None = None
    end: int | None = None
    commit: str | None = None  # the full hash: of a cited commit, or of the one that moved or removed a file
    was: str | None = None  # the path that a moved file had
    last_path: str | None = None  # of a gone file that was moved first
    length: int | None = None  # in lines, where the file is shorter than `line`
    candidates: tuple[str, ...] = ()
    listed_as: tuple[str, ...] = ()  # the entries of the record's paths that name this file
    name: str | None = None  # of the code at `line`, where that line was found by it
    lacks: str | None = None  # a name that the record places in this file, which has lost it

    @property
    def from_paths(self) -> bool:
        return bool(self.listed_as)

    @property
    def is_stale(self) -> bool:
        return self.state in (CiteState.MOVED, CiteState.GONE, CiteState.PAST_END) or bool(self.lacks)

    @property
    def is_by_name(self) -> bool:
        """The record cites no file, and this is the one that has its name."""
        return self.text == self.name

    def to_json(self) -> dict[str, str | int | None]:
        kind, state = self.kind.value, self.state.value
        return {"text": self.text, "kind": kind, "state": state, "path": self.path, "line": self.line}


def cites_of(line: Line, look_up: Callable[[Mention], Cite | None]) -> list[Cite]:
    """Each thing once, in the order of its first mention."""
    cites: dict[object, Cite] = {}
    read_up_to = 0
    spelt_out = {one.name.rpartition("/")[2]: one for one in reversed(mentions(line)) if "/" in one.name}
    for mention in mentions(line):
        if mention.span and mention.span.start < read_up_to:
            continue
        if not (cite := look_up(mention)):
            continue
        # `hooks.json` beside `.cursor/hooks.json` is that file, and not one in another folder.
        if (longer := spelt_out.get(mention.name)) and cite.path != mention.name and not look_up(longer):
            continue
        read_up_to = max(read_up_to, mention.span.stop)
        same = (cite.path, cite.was, cite.commit, cite.candidates, cite.line, cite.end)
        first = cites.setdefault(same, cite)
        if mention.in_paths:
            cites[same] = first._replace(listed_as=(*first.listed_as, mention.text))
    return list(cites.values())


def cited_paths(line: Line, cites: Iterable[Cite]) -> list[str]:
    """The record's paths with moved files followed, then the other cited files while there is room."""
    places = [
        (cite, place)
        for cite in cites
        if cite.path and cite.state in (CiteState.FOUND, CiteState.MOVED) and (place := _storable(cite.path))
    ]
    followed = {old: new for cite, new in places if cite.state is CiteState.MOVED for old in cite.listed_as}
    paths: dict[str, str] = {}
    for path in (followed.get(path, path) for path in line.paths):
        paths.setdefault(path.removeprefix("./").removesuffix("/"), path)  # as the host compares them
    for _, place in places:
        if len(paths) < MOST_PATHS:
            paths.setdefault(place, place)
    return list(paths.values())


def _storable(path: str) -> str:
    """The path, or else its deepest folder that a record may hold. Empty if there is none."""
    while path and not (are_paths([path]) and path.isprintable() and utf16_length(path) <= LONGEST_PATH):
        path = path.rpartition("/")[0]
    return path
