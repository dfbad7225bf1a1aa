"""The user's optional settings file, and the little that the screen remembers between runs."""

import json
import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from proposals_tui.model.records.filters import ORDERS
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk.paths import is_project, read_small
from proposals_tui.store.errors import StoreError, explained

_APP = "proposals-tui"
_STATE_VERSION = 1
_RECENT_PROJECTS = 12


class Settings(NamedTuple):
    theme: str | None = None  # None: the one last chosen on the screen
    threshold: float = 0.0
    order: str = "oldest"
    floor: float = 0.5
    quota: int = 5
    bell: bool = False
    keymap: Mapping[str, str | list[str]] = {}


_SHARE = "a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1
_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "theme": ("the name of a theme, in quotes", lambda value: isinstance(value, str)),
    "threshold": _SHARE,
    "order": (f"one of {', '.join(ORDERS)}", lambda value: value in list(ORDERS)),
    "floor": _SHARE,
    "quota": ("a whole number, at least 1", lambda value: type(value) is int and value >= 1),
    "bell": ("true or false", lambda value: isinstance(value, bool)),
    "keymap": ("a table, [keymap]", lambda value: isinstance(value, dict)),
}


def settings_path() -> Path:
    return platformdirs.user_config_path(_APP) / "config.toml"


def wrong_settings(faults: list[str]) -> StoreError:
    return StoreError("\n".join(f"{settings_path()}: {fault}." for fault in faults))


def load_settings() -> Settings:
    path = settings_path()
    try:
        with explained(f"read {path}"):
            entries = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise wrong_settings([f"not TOML in UTF-8: {error}. Correct or delete the file"]) from None
    if faults := [fault for name, value in entries.items() for fault in _faults(name, value)]:
        raise wrong_settings(faults)
    return Settings(**entries)


def _faults(name: str, value: Any) -> Iterator[str]:
    if name not in _RULES:
        yield f"{name} is not a setting. The settings are {', '.join(_RULES)}"
    elif not _RULES[name][1](value):
        yield f"{name} must be {_RULES[name][0]}"
    elif name == "keymap":
        for action, keys in value.items():
            if not all(isinstance(key, str) for key in (keys if isinstance(keys, list) else [keys])):
                yield f"keymap.{action} must be a key in quotes, or a list of them"


class Remembered:
    """A convenience only: if it can't be read or written, the screen goes on without it."""

    def __init__(self) -> None:
        self._path = platformdirs.user_state_path(_APP) / "state.json"

    def _read(self) -> Record:
        return Line(read_small(self._path).encode()).record

    def _update(self, **values: object) -> None:
        state = {"version": _STATE_VERSION} | self._read()
        if state["version"] == _STATE_VERSION:
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                temporary = self._path.with_suffix(f".{os.getpid()}.tmp")
                temporary.write_text(json.dumps(state | values) + "\n")
                temporary.replace(self._path)

    @property
    def theme(self) -> str | None:
        theme = self._read().get("theme")
        return theme if isinstance(theme, str) else None

    def keep_theme(self, theme: str) -> None:
        self._update(theme=theme)

    @property
    def recent_projects(self) -> list[Path]:
        recent = self._read().get("recent")
        roots = [Path(root) for root in recent if isinstance(root, str)] if isinstance(recent, list) else []
        return list(filter(is_project, roots))

    def keep_project(self, root: Path) -> None:
        recent = self.recent_projects
        if is_project(root) and recent[:1] != [root]:
            self._update(recent=list(map(str, dict.fromkeys([root, *recent])))[:_RECENT_PROJECTS])
