"""What an agent is sent: prompt.md, and then the records with all that is needed to judge them."""

import time
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import chain, zip_longest
from math import inf

from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.safety.secrets import mask, mask_record
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.agent_line import room_for_insight
from proposals_tui.model.records.host_forms import discard_note
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened, terminal_safe_json
from proposals_tui.store.questions.advisor import Advisor

# In characters. The largest real store fits.
_ROOM_FOR_LEARNINGS, _ROOM_FOR_THE_REST = 160_000, 40_000
_CONTEXT_LINES, _MOST_LINES, _LONGEST_LINE = 20, 120, 300


def prompt_for(advisor: Advisor, snapshot: Snapshot, lines: Sequence[Line]) -> str:
    """The advisor must be prepared for these lines."""
    now = time.time()
    ranked = filter(None, chain.from_iterable(zip_longest(*map(advisor.closest, lines))))
    rank = {line: nth for nth, line in enumerate(dict.fromkeys(ranked))}

    def closest_first(others: Iterable[Line]) -> list[Line]:
        return sorted((one for one in others if one not in lines), key=lambda one: rank.get(one, len(rank)))

    live = (one for one in snapshot.learnings.records if not one.has_expired(now))
    discards = closest_first(filter(rank.__contains__, snapshot.tables[Role.REJECTED].records))
    advice = [advisor.advise(snapshot, line) for line in lines]
    passages = dict.fromkeys(match.passage for one in advice for match in one.passages)
    shown = advisor.shown_lines({passage.path for passage in passages})
    sections = {
        "Records to judge": (map(_in_full, lines), inf),
        "Cited lines": (
            _cited(advisor, [cite for one in advice for cite in one.cites]),
            _ROOM_FOR_LEARNINGS / 2,
        ),
        "Names that no tracked file has": ([{"name": name} for one in advice for name in one.nowhere], inf),
        "Learnings": (map(_in_short, closest_first(live)), _ROOM_FOR_LEARNINGS),
        "Other pending proposals": (map(_in_short, closest_first(snapshot.pending)), _ROOM_FOR_THE_REST),
        "Passages of instruction files": (
            [p._asdict() for p in passages if shown[p.path]],
            _ROOM_FOR_THE_REST,
        ),
        "Discarded earlier, with the reviewer's note": (
            [_in_short(one) | {"note": discard_note(one)} for one in discards[: 3 * len(lines)]],
            _ROOM_FOR_THE_REST,
        ),
    }
    parts = (f"\n## {title}\n\n{text}" for title, how in sections.items() if (text := "".join(_rows(*how))))
    return files(__package__).joinpath("prompt.md").read_text("utf-8") + "".join(parts)


def _rows(records: Iterable[Record], room: float) -> Iterator[str]:
    for record in records:
        row = terminal_safe_json(jsonline.dumps(mask_record(record))) + "\n"
        if (room := room - len(row)) < 0:
            return
        yield row


def _in_short(line: Line) -> Record:
    return {"id": line.id, "type": line.type, "subject": line.subject, "insight": line.insight}


def _in_full(line: Line) -> Record:
    return _in_short(line) | {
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
