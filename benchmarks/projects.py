"""Seeded projects of any size: a git repository, and records of real length that cite its files."""

import itertools
import os
import random
import re
import shutil
import subprocess
import time
import uuid
from functools import cache
from pathlib import Path

from benchmarks.timing import run
from proposals_tui.model import PROPOSABLE_TYPES
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms, jsonline
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.sentences import sentences
from tests.support.related import lines

SIZES = {"usual": (25, 600), "ten times": (250, 6_000)}  # proposals and learnings
QUEUE, STORE = FILE_NAMES[Role.QUEUE], FILE_NAMES[Role.LEARNINGS]
_TRIGGERS = ("file_paths", "file_globs", "cues")
_VOCABULARY = 20_000
_LONGER_WORD = re.compile(r"[A-Za-z]{5,}")
_SOURCES = [f"src/part{number % 20}/file{number}.ts" for number in range(400)]


def subject_mark(number):
    """Returns a word that only this proposal's subject has."""
    return f"subj{number}x"


def insight_mark(number):
    """Returns a word that is on screen only while this proposal is the current one."""
    return f"point{number}x"


def _writer(rng):
    """Returns a function that writes sentences of model-written lessons, with most longer words replaced.

    The new words are as frequent as in natural language (Zipf's law), which the related index relies on.
    """
    texts = [line.insight for name in ("learnings", "proposals") for line in lines(name)]
    templates = [sentence for text in texts for sentence in sentences(text)]
    words = sorted({word for text in texts for word in _LONGER_WORD.findall(text)})
    rng.shuffle(words)
    words += [rng.choice(words)[:4] + rng.choice(words)[-4:] for _ in range(_VOCABULARY - len(words))]
    weights = list(itertools.accumulate(1 / rank for rank in range(10, _VOCABULARY + 10)))

    def other(word):
        if rng.random() < 0.9:
            return rng.choices(words, cum_weights=weights)[0]
        return word[0]

    def text(length):
        written = ""
        while len(written) < length:
            written += _LONGER_WORD.sub(other, rng.choice(templates)) + " "
        return written[: written.rindex(" ", 0, length)].rstrip(".")

    return text


def cue_mark(number):
    """Returns a cue that only this learning has."""
    return f"topic{number}x matter"


@cache
def _files(proposals, learnings):
    """Returns the bytes of the queue and of the store."""
    rng = random.Random(1)
    now = time.time()
    text = _writer(rng)

    def record(number):
        source = rng.choice(_SOURCES)
        fields = {
            "id": str(uuid.UUID(int=rng.getrandbits(128), version=4)),
            "created_at": stamp(now - 86_400 + number),
            "wave_id": "W1",
            "type": rng.choice(PROPOSABLE_TYPES),
            "subject": f"{subject_mark(number)} {text(45)}",
            "insight": f"{insight_mark(number)} {text(rng.randint(120, 480))}.",
            "evidence": f"{text(120)}. See {source}:12.",
            "confidence": rng.randint(50, 100) / 100,
            "schema_version": 1,
        }
        if number % 2:
            fields["file_paths"] = [source]
        return fields

    def learning(number):
        fields = host_forms.as_learning(Line.of(record(proposals + number)), "bench", now)
        if number % 10:
            words = _LONGER_WORD.findall(fields["insight"])
            others = [" ".join(words[at : at + 2]) for at in range(1, min(len(words), 7), 2)]
            fields["cues"] = [cue_mark(number), *others]
        else:
            fields.pop("file_paths", None)  # a learning for any task
        if number % 20 == 1:
            fields["file_globs"] = [f"src/part{number % 19}/*{number % 7}.ts"]
        return fields

    return {
        QUEUE: b"".join(jsonline.encode(record(number)) + b"\n" for number in range(proposals)),
        STORE: b"".join(jsonline.encode(learning(number)) + b"\n" for number in range(learnings)),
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


def _write(path: Path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # or the first commit would wait for all of it


def fresh_project(scratch: Path, size):
    """Returns the root of a project in which nothing has run yet. It replaces the last one in `scratch`."""
    root = _repository(scratch / "project")
    for folder in (".orchestrator", ".claude"):
        shutil.rmtree(root / folder, ignore_errors=True)
    for name, data in _files(*SIZES[size]).items():
        _write(root / name, data)
    return root


def connected_project(program, scratch: Path, size):
    """Returns a fresh project that this program has connected to Claude. The hook has no cache yet."""
    root = fresh_project(scratch, size)
    run(program.command("connect", "claude", "--root", root))
    return root


def host_project(scratch: Path):
    """Returns a fresh project of the usual size, with the host, no connected agent and no triggers."""
    root = fresh_project(scratch, "usual")
    (root / ".orchestrator/host.json").write_text("{}")
    for name in (QUEUE, STORE):
        records = [Line(raw).record for raw in (root / name).read_bytes().splitlines()]
        untied = [{key: value for key, value in one.items() if key not in _TRIGGERS} for one in records]
        _write(root / name, b"".join(jsonline.encode(record) + b"\n" for record in untied))
    return root


def first_proposal(root):
    """Returns the id of the first proposal in the queue."""
    return Line((root / QUEUE).read_bytes().splitlines()[0]).id
