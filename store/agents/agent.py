"""The interface behind which each coding agent's peculiarities lie. Its cases are the files in known/.

The hook imports this on every event, so it imports little.
"""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from proposals_tui.model.delivery.writes import Write
    from proposals_tui.store.agents.headless import HeadlessRun
    from proposals_tui.store.agents.prompt_history import TypedPrompt

# The kinds of event.
START = "start"  # of a session or a subagent
PROMPT = "prompt"
CALL = "call"  # of a tool, which is about to run and can be stopped
TOOL = "tool"  # which has run
COMPACTION = "compaction"  # which no START follows
HANDOVER = "handover"  # of a task to a subagent, or back from one whose events look like its parent's

_LONGEST_PATCH = 5_000_000  # characters, beyond which no guard looks
_MOST_SEARCHED = 250
_LONGEST_FILTER = 1000
_PATCH_HEADER = r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.*)"


class Event:
    """Describes one event of an agent, in terms that are the same for all of them."""

    def __init__(self, name: str, kind: str, session: str, cwd: str) -> None:
        self.name = name  # the agent's own name for the event
        self.kind = kind
        self.session = session
        self.cwd = cwd
        self.subagent = ""  # its id, or empty for the main agent
        # For a START it is startup, new, resume, clear, compact or fork. For a HANDOVER it is begins or ends.
        self.source = ""
        self.prompt = ""  # what the person typed, or the task of a HANDOVER
        self.command = ""  # the shell command that is about to run, or that ran, whether or not it failed
        self.writes: list[Write] = []  # what a CALL is about to change
        self.call_id = ""  # the same for two copies of our hook on one CALL, and different for a repeat
        self.transcript = ""  # the file in which the agent records this session or subagent
        self.files: list[str] = []  # those that a tool read or edited, absolute or from `cwd`
        self.searched: list[str] = []  # what a search was pointed at, of which only files count as opened
        self.reply_slot = ""  # if set, the model gets only the last of the replies that have the same
        self.room = 0  # how many characters of a reply will reach the model


