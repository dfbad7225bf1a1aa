"""What the host says about its current run."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store.disk.paths import HOST_FOLDER, read_small

SESSION_NAME = re.compile(r"[A-Za-z0-9._:/-]+")
UNKNOWN_SESSION = "unknown"
_STATE_FOLDERS = (".claude", ".codex", ".cursor", ".pi")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)


class Run(NamedTuple):
    session: str = UNKNOWN_SESSION
    active: bool = False
    wave: int | None = None  # the one that is running
    total_waves: int | None = None
    started_at: float | None = None


def _front_matter(path: Path) -> dict[str, str]:
    """Flat `key: value` lines, which are not always valid YAML."""
    match = _FRONT_MATTER.match(read_small(path))
    pairs = (line.partition(":") for line in (match[1].split("\n") if match else ()))
    return {key.rstrip(): value.strip().strip("\"'") for key, _, value in pairs}


def _number(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch("[0-9]{1,6}", text) else None


def read_run(root: Path) -> Run:
    folders = filter(None, (os.environ.get("SO_STATE_DIR"), *_STATE_FOLDERS))
    states = list(filter(None, (_front_matter(root / folder / "STATE.md") for folder in folders)))
    state = next((state for state in states if state.get("status") == "active"), states[0] if states else {})
    lock = object_in(read_small(root / HOST_FOLDER / "session.lock"))
    names = (
        state.get("session"),
        lock.get("semantic_session_id"),
        state.get("session-id"),
        lock.get("session_id"),
    )
    usable = (
        name for name in names if isinstance(name, str) and name != "null" and SESSION_NAME.fullmatch(name)
    )
    active, completed = state.get("status") == "active", _number(state.get("current-wave"))
    return Run(
        session=next(usable, UNKNOWN_SESSION),
        active=active,
        wave=completed + 1 if active and completed is not None else None,
        total_waves=_number(state.get("total-waves")),
        started_at=parse_time(state.get("started_at")),
    )
