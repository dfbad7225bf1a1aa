"""Editing a record in the person's own editor."""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from proposals_tui.model.records.editing import EDITABLE
from proposals_tui.model.records.jsonline import Record, UnreadableLine, parse
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import terminal_safe_json
from proposals_tui.model.records.triggers import TRIGGER_FIELDS
from proposals_tui.store.disk.paths import read_small
from proposals_tui.tui.dialogs.run_editor import run_editor
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.drafts import EditorDraft
from proposals_tui.tui.state.replies import Message, refusal

_AT_ONCE_SECONDS = 5  # an editor with its own window may take that long to hand the file over


def _editable(line: Line) -> Record:
    values = (*line.wording, line.record.get("confidence"), *line.triggers)
    return dict(zip(EDITABLE, values, strict=True))


def _as_draft(line: Line) -> str:
    lines = json.dumps(_editable(line), indent=2, ensure_ascii=False).split("\n")
    return "".join(f"{terminal_safe_json(text)}\n" for text in lines)


def _new_draft(line: Line) -> Path:
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="proposal-", suffix=".json", delete=False
    ) as file:
        file.write(_as_draft(line))
    return Path(file.name)


def _changed_fields(line: Line, draft: Path) -> Record:
    edited, original = parse(draft.read_bytes()), _editable(line)
    if unknown := edited.keys() - original.keys():
        raise ValueError(f"only {', '.join(EDITABLE)} can be edited, not {', '.join(sorted(unknown))}")
    wanted: Record = dict.fromkeys(EDITABLE) | {name: [] for name in TRIGGER_FIELDS} | edited
    return {name: value for name, value in wanted.items() if value != original[name]}


def _save_draft(line: Line, draft: Path, save: Callable[[Record], Message]) -> Message:
    try:
        return save(_changed_fields(line, draft))
    except UnreadableLine as error:
        return refusal(f"Nothing was saved: {str(error).replace('the line', 'the draft')}.")
    except (OSError, ValueError) as error:
        return refusal(f"Nothing was saved: {error}.")


def _draft_for(context: Context, line: Line) -> EditorDraft:
    draft = context.editor_drafts.get(line.id)
    if not (draft and draft.path.exists()):
        draft = context.editor_drafts[line.id] = EditorDraft(_new_draft(line), line, line)
    return draft


def edit_outside(context: Context, line: Line, save: Callable[[Record], Message]) -> Message:
    key = context.key(Command.EDIT_OUTSIDE)
    try:
        draft = _draft_for(context, line)
    except OSError as error:
        return refusal(f"Can't write a draft: {error}. Use the form ({context.key(Command.EDIT)}) instead.")
    if _editable(line) != _editable(draft.told_of):
        draft.told_of = line
        return refusal(
            f"The lesson has changed since your draft: look again. {key} goes on with the draft, {draft.path}"
        )
    text, failure = read_small(draft.path), ""
    was_saved_meanwhile = draft.may_be_open and text != _as_draft(draft.began_from)
    draft.may_be_open = False
    if not was_saved_meanwhile:
        began = time.monotonic()
        failure = context.suspended(lambda: run_editor(draft.path))
        if not failure and time.monotonic() - began < _AT_ONCE_SECONDS and read_small(draft.path) == text:
            draft.may_be_open = True
            return Message(
                f"The editor returned at once. If it is still open, save there and press {key}; "
                f"--wait in $VISUAL or $EDITOR spares you that. Your draft is kept: {draft.path}",
                "warn",
            )
    message = (
        refusal(f"{failure} Nothing was saved.")
        if failure
        else _save_draft(draft.began_from, draft.path, save)
    )
    if message.is_refusal and read_small(draft.path) != _as_draft(draft.began_from):
        return refusal(f"{message.text} {key} reopens your draft, {draft.path}")
    context.editor_drafts.pop(line.id).path.unlink(missing_ok=True)
    return message
