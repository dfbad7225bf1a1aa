"""A journal entry. Later releases must go on reading each version; see docs/files.md."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from proposals_tui.model.codes import Via
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit
from proposals_tui.model.files.table import USERS, Role
from proposals_tui.model.records.clock import parse_time, stamp
from proposals_tui.model.records.jsonline import BOM, Record
from proposals_tui.model.records.line import Line

VERSION = 2  # an entry is written in the oldest version that can hold it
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
    """Raised for an entry in a later format than this release knows."""


def encode(entry: Entry) -> bytes:
    """Returns the entry as one line of the journal, with its newline."""
    fields = entry._asdict() | {"at": stamp(entry.at), "changes": [_change_to(c) for c in entry.changes]}
    edits = (edit for change in entry.changes for edit in change.edits)
    version = 2 if any(edit.role in USERS or edit.is_hidden for edit in edits) else 1
    text = json.dumps({"version": version} | _filled(fields), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def decode(raw: bytes) -> Entry | None:
    """Returns the entry in a line, or None if the line is damaged. Raises NewerVersion for a later format."""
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
    """Returns the fields without those that are empty, zero or false."""
    return {key: value for key, value in fields.items() if value}


def _text(value: Any) -> str:
    """Returns the value if it is a string, and raises TypeError otherwise."""
    if not isinstance(value, str):
        raise TypeError
    return value


def _via(value: Any) -> Via:
    """Returns the `Via` of this name.

    An unknown one counts as the API, as in 1.0 a program could give any.
    """
    return _VIAS.get(_text(value), Via.API)


def _change_to(change: Change) -> Record:
    return _filled(change._asdict() | {"message": "", "edits": [_edit_to(edit) for edit in change.edits]})


def _change_from(fields: Record) -> Change:
    other, note, undoes = (_text(fields.get(name, "")) for name in ("other", "note", "undoes"))
    edits = [_edit_from(edit) for edit in fields.get("edits", ())]
    action, passes_over = Action(_text(fields["action"])), bool(fields.get("passes_over"))
    return Change(action, _text(fields["id"]), edits, "", other, note, undoes, passes_over)


def _line_to(line: Line | None) -> str | None:
    """Returns a line as text, and not as an object, so that its exact bytes come back."""
    if line is None:
        return None
    return line.raw.decode(errors="surrogateescape")


def _line_from(text: str | None) -> Line | None:
    if text is None:
        return None
    return Line(text.encode(errors="surrogateescape"))


def _edit_to(edit: Edit) -> Record:
    fields: Record = {"file": edit.role, "before": _line_to(edit.before), "after": _line_to(edit.after)}
    if edit.position is not None:
        fields["position"] = edit.position
    return fields | _filled({"follows": edit.follows, "twins": edit.twins, "hidden": edit.is_hidden})


def _edit_from(fields: Record) -> Edit:
    before, after = _line_from(fields["before"]), _line_from(fields["after"])
    if not (before or after):
        raise ValueError
    position = int(fields["position"]) if "position" in fields else None
    hints = _text(fields.get("follows", "")), int(fields.get("twins", 0)), bool(fields.get("hidden"))
    return Edit(Role(fields["file"]), before, after, position, *hints)
