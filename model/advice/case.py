"""A warning, and all that is known about a record when its warnings are worked out."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.identity import hex_digest
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

if TYPE_CHECKING:  # an accept needs only the warnings that hold it, and starts faster without these
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.model.advice.opinion import Opinion
    from proposals_tui.model.advice.repeats.instructed import Instructed, PassageMatch
    from proposals_tui.model.advice.repeats.related import Related
    from proposals_tui.model.delivery.host.rules import Rule
    from proposals_tui.model.delivery.readers.readers import Readers
    from proposals_tui.model.files.snapshot import Snapshot


class Caution(NamedTuple):
    """One warning. (`Warning` is a builtin.)"""

    code: WarningCode
    message: str
    other: Line | None = None
    passage: "PassageMatch | None" = None
    opinion: "Opinion | None" = None

    def to_json(self) -> Record:
        return {"code": self.code, "message": self.message, "id": self.other and self.other.id}

    def fingerprint(self, line: Line) -> str:
        """Returns a hash that is the same for both of a pair, until the text or paths of one change."""
        records = sorted([one.id, one.wording, one.paths] for one in filter(None, (line, self.other)))
        if self.passage:
            detail = self.passage.passage.text
        elif self.other:
            detail = ""
        else:
            detail = self.message
        return f"{self.code}:{hex_digest(jsonline.encode([records, detail]))[:12]}"


class Case(NamedTuple):
    """A pending proposal, or a learning that is or was in the store."""

    line: Line
    is_pending: bool
    snapshot: "Snapshot"
    now: float
    readers: "Readers"
    missing_paths: Sequence[str]
    moved_places: Mapping[str, Sequence[str]]  # the new names of its folders and globs
    cites: "Sequence[Cite]"
    rule: "Rule | None"
    is_replaced: bool  # by that rule, so that the host leaves its line out
    related: "Sequence[Related]"  # best first
    instructed: "Instructed"
    is_delivered: bool  # lately, to a connected agent
    is_overridden: bool  # nearly always, when its guards stop a call
    view: Caution | None  # an agent's current opinion, whether it doubts the record or not
