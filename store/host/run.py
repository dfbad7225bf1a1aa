"""What the host says about its current run."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.files import layout
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.jsonline import Record, object_in
from proposals_tui.store.disk.paths import read_from_project, read_from_store, read_small
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.host.state_files import PLATFORMS, state_files

SESSION_NAME = re.compile(r"[A-Za-z0-9._:/-]+")
UNKNOWN_SESSION = "unknown"
_SESSION_VARIABLES = {"claude": "CLAUDE_CODE_SESSION_ID", "codex": "CODEX_THREAD_ID"}
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)


class Run(NamedTuple):
    """What the host says about one of its runs: the session, its state and its waves."""

    session: str = UNKNOWN_SESSION
    active: bool = False
    wave: int | None = None  # the one that is running
    total_waves: int | None = None
    started_at: float | None = None
    paused: bool = False
    completed: int | None = None  # the last wave that STATE.md calls complete
    identity: str = ""  # from STATE.md alone, so that it does not change when the lock comes or goes


def _front_matter(root: Path, path: str) -> dict[str, str]:
    """Returns a file's front matter, read as flat `key: value` lines, since it is not always valid YAML."""
    if not os.access(path, os.F_OK):
        return {}
    match = _FRONT_MATTER.match(_text_of(root, Path(path)))
    if not match:
        return {}
    pairs = (line.partition(":") for line in match[1].split("\n"))
    return {key.rstrip(): value.strip().strip("\"'") for key, _, value in pairs}


def _text_of(root: Path, file: Path) -> str:
    if file.is_relative_to(root) and ".." not in file.parts:
        return read_from_project(root, str(file.relative_to(root)))
    return read_small(file)  # the user's own SO_STATE_DIR leads there


def _number(text: str | None) -> int | None:
    if text and re.fullmatch("[0-9]{1,6}", text):
        return int(text)
    return None


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def read_run(root: Path, *, as_agent: bool = False) -> Run:
    """Returns the host's current run, from the STATE.md that counts, or else from the session's lock.

    `as_agent` trusts wave-scope.json only inside the lock's session, as the host's CLI does.
    """
    runs = read_runs(root, as_agent=as_agent)
    file = leading(runs)
    if file:
        return runs[file]
    return _run({}, _session_lock(root))


def read_runs(root: Path, *, as_agent: bool = False) -> dict[str, Run]:
    """Returns the run of each STATE.md that can be read, by the file's path."""
    states = {file: _front_matter(root, file) for file in state_files(root)}
    if not any(states.values()):
        return {}
    lock = _session_lock(root)
    trusted = bool(lock) and (not as_agent or _is_own(lock))
    runs = {}
    for file, state in states.items():
        if state and trusted:
            runs[file] = _run(state, lock, _scoped_wave(root, Path(file), lock))
        elif state:
            runs[file] = _run(state, lock)
    return runs


def _session_lock(root: Path) -> Record:
    return object_in(read_from_store(StoreFolder.of(root), layout.SESSION_LOCK))


def leading(runs: Mapping[str, Run]) -> str | None:
    """Returns the path of the run that counts: the first that is active, else the first, else None."""
    return min(runs, key=lambda file: not runs[file].active, default=None)


def _run(state: Mapping[str, str], lock: Record, scoped_wave: int | None = None) -> Run:
    """Returns the run that a STATE.md's front matter and the session's lock describe."""
    names = (
        state.get("session"),
        lock.get("semantic_session_id"),
        state.get("session-id"),
        lock.get("session_id"),
    )
    usable = (
        name for name in names if isinstance(name, str) and name != "null" and SESSION_NAME.fullmatch(name)
    )
    active = state.get("status") == "active"
    completed = _number(state.get("current-wave"))
    wave = None
    if active and scoped_wave is not None:
        wave = scoped_wave
    elif active and completed is not None:
        wave = completed + 1
    marks = (state.get(key, "") for key in ("session", "session-id", "started_at"))
    return Run(
        session=next(usable, UNKNOWN_SESSION),
        active=active,
        wave=wave,
        total_waves=_number(state.get("total-waves")),
        started_at=parse_time(state.get("started_at")),
        paused=state.get("status") == "paused",
        completed=completed,
        identity=next((mark for mark in marks if mark not in ("", "null")), ""),
    )


def _is_own(lock: Record) -> bool:
    """Says whether this process runs inside the session that holds the lock."""
    platform = _variable("SO_PLATFORM")
    ids = {
        _variable(variable)
        for name, variable in _SESSION_VARIABLES.items()
        if platform == name or platform not in PLATFORMS
    }
    return ids - {""} == {str(lock.get("session_id")).strip()}


def _scoped_wave(root: Path, state_file: Path, lock: Record) -> int | None:
    """Returns the wave in the wave-scope.json beside STATE.md, if that is bound to the lock's session."""
    manifest = object_in(_text_of(root, state_file.with_name("wave-scope.json")))
    names = (manifest.get(key) for key in ("semantic_session_id", "semantic_session"))
    bound_to = list({name.strip() for name in names if isinstance(name, str)} - {""})
    if bound_to != [lock.get("semantic_session_id")]:
        return None
    return _number(str(manifest.get("wave")).strip().removesuffix(".0"))
