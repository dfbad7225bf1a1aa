"""What an agent is sent: prompt.md, and then the records with all that is needed to judge them."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import chain, zip_longest

from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.agent_line import room_for_insight
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened
from proposals_tui.store.opinions.material import in_short, known_sections, live_learnings, section
from proposals_tui.store.questions.advisor import Advisor

_ROOM_FOR_CITED_LINES = 80_000  # characters
_CONTEXT_LINES, _MOST_LINES, _LONGEST_LINE = 20, 120, 300


def prompt_for(advisor: Advisor, snapshot: Snapshot, lines: Sequence[Line]) -> str:
    """The advisor must be prepared for these lines."""
    ranked = filter(None, chain.from_iterable(zip_longest(*map(advisor.closest, lines))))
    rank = {line: nth for nth, line in enumerate(dict.fromkeys(ranked))}

    def closest_first(others: Iterable[Line]) -> list[Line]:
        return sorted((one for one in others if one not in lines), key=lambda one: rank.get(one, len(rank)))

    discards = closest_first(filter(rank.__contains__, snapshot.tables[Role.REJECTED].records))
    advice = [advisor.advise(snapshot, line) for line in lines]
    passages = dict.fromkeys(match.passage for one in advice for match in one.passages)
    cites = [cite for one in advice for cite in one.cites]
    names = [{"name": name} for one in advice for name in one.nowhere]
    return (
        files(__package__).joinpath("prompt.md").read_text("utf-8")
        + section("Records to judge", map(_in_full, lines))
        + section("Cited lines", _cited(advisor, cites), _ROOM_FOR_CITED_LINES)
        + section("Names that no tracked file has", names)
        + known_sections(
            advisor,
            learnings=closest_first(live_learnings(snapshot)),
            pending=closest_first(snapshot.pending),
            passages=list(passages),
            discards=discards[: 3 * len(lines)],
        )
    )


def _in_full(line: Line) -> Record:
    return in_short(line) | {
        "evidence": line.evidence,
        "paths": line.paths,
        "room": room_for_insight(line.record),
    }


def _cited(advisor: Advisor, cites: Sequence[Cite]) -> Iterator[Record]:
    """The lines around each cited one, and then the start of each file that is cited as a whole."""
    texts = advisor.shown_lines({cite.path for cite in cites if cite.path})
    places = dict.fromkeys((cite.path, cite.line or 0, cite.end or 0) for cite in cites if cite.path)
    for path, line, end in sorted(places, key=lambda place: not place[1]):
        first = max(1, line - _CONTEXT_LINES)
        last = min(max(line, end, first + _CONTEXT_LINES) + _CONTEXT_LINES, first + _MOST_LINES)
        if lines := texts[path][first - 1 : last]:
            masked_lines = mask("\n".join(lines)).split("\n")  # before the cut, which could halve a secret
            text = "\n".join(shortened(one, _LONGEST_LINE) for one in masked_lines)
            yield {"path": path, "first_line": first, "text": text}
