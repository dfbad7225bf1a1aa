"""The two warnings that are passed on to agents, and the words in which they are."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.delivery.as_lesson import as_plain_text
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, listed

if TYPE_CHECKING:
    from proposals_tui.model.advice.repeats.passages import Passage

# An opinion's reason is not among the words, since no person has accepted that text.
BY_VERDICT = {
    "untrue": "a second opinion finds it untrue",
    "conflicts": "a second opinion finds it in conflict with other guidance",
}
_LONGEST_REASON = 150


class Doubt(NamedTuple):
    reason: str  # for the agent
    fingerprints: list[str]  # of the warning whose dismissal ends it, in each form that it may have


def stale_citation(cites: Sequence[Cite], moved_places: Mapping[str, Sequence[str]]) -> Caution | None:
    """Returns the warning on what has become of a record's files, if anything has."""
    stale = [_what_became_of(cite) for cite in cites if cite.is_stale]
    stale += [f"{old} has moved to {listed(new)}" for old, new in moved_places.items()]
    return Caution(WarningCode.STALE_CITATION, f"{listed(stale, '; ')}.") if stale else None


def missing_file(
    cites: Sequence[Cite], moved_places: Collection[str], missing_paths: Sequence[str]
) -> Caution | None:
    """Returns the warning on the record's paths that the project lacks, and of which git knows nothing."""
    explained = {*moved_places, *(path for cite in cites if cite.is_stale for path in cite.listed_as)}
    missing = [path for path in missing_paths if path not in explained]
    return (
        Caution(WarningCode.MISSING_FILE, f"Not in the project: {', '.join(missing)}.") if missing else None
    )


def _what_became_of(cite: Cite) -> str:
    if cite.state is CiteState.MOVED:
        return f"{cite.was} has moved to {cite.path}"
    if cite.state is CiteState.GONE:
        if cite.commit:
            return f"{cite.path} is gone, since {cite.commit[:7]}"
        return f"{cite.path} is gone"
    if cite.lacks:
        return f"{cite.path} no longer has {cite.lacks}"
    return f"{cite.path} has no line {cite.line}, only {counted(cite.length or 0, 'line')}"


def of_citations(
    line: Line,
    cites: Sequence[Cite],
    moved_places: Mapping[str, Sequence[str]],
    instruction_files: Sequence[str],
) -> Doubt | None:
    """Returns a doubt if a cited file or name has gone. A move, or a shorter file, makes no lesson false."""
    gone = [cite for cite in cites if cite.state is CiteState.GONE or cite.lacks]
    # In a lesson's text, a name such as AGENTS.md mostly stands for a kind of file.
    gone = [cite for cite in gone if cite.from_paths or cite.path not in instruction_files]
    warning = stale_citation(cites, moved_places)
    if not (gone and warning):
        return None
    first = gone[0]
    reason = as_plain_text(
        f"{first.path} no longer has {first.lacks}" if first.lacks else f"{first.path} is gone"
    )
    if len(reason) > _LONGEST_REASON or not reason.isprintable():
        reason = "a file or a name that it cites is gone"
    return Doubt(reason, [warning.fingerprint(line)])


def of_opinion(line: Line, view: Caution, passages: "Sequence[Passage]") -> Doubt | None:
    """Returns a doubt for the two verdicts that say so. The warning may show any of the `passages`."""
    if not (view.opinion and view.opinion.verdict in BY_VERDICT):
        return None
    from proposals_tui.model.advice.repeats.instructed import PassageMatch  # the hook seldom gets here

    forms = [view._replace(passage=PassageMatch(one, 0, None)) for one in passages] or [view]
    return Doubt(BY_VERDICT[view.opinion.verdict], [form.fingerprint(line) for form in forms])
