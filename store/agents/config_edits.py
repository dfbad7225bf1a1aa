"""Adding our hooks and permission rules to the values of an agent's config, and taking them out again.

An event's list holds entries. An entry is a group of hooks with a matcher or, for Copilot, a hook itself.
The hook imports this at a start, so it imports little.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from proposals_tui.model.records.jsonline import Record
    from proposals_tui.store.agents.agent import Agent

Rule = tuple[str, str]  # the list that a permission rule stands in, such as "ask", and its text
Wanted = tuple[str, str | None]  # an event, and the tools that it is for


def hook_command(agent: Agent, program: str) -> str:
    """Returns the shell line that the agent runs. Keep it the same: Codex trusts a hook by its hash.

    The bare name comes first, for a teammate's clone. An exit code other than 0 would block the agent.
    """
    scope = " --mine" if agent.is_for_user else ""
    arguments = f"hook {agent.name}{scope} 2>/dev/null"
    return f"proposals-tui {arguments} || {program} {arguments} || true"


def programs_in(config: Record, agent: Agent) -> list[str]:
    """Returns the paths of this program that the hooks written by `connect` name."""
    programs = [_program_of(hook, agent) for hook in _all_hooks(config)]
    return [program for program in programs if program]


def missing_events(configs: Sequence[Record], agent: Agent) -> list[Wanted]:
    """Returns the events, and of each the tools, for which none of the configs runs our hook."""
    missing: list[Wanted] = []
    for event, tools in agent.events:
        entries = [entry for config in configs for entry in _list_at(config, "hooks", event)]
        matchers = [entry.get("matcher") for entry in entries if _runs_us(entry, agent)]
        if not matchers:
            missing.append((event, tools))
        elif tools:
            unmatched = [tool for tool in tools.split("|") if not _is_matched(tool, matchers)]
            if unmatched:
                missing.append((event, "|".join(unmatched)))
    return missing


def missing_rules(configs: Sequence[Record], rules: Sequence[Rule]) -> list[Rule]:
    """Returns the rules that none of the configs has."""

    def is_present(name: str, text: str) -> bool:
        return any(text in _list_at(config, "permissions", name) for config in configs)

    return [rule for rule in rules if not is_present(*rule)]


def add_hooks(config: Record, agent: Agent, program: str, events: Sequence[Wanted]) -> None:
    """Hooks these events too, and points our earlier hooks at `program`. Their other settings stay."""
    command = hook_command(agent, program)
    for hook in _all_hooks(config):
        if _program_of(hook, agent):
            hook[_command_key(hook)] = command
    if agent.config_version and events:
        config.setdefault("version", agent.config_version)
    for event, tools in events:
        entries = _list_made_at(config, "hooks", event)
        # To widen the matcher of an entry that also holds another hook would run that hook more often.
        only_ours = [entry for entry in entries if _holds_only_ours(entry, agent)]
        if only_ours and tools:
            only_ours[0]["matcher"] += f"|{tools}"
        else:
            entries.append(agent.hook_entry(command, tools))


def add_rules(config: Record, rules: Sequence[Rule]) -> None:
    """Appends each permission rule to its list."""
    for name, text in rules:
        _list_made_at(config, "permissions", name).append(text)


def remove_hooks(config: Record, agent: Agent, original: Record) -> None:
    """Takes out the hooks that `connect` wrote, and what they leave empty, unless `original` had it."""
    if not programs_in(config, agent):
        return
    for event in list(_section(config, "hooks")):
        entries = _list_at(config, "hooks", event)
        if not any(_program_of(hook, agent) for entry in entries for hook in _hooks_in(entry)):
            continue
        entries[:] = [entry for entry in entries if not _holds_only_ours(entry, agent)]
        for entry in entries:
            hooks = _hooks_in(entry)
            hooks[:] = [hook for hook in hooks if not _program_of(hook, agent)]
        _drop_if_empty(config, "hooks", event, original)
    has_only_original_hooks = config.get("hooks") == original.get("hooks")
    if agent.config_version and has_only_original_hooks and "version" not in original:
        config.pop("version", None)


def remove_rules(config: Record, rules: Sequence[Rule], original: Record) -> None:
    """Takes out these rules, and what they leave empty, unless `original` had it."""
    for name, text in rules:
        texts = _list_at(config, "permissions", name)
        if text in texts:
            texts.remove(text)
            _drop_if_empty(config, "permissions", name, original)


def _section(config: Record, section: str) -> Record:
    members = config.get(section)
    if isinstance(members, dict):
        return members
    return {}


def _list_at(config: Record, section: str, name: str) -> list[Any]:
    items = _section(config, section).get(name)
    if isinstance(items, list):
        return items
    return []


def _list_made_at(config: Record, section: str, name: str) -> list[Any]:
    """Returns the list, which it adds if need be. Raises ValueError if something else is in its place."""
    members = config.setdefault(section, {})
    if isinstance(members, dict):
        items = members.setdefault(name, [])
        if isinstance(items, list):
            return items
    raise ValueError(f"its {section} have an unusual shape")


def _drop_if_empty(config: Record, section: str, name: str, original: Record) -> None:
    """Deletes the list if it is empty, and then its section, unless `original` had them."""
    if not config[section][name] and name not in _section(original, section):
        del config[section][name]
    if not config[section] and section not in original:
        del config[section]


def _hooks_in(entry: Any) -> list[Any]:
    """Returns the hooks of a group, or the entry alone if it is no group."""
    if isinstance(entry, dict) and isinstance(entry.get("hooks"), list):
        hooks: list[Any] = entry["hooks"]
        return hooks
    return [entry]


def _all_hooks(config: Record) -> Iterator[Any]:
    for event in _section(config, "hooks"):
        for entry in _list_at(config, "hooks", event):
            yield from _hooks_in(entry)


def _command_key(hook: Record) -> str:
    """Returns the key of a hook's shell line, which Copilot calls `bash`."""
    if "bash" in hook:
        return "bash"
    return "command"


def _program_of(hook: Any, agent: Agent) -> str | None:
    """Returns the path that a hook's command names, if that command is just as `connect` writes it."""
    if not isinstance(hook, dict):
        return None
    before, after = hook_command(agent, "\0").split("\0")
    command = str(hook.get(_command_key(hook)))
    if command.startswith(before) and command.endswith(after):
        return command.removeprefix(before).removesuffix(after)
    return None


def _holds_only_ours(entry: Any, agent: Agent) -> bool:
    """Says whether `connect` wrote every hook of the entry."""
    hooks = _hooks_in(entry)
    return bool(hooks) and all(_program_of(hook, agent) for hook in hooks)


def _runs_us(entry: Any, agent: Agent) -> bool:
    """Says whether the entry runs our hook, even by a command that the user wrote."""
    return isinstance(entry, dict) and f"proposals-tui hook {agent.name}" in str(entry)


def _is_matched(tool: str, matchers: Sequence[Any]) -> bool:
    """Says whether one of the matchers takes the tool. One that is empty, or unknown to us, takes all."""
    for matcher in matchers:
        try:
            if not matcher or re.fullmatch(matcher, tool):
                return True
        except (re.error, TypeError):  # such as "*"
            return True
    return False
