"""One line of a shared file: its exact bytes, and what can be read from them."""

import re
from collections.abc import Container
from sys import intern
from typing import Self

from proposals_tui.model.records import fields, jsonline
from proposals_tui.model.records.cached import once
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.identity import content_hash, for_search
from proposals_tui.model.records.jsonline import Fault, Record
from proposals_tui.model.records.text import shortened
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.model.records.validation import faults_of

_PLAIN_ID = re.compile(rb'{"id":"([\w-]+)"')


class Line:
    """A line never changes, so whatever is derived from it is worked out once, however often it is read.

    It holds a record, and then has an `id`; or it has a `fault`; or it is blank.
    """

    def __init__(self, raw: bytes) -> None:
        self.raw = raw

    def _parse(self) -> Self:
        """Sets `record`, `id` and `fault`. It waits to be asked, since the first frame needs few lines."""
        try:
            record = jsonline.parse(self.raw)
        except jsonline.UnreadableLine as error:
            self.record, self.id, self.fault = {}, "", error.fault
            if not self.raw.removeprefix(jsonline.BOM).strip():
                self.fault = None
        else:
            self.record, self.id, self.fault = record, fields.id_of(record), None
        return self

    @once
    def record(self) -> Record:
        return self._parse().record

    @once
    def id(self) -> str:
        return self._parse().id

    @once
    def fault(self) -> Fault | None:
        return self._parse().fault

    def has_id_in(self, ids: Container[str]) -> bool:
        """Tells whether the line holds a record with one of these ids."""
        # A line that plainly begins with another id, and has no second one, need not be parsed.
        plain = _PLAIN_ID.match(self.raw)
        if plain and self.raw.find(b'"id"', 4) < 0 and not (b"\\" in self.raw and b"\\u006" in self.raw):
            return plain[1].decode() in ids and bool(self.id)
        return self.id in ids

    @classmethod
    def of(cls, record: Record) -> Self:
        """Returns the line that holds this record."""
        return cls(jsonline.encode(record))

    @property
    def is_blank(self) -> bool:
        return not self.id and not self.fault

    @property
    def has_own_id(self) -> bool:
        """Tells whether the id is written in the record, and not made up by us."""
        return self.record.get("id") == self.id

    @once
    def proposal_faults(self) -> list[str]:
        """Returns a sentence for each rule of the proposal schema that the record breaks."""
        return faults_of(self.record)

    @once
    def type(self) -> str:
        return fields.type_of(self.record)

    @property
    def subject(self) -> str:
        return fields.text_of(self.record, "subject")

    @property
    def insight(self) -> str:
        return fields.text_of(self.record, "insight")

    @property
    def has_insight(self) -> bool:
        """Tells whether there is text under the key `insight`. The host reads none of its older names."""
        insight = self.record.get("insight")
        return isinstance(insight, str) and bool(insight.strip())

    @property
    def evidence(self) -> str:
        return fields.text_of(self.record, "evidence")

    @property
    def paths(self) -> list[str]:
        return fields.paths_of(self.record)

    @property
    def globs(self) -> list[str]:
        return fields.strings_of(self.record, "file_globs")

    @property
    def cues(self) -> list[str]:
        return fields.strings_of(self.record, "cues")

    @property
    def guards(self) -> list[str]:
        return fields.strings_of(self.record, "guards")

    @property
    def triggers(self) -> Triggers:
        return Triggers(self.paths, self.globs, self.cues, self.guards)

    @property
    def replaces(self) -> str:
        """Returns the id of the learning that this record corrects, or else nothing."""
        return fields.as_text(self.record.get("replaces"))

    @property
    def label(self) -> str:
        """Returns the record's name in a message: its headline, shortened and in quotes."""
        return f"“{shortened(self.headline)}”"

    @property
    def headline(self) -> str:
        """Returns the subject, or else the insight, or else the longest text in the record."""
        if known := self.subject or self.insight:
            return known
        texts = (value for value in self.record.values() if isinstance(value, str) and " " in value)
        return max(texts, key=len, default=self.id)

    @property
    def shown_confidence(self) -> str:
        """Returns the confidence with two decimals, or "none"."""
        if fields.confidence_of(self.record) is None:
            return "none"
        return f"{self.confidence:.2f}"

    @once
    def wave(self) -> str:
        return intern(fields.as_text(self.record.get("wave_id")))

    @once
    def confidence(self) -> float:
        """Returns the confidence to two decimals, so that filters compare what the person sees."""
        return round(fields.confidence_of(self.record) or 0.0, 2)

    @once
    def created(self) -> float | None:
        return parse_time(self.record.get("created_at"))

    @once
    def age_order(self) -> float:
        """Returns a key that sorts the oldest first, and the undated before all."""
        return parse_time(self.record.get("created_at")) or 0.0

    @once
    def expires(self) -> float | None:
        return parse_time(self.record.get("expires_at"))

    @once
    def content_hash(self) -> str:
        return content_hash(self.type, self.subject, self.insight)

    @once
    def searchable(self) -> str:
        """Returns all of the line's text, in the form that a search compares."""
        if not self.id:
            return for_search(self.raw.decode(errors="replace"))
        values = map(fields.as_text, self.record.values())
        return for_search("\n".join([self.id, *values]))

    @property
    def wording(self) -> tuple[str, ...]:
        return self.type, self.subject, self.insight, self.evidence

    @property
    def prune_key(self) -> tuple[str, str]:
        """Returns the type and the subject. Of the learnings that share both, the host's prune keeps one."""
        return self.type, self.subject.strip()

    @once
    def likeness(self) -> object:
        """Returns a value that stays the same when the host reformats the line or lowers its confidence."""
        if not self.id:
            return self.raw
        return self.id, self.wording

    def has_expired(self, now: float) -> bool:
        return self.expires is not None and self.expires <= now

    def same_origin(self, other: "Line") -> bool:
        """Tells whether both lines stem from one proposal."""
        # The host respells dates, and fills in an empty one.
        mine, theirs = self.record.get("created_at"), other.record.get("created_at")
        same_instant = self.created is not None and self.created == other.created
        return self.id == other.id and (mine == theirs or same_instant or "" in (mine, theirs))