class Agent:
    """Holds what we know of one coding agent. Paths are relative to the project's root."""

    name: str  # as it is typed on the command line, and the name of its file in known/

    # Its config.
    config_file: str  # the file that `connect` changes
    team_config_file: str | None = None  # another that it reads, where `config_file` is a personal one
    is_for_user = False  # whether `config_file` is the full path of the user's own settings instead
    finds_config_from_subfolder = True
    finds_config_from_worktree = False  # where the main checkout has not committed it
    config_version: int | None = None  # the `version` that the file must state
    events: tuple[tuple[str, str | None], ...]  # the events that we hook, each with the tools that it is for
    call_event = "PreToolUse"  # that of the `events` by which guards work
    timeout = 5  # for one run of the hook, in the agent's own unit
    first_step: str  # what is left for the person to do after `connect`, where {folder} is the project
    users_first_step = "Its next session has the hooks."  # the same, after `connect --mine`

    # Its hook's payloads.
    kinds: tuple[tuple[str, str], ...]  # each event that we can read, with its kind
    room = 9900  # the most characters that it takes from one run of a hook
    subagent_tools: tuple[str, ...] = ()  # those that start one, where its task fires no prompt event
    tells_of_subagents = True  # whether a subagent has a START, and events of its own
    is_briefed_at_prompt = False  # whether a prompt stands in for the start of a session

    # Its instruction files.
    loads_rules = False  # whether it loads .claude/rules by itself
    follows_imports = False  # whether `@file` in an instruction file loads that file

    # Its headless run, which answers one prompt.
    gives_opinions = False
    attaches_named_files = False  # whether `@name` in a prompt sends that file along
    headless_environment: tuple[tuple[str, str], ...] = ()  # variables to set, unless the user has

    # What the person typed to it.
    keeps_prompts = False
    history_lacks = "headless runs"

    @property
    def title(self) -> str:
        """Returns the name as it is written in a sentence."""
        return self.name.title()

    @property
    def config_files(self) -> list[str]:
        """Returns the files of the project from which it may run our hook."""
        if self.team_config_file:
            return [self.config_file, self.team_config_file]
        return [self.config_file]

    def users_config(self) -> str:
        """Returns the full path of the file whose hooks it runs in every folder."""
        return os.path.expanduser(f"~/{self.config_file}")

    def for_user(self) -> Agent:
        """Returns this agent as it is hooked in the user's own settings, and not in a project."""
        agent = type(self)()
        agent.is_for_user = True
        agent.config_file, agent.team_config_file = self.users_config(), None
        return agent

    def session_of(self, event: Event) -> str:
        """Returns a name for the session or the subagent that the event belongs to."""
        return self.main_session_of(event) + event.subagent

    def main_session_of(self, event: Event) -> str:
        return f"{self.name} {event.session} "

    def permission_rules(self, programs: list[str], *, as_in_1_2: bool = False) -> list[tuple[str, str]]:
        """Returns the rules that let it propose and make it ask before it decides, as (list, rule).

        They cover our bare name, and each of the `programs`, which are full paths.
        """
        return []

    def hook_entry(self, command: str, tools: str | None) -> dict[str, Any]:
        """Returns the item for an event's list in the config, which runs `command` for these tools."""
        hook = {"type": "command", "command": command, "timeout": self.timeout}
        if tools:
            return {"matcher": tools, "hooks": [hook]}
        return {"hooks": [hook]}

    def read_event(self, payload: dict[str, Any]) -> Event | None:
        """Returns what the hook's input says, or None if it is not an event that this agent sends us."""
        name = text_at(payload, "hook_event_name")
        kind = dict(self.kinds).get(name)
        session = text_at(payload, "session_id")
        cwd = text_at(payload, "cwd")
        if not (kind and session and cwd):
            return None
        event = Event(name, kind, session, cwd)
        event.subagent = text_at(payload, "agent_id")
        event.room = self.room
        if kind == START:
            event.source = text_at(payload, "source") or "startup"
        elif kind == PROMPT:
            event.prompt = text_at(payload, "prompt")
        elif payload.get("tool_name") in self.subagent_tools:
            event.kind, event.source = HANDOVER, "begins" if kind == CALL else "ends"
            task = payload.get("tool_input")
            if kind == CALL and isinstance(task, dict):
                event.prompt = text_at(task, "prompt") or text_at(task, "message")
        elif kind == TOOL:
            self.read_tool_input(event, payload.get("tool_input"))
        elif kind == CALL:
            event.call_id = text_at(payload, "tool_use_id") or str(payload.get("timestamp", ""))
            self.read_call(event, payload.get("tool_input"))
        return event

    def read_call(self, event: Event, tool_input: object) -> None:
        """Fills in the changes that the tool is about to make, or the command that it is about to run."""
        if not isinstance(tool_input, dict):
            return
        file = text_at(tool_input, "file_path")
        command = text_at(tool_input, "command")
        is_patch = command.lstrip().startswith("*** ")
        if not (file or is_patch):
            event.command = command
            return
        from proposals_tui.model.delivery.writes import Write, writes_in_patch

        if file and "content" in tool_input:
            event.writes = [Write(file, text_at(tool_input, "content"))]
        elif file and "new_string" in tool_input:
            event.writes = [Write(file, text_at(tool_input, "new_string"), text_at(tool_input, "old_string"))]
        elif is_patch:
            event.writes = writes_in_patch(command[:_LONGEST_PATCH])
        else:
            event.command = command

    def read_tool_input(self, event: Event, tool_input: object) -> None:
        """Fills in the files that the tool touched, or the command that it ran."""
        if not isinstance(tool_input, dict):
            return
        file = text_at(tool_input, "file_path") or text_at(tool_input, "notebook_path")
        command = tool_input.get("command")
        if isinstance(command, list):
            command = " ".join(map(str, command))
        if file:
            event.files = [file]
        elif "pattern" in tool_input:
            event.searched = _searched_by(tool_input)
        elif isinstance(command, str):
            event.files = patched_files(command)
            if not event.files:
                event.command = command

    def reply(self, event: Event, context: str, message: str) -> dict[str, Any]:
        """Returns what the hook prints, to give the model `context` and show the person `message`."""
        output: dict[str, Any] = {}
        if message:
            output["systemMessage"] = message
        if context:
            output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": context}
        return output

    def refusal(self, event: Event, reason: str, message: str) -> dict[str, Any]:
        """Returns what the hook prints to stop a call. `message` is for a person who won't see the reason."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}

    def calls_made_with(self, event: Event) -> list[str]:
        """Returns the ids of the calls that the model is known to have made in the same reply as this one."""
        return []

    def has_lost_text_at_start(self, event: Event) -> bool:
        """Says whether the session is without what it was told before this start."""
        # An agent that has to be briefed at the prompt may have lost our text on resuming.
        return self.is_briefed_at_prompt or event.source not in ("resume", "fork")

    def takes_text_at_start(self, event: Event) -> bool:
        """Says whether to brief the session at this start, rather than wait for its prompt."""
        return True

    def instruction_files(self, root: str) -> list[str]:
        """Returns the names of the files that it loads as it starts in `root`. They need not exist."""
        raise NotImplementedError

    def without_excluded(self, root: str, names: list[str]) -> list[str]:
        """Returns those of these instruction files and rules that its settings don't leave out."""
        return names

    def instruction_limit(self, root: str) -> int | None:
        """Returns after how many bytes it cuts its instruction file, if it does."""
        return None

    def headless_command(self, run: HeadlessRun) -> list[str]:
        """Returns the command that answers the prompt on its stdin, and that can only read.

        Raises ValueError with the reason if no such command can be made.
        """
        raise NotImplementedError

    def read_answer(self, printed: str) -> tuple[str, str]:
        """Returns the answer in what the headless command printed, and any error that it reports there."""
        return printed, ""

    def clean_up(self, run: HeadlessRun) -> None:
        """Deletes what the headless command has left behind."""

    def typed_prompts(self, folders: Iterable[object]) -> list[TypedPrompt]:
        """Returns what the person has typed to it in these folders or within them, oldest first.

        Slash commands and `!` commands are left out, and so is a repository that lies inside a folder.
        """
        from proposals_tui.store.agents.prompt_history import prompts_within

        return prompts_within(self.prompt_history(), folders)

    def prompt_history(self) -> Iterator[TypedPrompt]:
        """Yields every row of its history of prompts, whatever the project."""
        yield from ()


