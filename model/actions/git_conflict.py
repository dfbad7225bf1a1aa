"""Working out, for a file that git has left in conflict, what the three-way merge makes of each record."""

from collections.abc import Container, Hashable, Iterator, Sequence
from typing import NamedTuple

from proposals_tui.model.actions.three_way import Merged, Versions, content, grouped, identity, merge_versions
from proposals_tui.model.files.damage import Side
from proposals_tui.model.records.line import Line


class Resolution(NamedTuple):
    """What is to become of one record's lines."""

    places: list[int]  # in the file, from 0
    base_places: list[int]  # the same in the sections that show the base
    versions: Versions
    merged: Merged


def resolutions(lines: Sequence[Line], sides: Sequence[Side], index: Versions | None) -> Iterator[Resolution]:
    """Yields what is to become of each record in a file with conflict markers.

    `index` is the file as git's index has it while the merge lasts. Without it the markers must do.
    """
    shown_base = [line for line, side in zip(lines, sides, strict=True) if side is Side.BASE]
    known = index or Versions(shown_base, (), ())
    key = identity(known.base)
    stages = [grouped(version, key) for version in known]
    found: dict[Hashable, dict[Side, list[int]]] = {}
    for at, line in enumerate(lines):
        if line.id:
            places = found.setdefault(key(line), {side: [] for side in Side})
            places[sides[at]].append(at)
    for name, places in found.items():
        here = {side: [lines[at] for at in places[side]] for side in Side}
        staged = Versions(*(stage.get(name, ()) for stage in stages))
        versions = _with_index(here, staged) if index else _from_markers(here, staged.base)
        held = sorted(places[Side.OUTSIDE] + places[Side.OURS] + places[Side.THEIRS])
        if not versions or not held:
            continue
        merged = merge_versions(versions)
        # Somebody who has changed it since the conflict arose wants it, though one side had removed it.
        if index and not merged.lines and not _all_in([lines[at] for at in held], staged.ours, staged.theirs):
            continue
        yield Resolution(held, places[Side.BASE], versions, merged)


def left_unmerged(lines: Sequence[Line], index: Versions, removed: Container[bytes]) -> Iterator[Resolution]:
    """Yields the records of a file without markers that are still as our side had them, and should not be.

    `removed` has the lines that were taken out here on purpose, and so must not come back.
    """
    key = identity(index.base)
    here = grouped(lines, key)
    base, ours, theirs = (grouped(version, key) for version in index)
    places = {content(line): at for at, line in enumerate(lines)}
    for name in ours | theirs:
        versions = Versions(base.get(name, ()), ours.get(name, ()), theirs.get(name, ()))
        merged = merge_versions(versions)
        held = _contents(here.get(name, ()))
        results = _contents(merged.lines)
        if held != _contents(versions.ours) or held == results:
            continue
        if not any(raw in removed for raw in set(results) - set(held)):
            yield Resolution([places[raw] for raw in held], [], versions, merged._replace(disputed=[]))


def _from_markers(here: dict[Side, list[Line]], base: Sequence[Line]) -> Versions | None:
    """Returns a record's versions as the markers show them, or None if it also stands outside them."""
    if here[Side.OUTSIDE]:
        return None
    return Versions(base, here[Side.OURS], here[Side.THEIRS])


def _with_index(here: dict[Side, list[Line]], staged: Versions) -> Versions | None:
    """Returns a record's versions, from the file and from git's index.

    It returns None if a line was written or removed after git left the file, other than between markers.
    """
    outside = here[Side.OUTSIDE]
    if not _all_in(outside, staged.ours, staged.theirs):
        return None
    sides = []
    for side, stage in ((Side.OURS, staged.ours), (Side.THEIRS, staged.theirs)):
        if here[side]:
            in_stage = set(_contents(stage))
            sides.append(here[side] + [line for line in outside if content(line) in in_stage])
        elif _all_in(stage, outside, staged.base):  # git leaves out only what a side did not change
            sides.append(list(stage))
        else:
            return None
    return Versions(staged.base, *sides)


def _contents(lines: Sequence[Line]) -> list[bytes]:
    return [content(line) for line in lines]


def _all_in(lines: Sequence[Line], *others: Sequence[Line]) -> bool:
    """Tells whether each of the lines is in at least one of the other lists."""
    return set(_contents(lines)) <= {content(line) for other in others for line in other}
