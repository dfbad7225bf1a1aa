"""Adding our hooks to an agent's config in the project, and taking exactly those out again."""

import json
import re
import stat
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from pathlib import Path
from typing import Any

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.agents.briefing import program
from proposals_tui.store.agents.known import agent_named, known_agents
from proposals_tui.store.disk.durable import write_temporary
from proposals_tui.store.disk.paths import HOST_FOLDER, read_small, writable
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.errors import StoreError, explained

_DECIDING = "accept discard merge undo edit redact learnings check recover import connect --root"


def connected(root: Path) -> list[str]:
    return [
        one.name
        for one in known_agents()
        if f"proposals-tui hook {one.name}" in read_small(root / one.config_file)
    ]


def _ours(agent: str) -> dict[str, dict[str, list[Any]]]:
    """The entries that we add, by section and list."""
    # The first is for a teammate's clone. An exit code other than 0 would block the agent.
    programs = "proposals-tui", program()
    command = " || ".join([*(f"{one} hook {agent} 2>/dev/null" for one in programs), "true"])
    hook = {"hooks": [{"type": "command", "command": command, "timeout": agent_named(agent).timeout}]}
    hooks = {
        event: [{"matcher": tools} | hook if tools else hook] for event, tools in agent_named(agent).events
    }
    if not agent_named(agent).has_permission_rules:
        return {"hooks": hooks}
    allow, ask = (
        [f"Bash({one} {name}:*)" for one in programs for name in names.split()]
        for names in ("propose recall", _DECIDING)
    )
    return {"hooks": hooks, "permissions": {"allow": allow, "ask": [*ask, f"Edit(/{HOST_FOLDER}/**)"]}}


def _is_ours(entry: object, agent: str) -> bool:
    if isinstance(entry, dict):
        return str(entry.get("command")).startswith(f"proposals-tui hook {agent} 2>/dev/null || ")
    rule = rf"Bash\(.*proposals.tui(\.cli|')? (propose|recall|{_DECIDING.replace(' ', '|')}):\*\)"
    return bool(re.fullmatch(rule, str(entry))) or entry == f"Edit(/{HOST_FOLDER}/**)"


def _without_ours(value: Any, original: Any, agent: str) -> Any:
    """Less our entries, and less what held only them. What the `original` had stays."""
    if isinstance(value, list):
        had = original if isinstance(original, list) else []
        kept = (
            (one, _without_ours(one, None, agent)) for one in value if one in had or not _is_ours(one, agent)
        )
        return [old if old in had else new for old, new in kept if old in had or old == new or "hooks" in new]
    if isinstance(value, dict):
        had_keys = original if isinstance(original, dict) else {}
        members = {key: _without_ours(one, had_keys.get(key), agent) for key, one in value.items()}
        return {key: one for key, one in members.items() if one or one == value[key] or key in had_keys}
    return value


def _with_ours(config: Record, agent: str) -> Record:
    config = deepcopy(config)
    for section, lists in _ours(agent).items():
        for name, entries in lists.items():
            if not (
                isinstance(config.setdefault(section, {}), dict)
                and isinstance(config[section].setdefault(name, []), list)
            ):
                raise ValueError(f"its {section} have an unusual shape")
            config[section][name] += [one for one in entries if one not in config[section][name]]
    return config


def _parsed(text: str) -> Record:
    """Raises ValueError unless writing it again would lose nothing."""

    def members(pairs: list[tuple[str, Any]]) -> Record:
        if len(dict(pairs)) < len(pairs):
            raise ValueError("it has a key twice")
        return dict(pairs)

    def number(digits: str) -> float:
        if Decimal(repr(float(digits))) != Decimal(digits):
            raise ValueError(f"it has the number {digits}")
        return float(digits)

    try:
        config = json.loads(
            text.removeprefix("\ufeff").strip() or "{}", object_pairs_hook=members, parse_float=number
        )
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} has a comment, or is not JSON") from None
    if not isinstance(config, dict):
        raise ValueError("it holds no JSON object")
    return config


def _written_like(text: str, config: Record) -> str:
    indent = re.search(r"\n([ \t]+)", text)
    new = json.dumps(config, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    return new.replace("\n", "\r\n") if "\r\n" in text else new


def connect(root: Path, agent: str, *, remove: bool = False, dry_run: bool = False) -> Result:
    setup, name, originals = agent_named(agent), agent.title(), PrivateFile(root, "connections.json")
    with explained(f"change {setup.config_file}"):
        path = writable(root, setup.config_file)
        try:
            text = path.read_bytes().decode() if path.exists() else None
            config = _parsed(text or "")
            # The file as it was before we first changed it, or None if there was none.
            original = originals.read().get(agent) if agent in connected(root) else text
            before = _parsed(original) if isinstance(original, str) else {}
            theirs = _without_ours(config, before, agent)
            wanted = theirs if remove else _with_ours(theirs, agent)
        except (ValueError, RecursionError) as why:
            entries = json.dumps(_ours(agent), indent=2)
            step = "Take these out" if remove else "Add these"
            raise StoreError(
                f"{setup.config_file} is left alone, since {why}. {step} by hand:\n{entries}"
            ) from None
        is_done = config == (theirs if remove else _with_ours(config, agent))
        if not dry_run and not remove:
            (root / HOST_FOLDER).mkdir(exist_ok=True)
        if is_done:
            state = "not connected" if remove else "connected already"
            return Result(
                skipped=[Skipped(agent, SkipCode.ALREADY_DONE, f"{name} is {state}.")], dry_run=dry_run
            )
        if not dry_run:
            if not remove:
                originals.update(lambda content: content | {agent: original})
            _save(path, original if wanted == before else _written_like(text or "", wanted))
    if remove:
        return Result([agent], dry_run=dry_run, messages=[f"Disconnected {name}, in {setup.config_file}."])
    return Result(
        [agent],
        dry_run=dry_run,
        messages=[f"Connected {name}, in {setup.config_file}."],
        notes=[setup.first_step],
    )


def _save(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()
        return
    path.parent.mkdir(exist_ok=True)
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    write_temporary(path, text.encode(errors="backslashreplace"), mode).replace(path)
