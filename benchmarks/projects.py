"""Seeded projects of any size, with records of about 1 KB."""

import itertools
import random
import shutil
import string
import time
import uuid
from functools import cache
from pathlib import Path

from proposals_tui.model import PROPOSABLE_TYPES
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms, jsonline
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.line import Line

SIZES = {"usual": (25, 600), "ten times": (250, 6_000), "huge": (10_000, 10_000)}
_VOCABULARY = 20_000


def subject_mark(number):
    """A word that only this proposal's subject has."""
    return f"subj{number}x"


def insight_mark(number):
    """A word that is on screen only while this proposal is the current one."""
    return f"point{number}x"


def _writer(rng):
    """Words as frequent as in natural language (Zipf's law), since the related index depends on that."""
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(_VOCABULARY)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))
    return lambda length: " ".join(rng.choices(words, cum_weights=weights, k=length // 3))[:length].strip()


@cache
def _files(proposals, learnings):
    rng, now = random.Random(1), time.time()
    text = _writer(rng)

    def record(number):
        return {
            "id": str(uuid.UUID(int=rng.getrandbits(128), version=4)),
            "created_at": stamp(now - 86_400 + number),
            "wave_id": "W1",
            "type": rng.choice(PROPOSABLE_TYPES),
            "subject": f"{subject_mark(number)} {text(45)}",
            "insight": f"{insight_mark(number)} {text(380)}",
            "evidence": text(330),
            "confidence": rng.randint(50, 100) / 100,
            "schema_version": 1,
            "file_paths": [f"src/{text(12).replace(' ', '_')}.ts"],
        }

    queue = [record(number) for number in range(proposals)]
    store = [host_forms.as_learning(Line.of(record(proposals + n)), "bench", now) for n in range(learnings)]
    return {
        FILE_NAMES[role]: b"".join(jsonline.encode(one) + b"\n" for one in records)
        for role, records in ((Role.QUEUE, queue), (Role.LEARNINGS, store))
    }


def fresh_project(scratch: Path, proposals, learnings):
    root = scratch / "project"
    shutil.rmtree(root, ignore_errors=True)
    for name, data in _files(proposals, learnings).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root
