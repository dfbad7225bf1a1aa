"""Seeded projects of any size: a git repository, and records of real length that cite its files."""

import itertools
import random
import re
import shutil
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
from proposals_tui.model.records.sentences import sentences
from tests.support.related import lines

SIZES = {"usual": (25, 600), "ten times": (250, 6_000)}
_VOCABULARY, _LONGER_WORD = 20_000, re.compile(r"[A-Za-z]{5,}")
_SOURCES = [f"src/part{number % 20}/file{number}.ts" for number in range(400)]


def subject_mark(number):
    """A word that only this proposal's subject has."""
    return f"subj{number}x"


def insight_mark(number):
    """A word that is on screen only while this proposal is the current one."""
    return f"point{number}x"


def _writer(rng):
    """Sentences of model-written lessons, with most of their longer words replaced.

    The new words are as frequent as in natural language (Zipf's law), which the related index relies on.
    """
    texts = [line.insight for name in ("learnings", "proposals") for line in lines(name)]
    templates = [sentence for text in texts for sentence in sentences(text)]
    words = sorted({word for text in texts for word in _LONGER_WORD.findall(text)})
    rng.shuffle(words)
    words += [rng.choice(words)[:4] + rng.choice(words)[-4:] for _ in range(_VOCABULARY - len(words))]
    weights = list(itertools.accumulate(1 / rank for rank in range(10, _VOCABULARY + 10)))

    def other(word):
        return rng.choices(words, cum_weights=weights)[0] if rng.random() < 0.9 else word[0]

    def text(length):
        written = ""
        while len(written) < length:
            written += _LONGER_WORD.sub(other, rng.choice(templates)) + " "
        return written[: written.rindex(" ", 0, length)].rstrip(".")

    return text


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
            "insight": f"{insight_mark(number)} {text(rng.randint(120, 480))}.",
            "evidence": f"{text(120)}. See {source}:12.",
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
