"""The user's optional settings file, and the little that the screen remembers between runs."""

import json
import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from proposals_tui.model.jsonline import Record
from proposals_tui.model.line import Line
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.paths import is_project, read_small

_APP = "proposals-tui"
_STATE_VERSION = 1
_RECENT_PROJECTS = 12


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    theme: str = Field("dark", description="the name of a theme")
    threshold: float = Field(0.0, ge=0, le=1, description="a number from 0 to 1")
    order: Literal["oldest", "confidence", "type"] = Field("oldest", description="oldest, confidence or type")
    floor: float = Field(0.5, ge=0, le=1, description="a number from 0 to 1")
    quota: int = Field(5, ge=1, description="a whole number, at least 1")
    bell: bool = Field(False, description="true or false")
    keymap: dict[str, str | list[str]] = Field({}, description="a key in quotes, or a list of them")


def settings_path() -> Path:
    return platformdirs.user_config_path(_APP) / "config.toml"


def wrong_settings(faults: list[str]) -> StoreError:
    return StoreError("\n".join(f"{settings_path()}: {fault}." for fault in faults))


def load_settings() -> Settings:
    path = settings_path()
    try:
        with explained(f"read {path}"):
            return Settings.model_validate(
                tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
            )
    except ValidationError as error:
        faults = (_in_words([str(part) for part in detail["loc"][:2]]) for detail in error.errors())
        raise wrong_settings(list(dict.fromkeys(faults))) from None
    except ValueError as error:
        raise wrong_settings([f"not TOML in UTF-8: {error}. Correct or delete the file"]) from None


def _in_words(entry: list[str]) -> str:
    if field := Settings.model_fields.get(entry[0]):
        rule = "a table, [keymap]" if entry == ["keymap"] else field.description
        return f"{'.'.join(entry)} must be {rule}"
    return f"{entry[0]} is not a setting. The settings are {', '.join(Settings.model_fields)}"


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
