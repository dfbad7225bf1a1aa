"""Editing a record in the person's own editor."""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from proposals_tui.model.records.editing import EDITABLE
from proposals_tui.model.records.jsonline import Record, UnreadableLine, parse
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import terminal_safe_json
from proposals_tui.store.disk.paths import read_small
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, refusal


def _editable(line: Line) -> Record:
    return dict(zip(EDITABLE, (*line.wording, line.record.get("confidence"), line.paths), strict=True))


def _as_draft(line: Line) -> str:
    lines = json.dumps(_editable(line), indent=2, ensure_ascii=False).split("\n")
    return "".join(f"{terminal_safe_json(text)}\n" for text in lines)


def _new_draft(line: Line) -> Path:
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="proposal-", suffix=".json", delete=False
    ) as file:
        file.write(_as_draft(line))
    return Path(file.name)


def _run_editor(draft: Path) -> str:
    """What went wrong, if anything. It never raises: an exception here would hang the suspended app."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        code = subprocess.run([*shlex.split(command), str(draft)], check=False).returncode
    except (OSError, ValueError, KeyboardInterrupt) as error:
        return f"Can't run the editor “{command}”: {error}. Set $VISUAL or $EDITOR."
    return f"The editor ended with code {code}, so nothing was saved." if code else ""


def _changed_fields(line: Line, draft: Path) -> Record:
    edited, original = parse(draft.read_bytes()), _editable(line)
    if unknown := edited.keys() - original.keys():
        raise ValueError(f"only {', '.join(EDITABLE)} can be edited, not {', '.join(sorted(unknown))}")
    wanted: Record = dict.fromkeys(EDITABLE) | {"file_paths": []} | edited
    return {name: value for name, value in wanted.items() if value != original[name]}


def _save_draft(line: Line, draft: Path, save: Callable[[Record], Message]) -> Message:
    try:
        return save(_changed_fields(line, draft))
    except UnreadableLine as error:
        return refusal(f"Nothing was saved: {str(error).replace('the line', 'the draft')}.")
    except (OSError, ValueError) as error:
        return refusal(f"Nothing was saved: {error}.")


def edit_outside(context: Context, line: Line, save: Callable[[Record], Message]) -> Message:
    draft = context.editor_drafts.get(line.id)
    try:
        draft = context.editor_drafts[line.id] = draft if draft and draft.exists() else _new_draft(line)
    except OSError as error:
        return refusal(f"Can't write a draft: {error}. Use the form ({context.key(Command.EDIT)}) instead.")
    failure = context.suspended(lambda: _run_editor(draft))
    message = refusal(failure) if failure else _save_draft(line, draft, save)
    if message.is_refusal and read_small(draft) != _as_draft(line):
        return refusal(f"{message.text} {context.key(Command.EDIT_OUTSIDE)} reopens your draft, {draft}")
    context.editor_drafts.pop(line.id).unlink(missing_ok=True)
    return message