def text_at(payload: dict[str, Any], key: str) -> str:
    """Returns the string under `key`, or an empty one if something else is there."""
    value = payload.get(key)
    if isinstance(value, str):
        return value
    return ""


def _searched_by(search: dict[str, Any]) -> list[str]:
    """Returns each place that a search tool was given, and the path or glob of its filter in that place."""
    given = search.get("paths") or search.get("path") or search.get("dir_path") or "."
    listed = given[:_MOST_SEARCHED] if isinstance(given, list) else [given]
    places = [place for place in listed if isinstance(place, str)]
    only = text_at(search, "glob") or text_at(search, "include_pattern")
    return places + [f"{place}/{only}" for place in places if 0 < len(only) < _LONGEST_FILTER]


def without_hook_context(prompt: str) -> str:
    """Returns the prompt without the text of hooks that the agent has put before it."""
    if "<hook_context>" not in prompt:
        return prompt
    return re.sub(r"(?s)\A(?:\s*+<hook_context>(?>.*?</hook_context>)\s*+)++", "", prompt)


def patched_files(patch: str) -> list[str]:
    """Returns the files that the headers of an `apply_patch` name."""
    if "*** " not in patch:
        return []
    names = [name.strip() for name in re.findall(_PATCH_HEADER, patch)]
    return [name for name in names if name]
