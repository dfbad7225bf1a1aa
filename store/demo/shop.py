"""A throwaway project with a believable queue, dated from now."""

import re
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from uuid import UUID

from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms, jsonline
from proposals_tui.model.records.clock import day, stamp
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.demo.source_tree import write_history
from proposals_tui.store.disk.paths import EMPTIED_QUEUES

_TORN_LINE = (
    b'{"id":"9c1d44e0-77b2-4c0e-a5f3-0e6b1d2f8a47","wave_id":"W2","type":"convention","subject":"Feature fl'
)


@contextmanager
def demo_project() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="proposals-demo-") as folder:
        root = Path(folder).resolve() / "shop"
        write_demo(root, time.time())
        yield root


def _proposal(fields: Record, hashes: dict[str, str], now: float) -> Line:
    id_ = UUID(bytes=sha256(jsonline.encode(fields)).digest()[:16], version=4)
    record = {"id": str(id_), "created_at": stamp(now - fields.pop("minutes_ago") * 60), **fields}
    record["evidence"] = re.sub(r"<<(\w+)>>", lambda name: hashes[name[1]], record["evidence"])
    return Line.of(record | {"schema_version": 1})


def write_demo(root: Path, now: float) -> None:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    hashes = write_history(root, now)
    lines = {kind: [_proposal(fields, hashes, now) for fields in data[kind]] for kind in data}
    learnings = [
        host_forms.as_learning(line, f"main-{day(line.created)}-deep-1", line.created or now)
        for line in lines["accepted"]
    ]
    note = "Hides flaky tests instead of fixing them"
    rejected = [host_forms.as_rejected(line.record, note, line.created or now) for line in lines["discarded"]]
    queue = [line.raw for line in lines["pending"]]
    state = f"status: active\nsession: main-{day(now)}-deep-1\ncurrent-wave: 2\ntotal-waves: 5"
    files: dict[str, list[bytes]] = {
        FILE_NAMES[Role.QUEUE]: [*queue[:4], _TORN_LINE, *queue[4:]],
        FILE_NAMES[Role.LEARNINGS]: list(map(jsonline.encode, learnings)),
        FILE_NAMES[Role.REJECTED]: list(map(jsonline.encode, rejected)),
        EMPTIED_QUEUES: [line.raw for line in lines["stranded"]],
        ".claude/STATE.md": [f"---\n{state}\nstarted_at: {stamp(now - 2 * 3600)}\n---".encode()],
    }
    for name, raws in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"".join(raw + b"\n" for raw in raws))
