"""Version 1 of a journal entry. Later releases must go on reading this; see docs/files.md."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from proposals_tui.model.codes import Via
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.clock import parse_time, stamp
from proposals_tui.model.records.jsonline import BOM, Record
from proposals_tui.model.records.line import Line

VERSION = 1
DONE = "done"
_VIAS = {via.value: via for via in Via}
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class Entry(NamedTuple):
    """The intent of a commit or, with the action "done" and the same id, the mark of its end."""

    id: str
    at: float
    action: str
    via: Via
    batch: str = ""
    changes: Sequence[Change] = ()
    summaries: Mapping[str, str] = {}  # the wave summaries that the commit deletes, by file name
    restores: Mapping[str, str] = {}  # and those that it writes back
    abandoned: Sequence[int] = ()  # on a mark: the changes that a replay found overtaken


class NewerVersion(Exception):
    pass


def encode(entry: Entry) -> bytes:
    fields = entry._asdict() | {"at": stamp(entry.at), "changes": [_change_to(c) for c in entry.changes]}
    text = json.dumps({"version": VERSION} | _filled(fields), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def decode(raw: bytes) -> Entry | None:
    """None for a damaged line."""
    try:
        fields = json.loads(raw.removeprefix(BOM).decode())
        if fields["version"] > VERSION:
            raise NewerVersion(fields["version"])
        return Entry(
            _text(fields["id"]),
            parse_time(fields["at"]) or 0.0,
            _text(fields["action"]),
            _via(fields["via"]),
            _text(fields.get("batch", "")),
            [_change_from(change) for change in fields.get("changes", ())],
            {name: _text(text) for name, text in fields.get("summaries", {}).items()},
            {name: _text(text) for name, text in fields.get("restores", {}).items()},
            [int(index) for index in fields.get("abandoned", ())],
        )
    except _DAMAGE:
        return None


def _filled(fields: Record) -> Record:
    return {key: value for key, value in fields.items() if value}


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _via(value: Any) -> Via:
    """A program could give any name in 1.0."""
    return _VIAS.get(_text(value), Via.API)


def _change_to(change: Change) -> Record:
    return _filled(change._asdict() | {"message": "", "edits": [_edit_to(edit) for edit in change.edits]})


def _change_from(fields: Record) -> Change:
    other, note, undoes = (_text(fields.get(name, "")) for name in ("other", "note", "undoes"))
    edits = [_edit_from(edit) for edit in fields.get("edits", ())]
    action, passes_over = Action(_text(fields["action"])), bool(fields.get("passes_over"))
    return Change(action, _text(fields["id"]), edits, "", other, note, undoes, passes_over)


def _edit_to(edit: Edit) -> Record:
    # Lines are kept as text, not as objects, so that their exact bytes come back.
    before, after = (line and line.raw.decode(errors="surrogateescape") for line in (edit.before, edit.after))
    place = {} if edit.position is None else {"position": edit.position}
    hints = _filled({"follows": edit.follows, "twins": edit.twins})
    return {"file": edit.role, "before": before, "after": after, **place, **hints}


def _edit_from(fields: Record) -> Edit:
    before, after = (
        None if fields[side] is None else Line(fields[side].encode(errors="surrogateescape"))
        for side in ("before", "after")
    )
    if not (before or after):
        raise ValueError
    position = int(fields["position"]) if "position" in fields else None
    hints = _text(fields.get("follows", "")), int(fields.get("twins", 0))
    return Edit(Role(fields["file"]), before, after, position, *hints)
