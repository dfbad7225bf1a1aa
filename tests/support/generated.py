"""Seeded records that sit on either side of every rule of the schema."""

import random

from proposals_tui.model.records.learning_types import REGISTRY
from tests.support.records import proposal

_WRONG = [None, True, False, 0, 1, "", "1", [], {}, ["a"], {"a": 1}]


def _texts(limit):
    around = [unit * (limit // size + extra) for unit, size in (("x", 1), ("😀", 2)) for extra in (0, 1)]
    return [*around, "é" * limit, " ", "a\nb", "a\rb", "end\n", "a\u2028b", "a\tb", "\ud83d", "\x1b[0m"]


_VALUES = {
    "id": ["x", "not a uuid"],
    "created_at": ["yesterday", "2026-01-01"],
    "wave_id": ["W0", "wave one", " "],
    "type": [*REGISTRY, "gotcha", "Convention"],
    "subject": _texts(100),
    "insight": _texts(2000),
    "evidence": _texts(5000),
    "confidence": [0.0, 0.3, 1.0, 1.0000001, -0.01, "0.8", 1e-7],
    "schema_version": [1.0, 2, 1.5],
    "proposed_by_agent": ["tester", "a\nb"],
    "file_paths": [["a", "b"], [""], ["a", 1], ["../a"], "a", *([f"a{c}"] for c in "*?[]{}\n\r()")],
    "unknown": ["kept"],
}


def proposals():
    """Each value alone, each key missing, and then random pairs of them."""
    changes = [(key, value) for key in _VALUES for value in (*_VALUES[key], *_WRONG, ...)]
    rng = random.Random(7)
    for chosen in [*([change] for change in changes), *(rng.sample(changes, 2) for _ in range(600))]:
        yield {key: value for key, value in (proposal("p") | dict(chosen)).items() if value is not ...}
