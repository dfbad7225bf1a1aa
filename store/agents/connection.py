"""Connecting one agent in a project, and taking out again exactly what that added."""

import json
import os
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files import layout
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store.agents import config_edits
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.config_edits import Rule
from proposals_tui.store.agents.config_file import hooked_events, project_config
from proposals_tui.store.agents.config_text import parse_without_loss, written_like
from proposals_tui.store.agents.consent import CONSENT, record_of_connections, update_connections
from proposals_tui.store.agents.launcher import LAUNCHER, write_launcher
from proposals_tui.store.agents.program import program
from proposals_tui.store.disk.door import RefusedLink, own_path
from proposals_tui.store.disk.origin import tracked_at
from proposals_tui.store.disk.paths import read_from_project, require_writable_folder, writable
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.disk.users_file import replace_content
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.git import sharing
from proposals_tui.store.host.presence import is_host_present


class Connection:
    """Changes one agent's config in one project.

    The private file connections.json holds, under the agent's name, the text of the config before we first
    changed it, or null if we made the file. Under "NAME rules" it lists the permission rules that we added.
    """

    def __init__(self, folder: StoreFolder, agent: Agent) -> None:
        self._root = root = Path(folder.root)
        self._agent = agent
        self._file = agent.config_file
        self._record = record_of_connections(folder)
        self._update_record = partial(update_connections, folder)
        self._key = agent.name  # in the record
        is_meant_for_one = self._agent.team_config_file is not None
        # Whatever a file is meant for, git shares it if it tracks it.
        self._is_tracked = is_meant_for_one and bool(tracked_at(folder.root, os.path.join(root, self._file)))
        self._is_personal = is_meant_for_one and not self._is_tracked
        self._hooked_program = program() if self._is_personal else LAUNCHER
        self._teams_config: Record = {}
        if self._agent.team_config_file:
            self._teams_config = project_config(root, self._agent.team_config_file)

    def add(self, *, dry_run: bool) -> Result:
        """Adds whatever the connection lacks, and arranges what git shows."""
        config = self._config()
        was_connected = self._is_hooked(config) or self._is_hooked(self._teams_config)
        try:
            is_complete = self._completed(config) == config
        except (ValueError, RecursionError):
            is_complete = False  # the attempt below says why
        if not is_complete:
            self._complete_file(config, dry_run)

        title = self._agent.title
        result = Result(dry_run=dry_run)
        if is_complete:
            sentence = f"{title} is connected already, in {self._file_with_hooks(config)}."
            result.skipped = [Skipped(self._agent.name, SkipCode.ALREADY_DONE, sentence)]
        else:
            result.done = [self._agent.name]
            result.messages = [f"Connected {title}, in {self._file}."]
            result.notes = [self._first_step()]
            if was_connected:
                result.messages = [f"Updated the connection of {title}, in {self._file}."]
        if not dry_run:
            result.notes += self._arrange_launcher() + self._arrange_project()
        return result

    def remove(self, *, dry_run: bool) -> Result:
        """Takes out what `add` added, in this release or an earlier one."""
        title = self._agent.title
        config = self._config()
        remaining = self._stripped(config)
        result = Result(dry_run=dry_run)
        if remaining != config or self._is_unreadable_but_hooked(config):
            self._strip_file(config, dry_run)
            result.done = [self._agent.name]
            result.messages = [f"Disconnected {title}, in {self._file}."]
        if not dry_run:
            self._forget()
        if self._is_hooked(remaining) or self._is_hooked(self._teams_config):
            file = self._file_with_hooks(remaining)
            result.notes = [
                f"{title} stays connected, by a hook that someone put into {file}. Take it out by hand."
            ]
        elif not result.done:
            result.skipped = [Skipped(self._agent.name, SkipCode.ALREADY_DONE, f"{title} is not connected.")]
        return result

    def _first_step(self) -> str:
        """Returns what is left for the person to do. It names the project's folder if they are in another."""
        folder = str(self._root)
        with suppress(OSError):
            if os.path.samefile(self._root, "."):
                folder = "this folder"
        return self._agent.first_step.format(folder=folder)

    # The config's values.

    def _is_hooked(self, config: Record) -> bool:
        """Says whether the config runs our hook for any event."""
        return bool(hooked_events(config, self._agent.name))

    def _is_unreadable_but_hooked(self, config: Record) -> bool:
        """Says whether the file names our hook, though no config could be read from it."""
        return not config and f"proposals-tui hook {self._agent.name}" in self._text()

    def _file_with_hooks(self, config: Record) -> str:
        """Returns the name of our file if its `config` has the hook, and else that of the team's file."""
        if self._is_hooked(config):
            return self._file
        return self._agent.team_config_file or self._file

    def _completed(self, config: Record) -> Record:
        """Returns the config with all that it lacks. What the team's file has is not added again."""
        completed = deepcopy(config)
        events = config_edits.missing_events([config, self._teams_config], self._agent)
        if not events and not config_edits.programs_in(config, self._agent):
            return completed  # the team's file does it all, or hooks that the user wrote
        wanted_rules = self._wanted_rules()
        outdated_rules = [rule for rule in self._added_rules(config) if rule not in wanted_rules]
        config_edits.add_hooks(completed, self._agent, self._hooked_program, events)
        config_edits.add_rules(
            completed, config_edits.missing_rules([config, self._teams_config], wanted_rules)
        )
        config_edits.remove_rules(completed, outdated_rules, original=config)
        return completed

    def _wanted_rules(self) -> list[Rule]:
        return self._agent.permission_rules([] if self._is_tracked else [program()])

    def _stripped(self, config: Record) -> Record:
        """Returns the config without our entries, and without any list that they leave empty."""
        stripped = deepcopy(config)
        original = self._original_config()
        config_edits.remove_hooks(stripped, self._agent, original)
        config_edits.remove_rules(stripped, self._added_rules(config), original)
        return stripped

    def _added_rules(self, config: Record) -> list[Rule]:
        """Returns the permission rules of the config that are there because we added them."""
        programs = config_edits.programs_in(config, self._agent)
        if not programs:
            return []
        recorded = self._record.read().get(f"{self._key} rules")
        if isinstance(recorded, list):
            return [rule for rule in self._agent.permission_rules(programs) if list(rule) in recorded]
        # Release 1.2 kept no list, and a list may be lost. The hooks tell which release wrote the rules.
        is_of_1_2 = bool(config_edits.missing_events([config, self._teams_config], self._agent))
        rules = self._agent.permission_rules(programs, as_in_1_2=is_of_1_2)
        return config_edits.missing_rules([self._original_config()], rules)

    def _original_text(self) -> str | None:
        """Returns the text of the config before we first changed it, or None if we have none."""
        text = self._record.read().get(self._key)
        if not isinstance(text, str):
            return None
        try:
            parse_without_loss(text)
        except (ValueError, RecursionError):
            return None  # we never kept such a text, and an agent might read settings in it that we can't
        return text

    def _original_config(self) -> Record:
        return parse_without_loss(self._original_text() or "")

    # The config's file.

    def _config(self) -> Record:
        return project_config(self._root, self._file)

    def _text(self) -> str:
        return read_from_project(self._root, self._file)

    def _real_path(self) -> str:
        """Returns where the file is written. Raises RefusedLink."""
        return own_path(self._root, self._file)

    def _delete(self, path: Path) -> None:
        """Deletes the file that we made, and the folders of the project that this leaves empty."""
        path.unlink()
        with suppress(OSError):
            for folder in path.parents:
                if folder == self._root:
                    break
                folder.rmdir()
        sharing.stop_excluding(self._root, self._file)

    def _complete_file(self, config: Record, dry_run: bool) -> None:
        """Saves the config with all that it lacks, after recording what we add."""
        with explained(f"change {self._file}"):
            try:
                path, text = self._opened_for_change()
                completed = self._completed(config)
            except (ValueError, RecursionError) as reason:
                raise self._left_alone(reason, "Add these", self._additions_to(config)) from None
            if dry_run:
                return
            key = self._key
            original = text
            if config_edits.programs_in(config, self._agent):
                original = self._original_text()
            wanted_rules = self._wanted_rules()
            new_rules = config_edits.missing_rules([config, self._teams_config], wanted_rules)
            # The old rules stay on record, in case we are stopped before the config is saved.
            rules = [*self._added_rules(config), *new_rules]
            self._update_record(lambda content: content | {key: original, f"{key} rules": rules})
            _save(path, written_like(text or "", completed))

    def _strip_file(self, config: Record, dry_run: bool) -> None:
        """Saves the config without our entries. If the user changed nothing, the file is as it first was."""
        with explained(f"change {self._file}"):
            try:
                path, text = self._opened_for_change()
            except (ValueError, RecursionError) as reason:
                raise self._left_alone(reason, "Take these out", self._additions_to({})) from None
            if dry_run:
                return
            stripped = self._stripped(config)
            original = self._original_text()
            if stripped != self._original_config():
                _save(path, written_like(text or "", stripped))
            elif original is not None:
                _save(path, original)
            else:
                self._delete(path)

    def _forget(self) -> None:
        """Drops our record of the connection. Its copy of the config may hold the user's secrets."""
        ours = (self._key, f"{self._key} rules")

        def without_ours(content: Record) -> Record:
            others = [key for key in content[CONSENT] if key != self._key]
            return {key: content[key] for key in content if key not in ours} | {CONSENT: others}

        if self._record.read():
            with suppress(OSError):
                self._update_record(without_ours)

    def _with_consent(self, content: Record) -> Record:
        return content | {CONSENT: sorted({*content[CONSENT], self._key})}

    def _opened_for_change(self) -> tuple[Path, str | None]:
        """Returns the file's real path and its text, if any. Raises ValueError if we must not write it."""
        try:
            path = writable(self._real_path())
            require_writable_folder(path.parent)
        except (RefusedLink, PermissionError) as error:
            raise ValueError(error.strerror) from None
        if not path.exists():
            return path, None
        try:
            text = path.read_bytes().decode()
        except UnicodeDecodeError:
            raise ValueError("it is not in UTF-8") from None
        parse_without_loss(text)
        return path, text

    def _additions_to(self, config: Record) -> Record:
        """Returns, as a config of their own, the entries that `config` lacks."""
        configs = [config, self._teams_config]
        additions: Record = {}
        events = config_edits.missing_events(configs, self._agent)
        rules = config_edits.missing_rules(configs, self._wanted_rules())
        if not events and not rules:  # only the program's path has changed
            events = list(self._agent.events)
        config_edits.add_hooks(additions, self._agent, self._hooked_program, events)
        config_edits.add_rules(additions, rules)
        return additions

    def _left_alone(self, reason: Exception, step: str, entries: Record) -> StoreError:
        """Returns the error for a file that we must not write, with the lines to change by hand."""
        lines = json.dumps(entries, indent=2)
        return StoreError(f"{self._file} is left alone, since {reason}. {step} by hand:\n{lines}")

    def _arrange_launcher(self) -> list[str]:
        """Lets a shared config find this program off the PATH. Returns what to tell."""
        if self._is_personal:
            return []
        try:
            write_launcher()
        except OSError as error:
            return [f"Can't write {LAUNCHER}: {error.strerror}. The hook needs proposals-tui on the PATH."]
        return []

    def _arrange_project(self) -> list[str]:
        """Makes the store's folder, and keeps what is personal out of `git status`. Returns what to tell."""
        notes = []
        with explained(f"write to {layout.STORE}"):
            os.makedirs(own_path(self._root, layout.STORE), exist_ok=True)
            with suppress(OSError):
                self._record.make_folder()  # mends its .gitignore, which hides our copy of the settings
                if self._key not in self._record.read_if_written_here().get(CONSENT, ()):
                    self._update_record(self._with_consent)
            if not is_host_present(self._root):
                notes += sharing.share_only_decisions(self._root)
        if self._is_tracked:
            notes.append(
                f"Git tracks {self._file}, so it names no path of yours, and its permissions miss the "
                f"program's full path. To mend that, run `git rm --cached {self._file}` and connect again."
            )
        is_made_by_us = self._record.read().get(self._key, "") is None
        if self._is_personal and is_made_by_us:
            notes += sharing.exclude(self._root, self._file)
        return notes


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_content(path, text.encode(errors="backslashreplace"))
