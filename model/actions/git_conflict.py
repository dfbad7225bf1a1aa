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


def left_unmerged(lines: Sequence[Line], index: Versions, removed: Container[bytes]) -> Iterator[Resolution]:
    """For a file without markers: the records that are still as our side had them, and should not be.

    `removed` has the lines that were taken out here on purpose, and so must not come back.
    """
    key = identity(index.base)
    here, *stages = (grouped(version, key) for version in (lines, *index))
    places = {content(line): at for at, line in enumerate(lines)}
    for name in stages[1] | stages[2]:
        versions = Versions(*(stage.get(name, ()) for stage in stages))
        held, merged = list(map(content, here.get(name, ()))), merge_versions(versions)
        results = list(map(content, merged.lines))
        is_ours = held == list(map(content, versions.ours))
        if is_ours and held != results and not any(raw in removed for raw in {*results} - {*held}):
            yield Resolution([places[raw] for raw in held], [], versions, merged._replace(disputed=[]))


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
