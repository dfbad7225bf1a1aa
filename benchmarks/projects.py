"""Seeded projects of any size: a git repository, and records of about 1 KB that cite its files."""

import itertools
import random
import shutil
import string
import subprocess
import time
import uuid
from functools import cache
from pathlib import Path

from proposals_tui.model import PROPOSABLE_TYPES
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms, jsonline
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.line import Line

SIZES = {"usual": (25, 600), "ten times": (250, 6_000)}
_VOCABULARY = 20_000
_SOURCES = [f"src/part{number % 20}/file{number}.ts" for number in range(400)]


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
        source = rng.choice(_SOURCES)
        return {
            "id": str(uuid.UUID(int=rng.getrandbits(128), version=4)),
            "created_at": stamp(now - 86_400 + number),
            "wave_id": "W1",
            "type": rng.choice(PROPOSABLE_TYPES),
            "subject": f"{subject_mark(number)} {text(45)}",
            "insight": f"{insight_mark(number)} {text(380)}",
            "evidence": f"{text(300)} See {source}:12.",
            "confidence": rng.randint(50, 100) / 100,
            "schema_version": 1,
        } | ({"file_paths": [source]} if number % 2 else {})

    queue = [record(number) for number in range(proposals)]
    store = [host_forms.as_learning(Line.of(record(proposals + n)), "bench", now) for n in range(learnings)]
    return {
        FILE_NAMES[role]: b"".join(jsonline.encode(one) + b"\n" for one in records)
        for role, records in ((Role.QUEUE, queue), (Role.LEARNINGS, store))
    }


@cache
def _repository(root: Path):
    text = _writer(random.Random(1))
    for name in _SOURCES:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("".join(f"export const value{line} = {line}\n" for line in range(60)))
    (root / "CLAUDE.md").write_text("".join(f"- {text(120)}.\n" for _ in range(100)))
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    for command in (("init",), ("add", "."), (*author, "commit", "-m", "Start")):
        subprocess.run(["git", *command], cwd=root, check=True, capture_output=True)
    return root


def fresh_project(scratch: Path, proposals, learnings):
    root = _repository(scratch / "project")
    for folder in (".orchestrator", ".claude"):
        shutil.rmtree(root / folder, ignore_errors=True)
    for name, data in _files(proposals, learnings).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root
