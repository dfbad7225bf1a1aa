"""What a record is tied to: the paths, globs, cues and guards that bring it to an agent."""

import re
from collections.abc import Container, Iterable
from itertools import pairwise
from typing import NamedTuple, Self

from proposals_tui.model.records.guards import Guard
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import (
    LONGEST_CUE,
    LONGEST_GUARD,
    LONGEST_PATH,
    MOST_CUES,
    MOST_GLOBS,
    MOST_GUARDS,
    MOST_PATHS,
)
from proposals_tui.model.records.text import shortened

TRIGGER_FIELDS = ("file_paths", "file_globs", "cues", "guards")
_GLOB_SIGN = re.compile(r"[*?\[\]{}]")
# Up to three deep, as `{js,{ts,tsx}}` is two.
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"


class Triggers(NamedTuple):
    """A record with none is for any task."""

    paths: list[str]
    globs: list[str]
    cues: list[str]
    guards: list[str] = []  # noqa: RUF012

    @classmethod
    def typed(cls, places: Iterable[str], cues: Iterable[str] = ()) -> Self:
        """Returns the triggers for places as a person names them, with paths and globs in one list."""
        paths, globs = [], []
        for place in places:
            if _GLOB_SIGN.search(place):
                globs.append(place)
            else:
                paths.append(place)
        return cls(_each_once(paths), without_braces(globs), _each_once(cues))

    @classmethod
    def retyped(cls, places: Iterable[str], known_globs: Container[str]) -> Self:
        """Does as `typed` does, but one of the `known_globs` stays a glob, even without a `*`."""
        places = list(places)
        kept = [place for place in places if place in known_globs]
        others = cls.typed(place for place in places if place not in known_globs)
        return cls(others.paths, kept + others.globs, [])

    @property
    def places(self) -> list[str]:
        """Returns the paths and then the globs."""
        return self.paths + self.globs

    def __bool__(self) -> bool:
        return bool(self.paths or self.globs or self.cues or self.guards)

    def joined(self, other: "Triggers") -> "Triggers":
        """Returns these triggers and then the other's, each once. The result may exceed the limits."""
        return Triggers(*(_each_once(mine + theirs) for mine, theirs in zip(self, other, strict=True)))

    def topped_up(self, other: "Triggers") -> "Triggers":
        """Returns all these triggers, and as many of the other's as the limits leave room for."""
        both = self.joined(other)
        return Triggers(
            both.paths[: max(MOST_PATHS, len(self.paths))],
            both.globs[: max(MOST_GLOBS, len(self.globs))],
            both.cues[: max(MOST_CUES, len(self.cues))],
            both.guards[: max(MOST_GUARDS, len(self.guards))],
        )

    def as_fields(self) -> Record:
        """Returns a record's keys for these triggers. A kind that is empty has no key."""
        return {name: values for name, values in zip(TRIGGER_FIELDS, self, strict=True) if values}

    def changes_from(self, earlier: "Triggers") -> Record:
        """Returns the fields of an edit that turns the earlier triggers into these."""
        kinds = zip(TRIGGER_FIELDS, self, earlier, strict=True)
        return {name: values for name, values, old_values in kinds if values != old_values}


NO_TRIGGERS = Triggers([], [], [])


def _each_once(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def folders_holding(files: Iterable[str]) -> set[str]:
    """Returns every folder that holds one of these files, at any depth."""
    folders: set[str] = set()
    for file in files:
        folder = file.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def split_list(values: Iterable[str]) -> list[str]:
    """Returns the items of comma-separated lists, each once. A comma inside `{a,b}` separates nothing."""
    items = (item.strip() for value in values for item in _between_commas(value))
    return _each_once(filter(None, items))


def _between_commas(text: str) -> list[str]:
    commas = [match.start() for match in re.finditer(f"{_BRACES}|,", text) if match[0] == ","]
    return [text[before + 1 : after] for before, after in pairwise([-1, *commas, len(text)])]


def tidy_guards(guards: Iterable[str]) -> list[str]:
    """Returns the guards as a person gave them, each once, without the blank ones."""
    return _each_once(filter(None, map(str.strip, guards)))


def without_braces(globs: Iterable[str]) -> list[str]:
    """Returns the globs with each `{a,b}` written out, since .gitignore has no such syntax."""
    return _each_once(plain for glob in globs for plain in _alternatives_of(glob))


def _alternatives_of(glob: str) -> list[str]:
    waiting, finished = [glob], list[str]()
    # The count doubles with each pair of braces, so stop once it is sure to be refused.
    while waiting and len(finished) <= MOST_GLOBS:
        pattern = waiting.pop()
        with_choices = (one for one in re.finditer(_BRACES, pattern) if "," in one[0])
        braces = next(with_choices, None)
        if not braces or len(pattern) > LONGEST_PATH:
            finished.append(pattern)
            continue
        for choice in reversed(_between_commas(braces[0][1:-1])):
            waiting.append(pattern[: braces.start()] + choice + pattern[braces.end() :])
    return finished


def trigger_faults(fields: Record) -> dict[str, str]:
    """Returns a sentence for `file_globs`, `cues` and `guards`, where that field breaks its limits.

    Only what is being written is held to these. The host's schema knows none of them, so a stored
    record is never invalid because of them.
    """
    faults = {
        "file_globs": _list_fault(fields.get("file_globs", []), MOST_GLOBS, LONGEST_PATH),
        "cues": _list_fault(fields.get("cues", []), MOST_CUES, LONGEST_CUE),
        "guards": _list_fault(fields.get("guards", []), MOST_GUARDS, LONGEST_GUARD),
    }
    if not faults["file_globs"]:
        faults["file_globs"] = _glob_fault(fields.get("file_globs", []))
    if not faults["cues"]:
        faults["cues"] = _cue_fault(fields.get("cues", []))
    if not faults["guards"]:
        faults["guards"] = _guard_fault(fields.get("guards", []))
    return {name: f"{name} {fault}" for name, fault in faults.items() if fault}


def _list_fault(values: object, most: int, longest: int) -> str:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        return "must be a list of strings"
    if len(values) > most:
        return f"has more than {most} entries"
    for value in values:
        if value.splitlines() != [value] or not value.strip():
            return "has an entry that is empty or holds a line break"
        if len(value) > longest:
            return f"has an entry of over {longest} characters: {shortened(value)}"
    return ""


def _glob_fault(globs: list[str]) -> str:
    for glob in globs:
        if ".." in glob.split("/"):
            return f"must be without “..”, unlike {shortened(glob)}"
    return ""


def _guard_fault(guards: list[str]) -> str:
    for guard in guards:
        if fault := Guard(guard).fault:
            return f"has “{shortened(guard)}”, which {fault}"
    return ""


def _cue_fault(cues: list[str]) -> str:
    for cue in cues:
        if not any(character.isalnum() for character in cue):
            return f"has an entry without a word: {cue}"
    return ""
