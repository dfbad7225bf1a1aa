"""A lesson as the texts in the editor's boxes, and the change that those texts come to."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from proposals_tui.model.records.editing import number_or_text
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.guards import Guard
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import MOST_GUARDS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import restore_escapes, visible
from proposals_tui.model.records.triggers import Triggers, split_list, tidy_guards, trigger_faults
from proposals_tui.model.safety.redaction import Fix

Texts = Mapping[str, str]  # by the name of their box


class Box(NamedTuple):
    label: str
    placeholder: str = ""


# A guard may hold any sign, so each has a box of its own.
GUARD_BOXES = [f"guard{number}" for number in range(1, MOST_GUARDS + 1)]
BOXES = {
    "subject": Box("Subject"),
    "insight": Box("Insight"),
    "evidence": Box("Evidence"),
    "type": Box("Type"),
    "confidence": Box("Confidence"),
    "file_paths": Box("Files", "paths or globs, with commas"),
    "cues": Box("Cues", "phrases that bring it up"),
    **dict.fromkeys(GUARD_BOXES, Box("Guard", "run PROGRAM WORDS, or write FILES TEXT")),
}


class Form:
    """Shows the line as the fix `start` leaves it. `check` finds the faults of some fields."""

    def __init__(self, line: Line, start: Fix, check: Callable[[Record], dict[str, str]]) -> None:
        self._start, self._check = start, check
        self._line = line = start.applied_to(line) if start else line
        self._original = {
            "subject": line.subject,
            "insight": line.insight,
            "evidence": line.evidence,
            "type": line.type,
            "confidence": as_text(line.record.get("confidence")),
            "file_paths": ", ".join(line.triggers.places),
            "cues": ", ".join(line.cues),
            **dict.fromkeys(GUARD_BOXES, ""),
            **dict(zip(GUARD_BOXES, line.guards, strict=False)),
        }
        self.shown = {name: visible(text) for name, text in self._original.items()}
        # What is invalid as stored is saved as it is shown, even if no key touched it.
        self._invalid = check({}).keys() & self.shown.keys()

    def edited(self, texts: Texts) -> dict[str, str]:
        return {name: text for name, text in texts.items() if text != self.shown[name]}

    def fix(self, texts: Texts) -> Fix:
        """Returns the change that saving these texts would make."""
        typed = {name: self.shown[name] for name in self._invalid} | {
            name: restore_escapes(text, self._original[name].replace("\n", "").replace("\r", ""))
            for name, text in self.edited(texts).items()
        }
        fields: Record = {name: text for name, text in typed.items() if name not in GUARD_BOXES}
        if "confidence" in typed:
            fields["confidence"] = number_or_text(typed["confidence"])
        if "file_paths" in typed:
            places = Triggers.retyped(split_list([typed["file_paths"]]), self._line.globs)
            fields |= {"file_paths": places.paths, "file_globs": places.globs}
        if "cues" in typed:
            fields["cues"] = split_list([typed["cues"]])
        if typed.keys() & GUARD_BOXES:
            guards = [typed.get(name, self._original[name]) for name in GUARD_BOXES]
            fields["guards"] = tidy_guards(guards + self._line.guards[MOST_GUARDS:])
        return self._start._replace(fields=self._start.fields | fields)

    def faults(self, texts: Texts) -> dict[str, str]:
        """Returns a sentence for each box that is at fault."""
        faults = self._check(self.fix(texts).fields)
        if "file_globs" in faults:
            faults["file_paths"] = faults.pop("file_globs")
        if of_all := faults.pop("guards", ""):
            of_each = {name: _guard_fault(texts[name]) for name in GUARD_BOXES if texts[name].strip()}
            faults |= {name: fault for name, fault in of_each.items() if fault} or {GUARD_BOXES[0]: of_all}
        return faults


def _guard_fault(text: str) -> str:
    if fault := Guard(text).fault:
        return f"The guard {fault}."
    return trigger_faults({"guards": [text.strip()]}).get("guards", "")
