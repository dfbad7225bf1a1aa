"""An agent's judgement of one record, once it has been checked."""

from collections.abc import Sequence
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.advice.safety.secrets import MASK, mask, masked
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line


class Judgement(StrEnum):
    UNTRUE = "untrue"
    CONFLICTS = "conflicts"
    REPEATS = "repeats"
    NOT_A_LESSON = "not-a-lesson"
    SOUND = "sound"


_IN_WORDS = {
    Judgement.UNTRUE: "the code says otherwise",
    Judgement.CONFLICTS: "goes against {}",
    Judgement.REPEATS: "repeats {}",
    Judgement.NOT_A_LESSON: "not a lesson",
    Judgement.SOUND: "found nothing wrong",
}


class Quote(NamedTuple):
    path: str
    line: int
    text: str

    def placed_in(self, lines: Sequence[str]) -> "Quote | None":
        """At the nearest line where the file has this text, secrets masked and white space aside."""
        wanted, height = " ".join(self.text.split()), self.text.strip().count("\n") + 1
        start = wanted.partition(MASK)[0]
        for at in sorted(range(len(lines)), key=lambda at: abs(at + 1 - self.line)) if wanted else ():
            text = "\n".join(lines[at : at + height])
            if start in " ".join(text.split()) and wanted in " ".join(mask(text).split()):
                return self._replace(line=at + 1)
        return None


class Opinion(NamedTuple):
    id: str
    verdict: Judgement
    other: str | None  # a record's id, or the path of an instruction file
    reason: str
    quote: Quote | None
    lead: str | None
    paths: list[str]
    agent: str  # whose view it is
    has_lost_quote: bool = False  # the agent gave one that the file does not have

    @property
    def doubts(self) -> bool:
        return self.verdict is not Judgement.SOUND

    def with_quote(self, found: Quote | None) -> "Opinion":
        return self._replace(
            quote=found, has_lost_quote=self.has_lost_quote or bool(self.quote and not found)
        )

    def sentence(self, other: Line | None) -> str:
        is_unconfirmed = self.has_lost_quote or (self.verdict is Judgement.UNTRUE and not self.quote)
        view = _IN_WORDS[self.verdict].format(masked(other).label if other else self.other)
        note = " (unconfirmed)" if is_unconfirmed else ""
        return f"{self.agent}: {view}{note}. {self.reason if self.doubts else ''}".strip()

    def to_json(self) -> Record:
        answer = {
            key: getattr(self, key) for key in ("id", "verdict", "other", "reason", "quote", "lead", "paths")
        }
        return answer | {"quote": self.quote and self.quote._asdict()}


def named_by(snapshot: Snapshot, id_: str | None) -> Line | None:
    """The learning, pending proposal or discard that an opinion may name as `other`."""
    tables = snapshot.learnings.by_id, snapshot.pending_by_id, snapshot.tables[Role.REJECTED].by_id
    return next((table[id_] for table in tables if id_ in table), None)


def basis(snapshot: Snapshot, passages: Sequence[Passage], line: Line, other: str | None, now: float) -> str:
    """A hash of what was judged. Accepting either record leaves it as it is."""
    judged: list[object] = [line.wording, line.paths]
    if named := named_by(snapshot, other):
        is_live = snapshot.is_pending(named) or (
            other in snapshot.learnings.by_id and not named.has_expired(now)
        )
        judged += [named.wording, named.paths, is_live]
    elif other:
        judged += [passage.text for passage in passages if passage.path == other]
    return sha256(jsonline.encode([judged, other])).hexdigest()[:24]
