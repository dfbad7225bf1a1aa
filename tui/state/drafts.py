"""Edits that are not saved yet. Each knows the record it began from, which may have changed since."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.records.line import Line


class FormDraft(NamedTuple):
    texts: dict[str, str]  # of the edited fields
    began_from: dict[str, str]


@dataclass
class EditorDraft:
    path: Path
    began_from: Line
    told_of: Line  # the latest form of the record that the person knows about
    may_be_open: bool = False  # in an editor that returned without waiting
