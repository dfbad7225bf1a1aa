"""tests/data/related, and an index over any lines. The data is model-written and model-labelled."""

import json
from pathlib import Path

from proposals_tui.model.advice.repeats.related import RelatedIndex, Source
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.line import Line


def rows(name):
    text = (Path(__file__).parents[1] / f"data/related/{name}.jsonl").read_text("utf-8")
    return [json.loads(row) for row in text.splitlines()]


def lines(name):
    return [Line.of({"id": row["key"], **row}) for row in rows(name)]


def snapshot_of(learnings):
    return Snapshot({role: Table(learnings if role is Role.LEARNINGS else []) for role in Role})


def indexed(learnings, earlier=None):
    index = RelatedIndex()
    list(index.build(snapshot_of(learnings), 0, earlier))
    return index


def conflicts_found():
    """The reversals in conflict with their own learning, and the other proposals in conflict with any."""
    index, caught, false = indexed(lines("learnings")), [], []
    for line in lines("relations") + lines("proposals"):
        rivals = {
            one.line.id for one in index.related(line) if one.conflict and one.source is Source.LEARNINGS
        }
        if line.record.get("relation") == "contradicts":
            caught += [line.id] * (line.record["learning"] in rivals)
        elif rivals:
            false.append(line.id)
    return caught, false
