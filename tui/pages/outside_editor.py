"""Editing a record in the person's own editor."""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from proposals_tui.model.actions.corrections import EDITABLE
from proposals_tui.model.records.jsonline import Record, UnreadableLine, parse
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import terminal_safe_json
from proposals_tui.model.result import Result
from proposals_tui.store.disk.paths import read_small
from proposals_tui.tui.state.context import Desk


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


def edit_outside(desk: Desk, line: Line, save: Callable[[Record], Result]) -> None:
    sitting, draft = desk.sitting, desk.editor_drafts.get(line.id)
    try:
        draft = desk.editor_drafts[line.id] = draft if draft and draft.exists() else _new_draft(line)
    except OSError as error:
        return sitting.refuse(f"Can't write a draft: {error}. Use the form ({desk.key('edit')}) instead.")
    failure = desk.suspended(lambda: _run_editor(draft))
    if not failure:
        try:
            failure = "" if save(_changed_fields(line, draft)).ok else sitting.message.text
        except UnreadableLine as error:
            failure = f"Nothing was saved: {str(error).replace('the line', 'the draft')}."
        except (OSError, ValueError) as error:
            failure = f"Nothing was saved: {error}."
    if failure and read_small(draft) != _as_draft(line):
        return sitting.refuse(f"{failure} {desk.key('edit_outside')} reopens your draft, {draft}")
    desk.editor_drafts.pop(line.id).unlink(missing_ok=True)
    return sitting.refuse(failure) if failure else None
