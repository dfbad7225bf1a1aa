"""The user's optional settings file."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import platformdirs

from proposals_tui.model.records.filters import ORDERS
from proposals_tui.store.agents.installed import AGENTS
from proposals_tui.store.errors import StoreError, explained

APP = "proposals-tui"
_HOSTS_FLOOR, _HOSTS_QUOTA = 0.5, 5
_IN_ANY_CASE = ("theme", "order", "second_opinion")


class Constraint(NamedTuple):
    """What a setting may be: in words for the message, and as a test."""

    expected: str
    allows: Callable[[Any], bool]


def _is_agent_or_command(value: object) -> bool:
    if not isinstance(value, list):
        return value in AGENTS
    return bool(value) and all(isinstance(word, str) and "\0" not in word for word in value)


_SHARE = Constraint("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1)
_COUNT = Constraint("a whole number, at least 1", lambda value: type(value) is int and value >= 1)
_SWITCH = Constraint("true or false", lambda value: isinstance(value, bool))
_THEME = Constraint("the name of a theme, in quotes", lambda value: isinstance(value, str))
_ORDER = Constraint(f"one of {', '.join(ORDERS)}", lambda value: value in list(ORDERS))
_AGENT = Constraint(
    f'one of {", ".join(AGENTS)}, or a command such as ["llm", "-m", "some-model"]',
    _is_agent_or_command,
)
_TABLE = Constraint("a table, [keymap]", lambda value: isinstance(value, dict))


class Settings(NamedTuple):
    """Each setting with its rule, its meaning and its default."""

    theme: Annotated[str | None, _THEME, "The colours. Without it, those last chosen on the screen"] = None
    threshold: Annotated[float, _SHARE, "The confidence threshold with which the screen opens"] = 0.0
    order: Annotated[str, _ORDER, "The order in which the screen lists proposals"] = "oldest"
    floor: Annotated[float | None, _SHARE, "The least confidence that `propose` takes"] = None
    quota: Annotated[int | None, _COUNT, "How many proposals `propose` lets one wave have in the queue"] = (
        None
    )
    bell: Annotated[bool, _SWITCH, "Ring the terminal's bell when proposals arrive"] = False
    notify: Annotated[bool, _SWITCH, "Send a desktop notification when a wave ends with proposals"] = False
    second_opinion: Annotated[str | list[str] | None, _AGENT, "Who gives a second opinion"] = None
    opinion_on_arrival: Annotated[bool, _SWITCH, "Let the open screen ask about new proposals by itself"] = (
        False
    )
    keymap: Annotated[Mapping[str, str | list[str]], _TABLE, "The keys of each action"] = {}

    def limits(self, floor: float | None, quota: int | None) -> tuple[float, int]:
        """Returns the floor and the quota in force: the user's, else the project's, else the host's."""
        return (
            next(value for value in (self.floor, floor, _HOSTS_FLOOR) if value is not None),
            next(value for value in (self.quota, quota, _HOSTS_QUOTA) if value is not None),
        )


_RULES: dict[str, Constraint] = {
    name: hint.__metadata__[0] for name, hint in Settings.__annotations__.items()
}
MEANINGS: dict[str, str] = {name: hint.__metadata__[1] for name, hint in Settings.__annotations__.items()}


def settings_path() -> Path:
    return platformdirs.user_config_path(APP) / "config.toml"


def wrong_settings(faults: list[str]) -> StoreError:
    """Returns the error to raise for these faults, each on a line that names the file."""
    return StoreError("\n".join(f"{settings_path()}: {fault}." for fault in faults))


def load_settings() -> Settings:
    """Returns the settings, with the default for each that the file does not give."""
    return Settings(**given_settings())


def given_settings() -> dict[str, Any]:
    """Returns only what the settings file says. Raises StoreError if any of it is wrong."""
    path = settings_path()
    try:
        with explained(f"read {path}"):
            if not path.exists():
                return {}
            import tomllib  # most people have no settings

            entries = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise wrong_settings([f"not TOML in UTF-8: {error}. Correct or delete the file"]) from None
    except RecursionError:
        raise wrong_settings(["it is nested too deeply. Correct or delete the file"]) from None
    for name in _IN_ANY_CASE:
        if isinstance(entries.get(name), str):
            entries[name] = entries[name].lower()
    faults: list[str] = []
    for name, value in entries.items():
        faults += _faults(name, value)
    if faults:
        raise wrong_settings(faults)
    return entries


def _faults(name: str, value: Any) -> Iterator[str]:
    if name not in _RULES:
        yield f"{name} is not a setting. The settings are {', '.join(_RULES)}"
    elif not _RULES[name].allows(value):
        yield f"{name} must be {_RULES[name].expected}"
    elif name == "keymap":
        for action, keys in value.items():
            is_list_of_keys = isinstance(keys, list) and all(isinstance(key, str) for key in keys)
            if not isinstance(keys, str) and not is_list_of_keys:
                yield f"keymap.{action} must be a key in quotes, or a list of them"
