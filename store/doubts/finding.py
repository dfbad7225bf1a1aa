"""Finding the doubts about learnings, as `audit` does. This is slow, so the hook keeps the answers."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice import doubts
from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.cited.mentions import MentionKind, mentions
from proposals_tui.model.advice.cited.names import code_names, name_said_to_be_in
from proposals_tui.model.advice.doubts import Doubt
from proposals_tui.model.codes import Via
from proposals_tui.model.export.instruction_files import INSTRUCTION_FILES
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.git.probes import GITS_INDEX, Probes, probe_of
from proposals_tui.store.git.repository import Repository

_AT_A_TIME = 200


class Found(NamedTuple):
    line: Line
    doubt: Doubt | None
    untied: str | None  # if only files that were never there would bring it, that warning's fingerprint
    probes: list[str]  # those whose change could alter either


def in_citations(checkout: str, lines: Sequence[Line]) -> Iterator[Found]:
    repository = Repository(Path(checkout))
    for start in range(0, len(lines), _AT_A_TIME):
        for line, cites in repository.cites(lines[start : start + _AT_A_TIME]).items():
            doubt = doubts.of_citations(line, cites, repository.moved(line), INSTRUCTION_FILES)
            untied = _tie_to_nothing(line, cites, repository)
            yield Found(line, doubt, untied, _probes_of(line, cites, Probes(checkout)))


def _tie_to_nothing(line: Line, cites: Sequence[Cite], repository: Repository) -> str | None:
    """Returns the fingerprint of the warning on missing files, if those are all of the lesson's triggers."""
    missing, moved = repository.missing(line), repository.moved(line)
    if line.globs or line.cues or line.guards or not set(line.paths) <= set(missing):
        return None
    warnings = [doubts.missing_file(cites, moved, [path]) for path in missing]
    warning = doubts.missing_file(cites, moved, missing)
    return warning.fingerprint(line) if warning and all(warnings) else None


def _probes_of(line: Line, cites: Sequence[Cite], disk: Probes) -> list[str]:
    # A path that is not there yet may come with a later pull, and then go.
    probes = [one.name for one in mentions(line) if one.kind is MentionKind.FILE and "/" in one.name]
    probes += line.paths
    for cite in cites:
        if not cite.path:
            continue
        probes.append(cite.path)
        if cite.state is CiteState.GONE and not cite.commit:
            probes.append(GITS_INDEX)  # where it may turn out to be a rename
        own = name_said_to_be_in(line, cite.text)
        names = [own] if own else [name.text for name in code_names(line) if cite.line]
        named = [probe_of(cite.path, name) for name in names]
        # One of its names in the file is enough to rule out a doubt.
        probes += list(filter(disk.state, named))[:1] or named
    return list(dict.fromkeys(os.path.normpath(probe) for probe in probes))


def in_opinions(folder: StoreFolder, ids: Collection[str]) -> dict[str, Doubt]:
    """Returns the doubts about these learnings, from opinions that are this user's own and still current."""
    from proposals_tui.store.commit.workspace import Workspace
    from proposals_tui.store.doubts.opinions import Opinions
    from proposals_tui.store.host.instructions import Instructions

    root = Path(folder.root)
    snapshot = Workspace(root, Via.API, folder).read()
    repository = Repository(root)
    opinions = Opinions(folder, repository)
    opinions.refresh(Instructions(root).read(repository.files()), have_files_changed=True)
    found = {}
    for line in snapshot.learnings.records:
        view = opinions.view(snapshot, line, lambda *_: 0) if line.id in ids else None
        if view and view.opinion:
            found[line.id] = doubts.of_opinion(line, view, opinions.passages_named_in(view.opinion))
    return {id_: doubt for id_, doubt in found.items() if doubt}
