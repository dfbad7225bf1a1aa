"""What a record cites, once the repository has been asked, and the paths that follow from it."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from proposals_tui.model.advice.cited.mentions import Mention, MentionKind, mentions
from proposals_tui.model.records.limits import LONGEST_PATH, MOST_PATHS, are_paths
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import utf16_length
from proposals_tui.model.records.triggers import Triggers


class CiteState(StrEnum):
    FOUND = "found"
    MOVED = "moved"
    GONE = "gone"
    PAST_END = "past-end"
    AMBIGUOUS = "ambiguous"


class Cite(NamedTuple):
    """A file or commit that a record mentions, and what has become of it in the repository."""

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
        """Says whether the record lists this file in its paths, and not only in its text."""
        return bool(self.listed_as)

    @property
    def is_stale(self) -> bool:
        """Says whether the file has moved, is gone, or no longer has the cited line or name."""
        return self.state in (CiteState.MOVED, CiteState.GONE, CiteState.PAST_END) or bool(self.lacks)

    @property
    def is_by_name(self) -> bool:
        """Says whether the file was found by a name of code in the record, which cites no file itself."""
        return self.text == self.name

    def to_json(self) -> dict[str, str | int | None]:
        kind, state = self.kind.value, self.state.value
        return {"text": self.text, "kind": kind, "state": state, "path": self.path, "line": self.line}


def cites_of(line: Line, look_up: Callable[[Mention], Cite | None]) -> list[Cite]:
    """Returns the files and commits that the record cites, each once, in the order of first mention."""
    cites: dict[object, Cite] = {}
    read_up_to = 0
    spelt_out = {one.name.rpartition("/")[2]: one for one in reversed(mentions(line)) if "/" in one.name}
    for mention in mentions(line):
        if mention.span and mention.span.start < read_up_to:
            continue
        cite = look_up(mention)
        if not cite:
            continue
        # `hooks.json` beside `.cursor/hooks.json` is that file, and not one in another folder.
        longer = spelt_out.get(mention.name)
        if longer and cite.path != mention.name and not look_up(longer):
            continue
        read_up_to = max(read_up_to, mention.span.stop)
        same = (cite.path, cite.was, cite.commit, cite.candidates, cite.line, cite.end)
        first = cites.setdefault(same, cite)
        if mention.in_paths:
            cites[same] = first._replace(listed_as=(*first.listed_as, mention.text))
    return list(cites.values())


def distinct_places(cites: Iterable[Cite]) -> list[Cite]:
    """Returns the cites without those that point at, or right beside, the lines of an earlier one."""
    kept: list[Cite] = []
    for cite in cites:
        if not any(_is_within(cite, earlier) for earlier in kept):
            kept.append(cite)
    return kept


def _is_within(cite: Cite, other: Cite) -> bool:
    if not cite.path or cite.path != other.path:
        return False
    if not (cite.line and other.line):
        return not cite.line
    return other.line - 1 <= cite.line and (cite.end or cite.line) <= (other.end or other.line) + 1


def cited_paths(line: Line, cites: Iterable[Cite]) -> list[str]:
    """Returns the record's paths with moves followed, and then its other cited files while there is room."""
    places = []
    moved_to: dict[str, str] = {}
    for cite in cites:
        if not cite.path or cite.state not in (CiteState.FOUND, CiteState.MOVED):
            continue
        place = _storable(cite.path)
        if not place:
            continue
        places.append(place)
        if cite.state is CiteState.MOVED:
            moved_to |= dict.fromkeys(cite.listed_as, place)
    paths: dict[str, str] = {}
    for listed in line.paths:
        path = moved_to.get(listed, listed)
        paths.setdefault(path.removeprefix("./").removesuffix("/"), path)  # as the host compares them
    for place in places:
        if len(paths) < MOST_PATHS:
            paths.setdefault(place, place)
    return list(paths.values())


def cited_places(line: Line, cites: Sequence[Cite], *, globs_work: bool) -> Triggers:
    """Returns the record's paths and the files that it cites.

    A path may not hold brackets, as app/[id]/page.tsx does. A glob may, and is narrower than `app`.
    """
    as_globs = []
    if globs_work:
        as_globs = [cite for cite in cites if cite.state is CiteState.FOUND and "[" in (cite.path or "")]
    paths = cited_paths(line, [cite for cite in cites if cite not in as_globs])
    return Triggers(paths, list(dict.fromkeys(cite.path for cite in as_globs if cite.path)), [])


def _storable(path: str) -> str:
    """Returns the path if a record may hold it, else its deepest folder that a record may hold, else ""."""
    while path and not (are_paths([path]) and path.isprintable() and utf16_length(path) <= LONGEST_PATH):
        path = path.rpartition("/")[0]
    return path
