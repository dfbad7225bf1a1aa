"""Working out, from a file with git's conflict markers, what the three-way merge makes of each record."""

from collections.abc import Hashable, Iterator, Sequence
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
    """`index` is the file as git's index has it while the merge lasts. Without it the markers must do."""
    shown_base = [line for line, side in zip(lines, sides, strict=True) if side is Side.BASE]
    key = identity(index.base if index else shown_base)
    stages = [grouped(version, key) for version in index or (shown_base, (), ())]
    found: dict[Hashable, dict[Side, list[int]]] = {}
    for at, line in enumerate(lines):
        if line.id:
            found.setdefault(key(line), {side: [] for side in Side})[sides[at]].append(at)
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


def _from_markers(here: dict[Side, list[Line]], base: Sequence[Line]) -> Versions | None:
    return None if here[Side.OUTSIDE] else Versions(base, here[Side.OURS], here[Side.THEIRS])


def _with_index(here: dict[Side, list[Line]], staged: Versions) -> Versions | None:
    """None if a line was written or removed after git left the file, other than in place between markers."""
    outside = here[Side.OUTSIDE]
    if not _all_in(outside, staged.ours, staged.theirs):
        return None
    sides = []
    for side, stage in ((Side.OURS, staged.ours), (Side.THEIRS, staged.theirs)):
        if here[side]:
            in_stage = set(map(content, stage))
            sides.append(here[side] + [line for line in outside if content(line) in in_stage])
        elif _all_in(stage, outside, staged.base):  # git leaves out only what a side did not change
            sides.append(list(stage))
        else:
            return None
    return Versions(staged.base, *sides)


def _all_in(lines: Sequence[Line], *others: Sequence[Line]) -> bool:
    return set(map(content, lines)) <= {content(line) for other in others for line in other}
