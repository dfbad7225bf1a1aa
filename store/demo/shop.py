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

# As the host leaves it between the third wave and the fourth.
_STATE = "---\nsession: main-checkout-1\nstatus: active\ncurrent-wave: 3\ntotal-waves: 5\n---\n"


@contextmanager
def demo_project() -> Iterator[Path]:
    """Yields the root of a fresh demo, and deletes it afterwards."""
    with tempfile.TemporaryDirectory(prefix="proposals-demo-") as folder:
        root = Path(folder).resolve() / "shop"
        write_demo(root, time.time())
        yield root


def _id_of(subject: str) -> str:
    """Returns the id of the record with this subject, which is the same in every run."""
    return str(UUID(bytes=sha256(subject.encode()).digest()[:16], version=4))


def _proposal(fields: Record, hashes: dict[str, str], now: float) -> Line:
    """Returns the proposal for one entry of shop.toml. `hashes` has each commit's hash by its name."""
    created = now - fields.pop("minutes_ago") * 60
    record = {"id": _id_of(fields["subject"]), "created_at": stamp(created), **fields}
    record["evidence"] = re.sub(r"<<(\w+)>>", lambda name: hashes[name[1]], record["evidence"])
    if "replaces" in record:
        record["replaces"] = _id_of(record["replaces"])
    return Line.of(record | {"schema_version": 1})


def write_demo(root: Path, now: float) -> None:
    """Writes the shop's repository and its lessons into this folder, as the host would leave them."""
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    hashes = write_history(root, now)
    lines = {kind: [_proposal(fields, hashes, now) for fields in data[kind]] for kind in data}
    learnings = [host_forms.as_learning(line, f"main-{day(line.created)}", now) for line in lines["accepted"]]
    note = "Hides flaky tests instead of fixing them"
    rejected = [host_forms.as_rejected(line.record, note, line.created or now) for line in lines["discarded"]]
    files: dict[Role, list[bytes]] = {
        Role.QUEUE: [line.raw for line in lines["pending"]],
        Role.LEARNINGS: list(map(jsonline.encode, learnings)),
        Role.REJECTED: list(map(jsonline.encode, rejected)),
    }
    for role, raws in files.items():
        path = root / FILE_NAMES[role]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(raw + b"\n" for raw in raws))
    (root / ".claude").mkdir()
    (root / ".claude/STATE.md").write_text(_STATE, "utf-8")
