"""An agent's judgement of one record, once it has been checked."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.model.safety.secrets import MASK, mask, masked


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
        """Returns the quote at the nearest of these lines that has its text, or None if none has.

        White space is ignored, and a secret matches only as it is masked.
        """
        wanted = _folded(self.text)
        if not wanted:
            return None
        height = self.text.strip().count("\n") + 1
        before_any_secret = wanted.partition(MASK)[0]
        nearest_first = sorted(range(len(lines)), key=lambda at: abs(at + 1 - self.line))
        for at in nearest_first:
            text = "\n".join(lines[at : at + height])
            # Masking is slow, so the cheap test comes first.
            if before_any_secret in _folded(text) and wanted in _folded(mask(text)):
                return self._replace(line=at + 1)
        return None


def _folded(text: str) -> str:
    return " ".join(text.split())


class Opinion(NamedTuple):
    id: str
    verdict: Judgement
    other: str | None  # a record's id, or the path of a file
    reason: str
    quote: Quote | None
    lead: str | None
    paths: list[str]  # files, folders and globs
    agent: str  # whose view it is
    has_lost_quote: bool = False  # the agent gave one that the file does not have
    cues: list[str] | None = None  # None if the agent was not asked for any, as in release 1.2
    guards: list[str] = []  # noqa: RUF012

    @property
    def doubts(self) -> bool:
        """Tells whether the agent found something wrong with the record."""
        return self.verdict is not Judgement.SOUND

    @property
    def triggers(self) -> Triggers:
        """Returns the paths, globs and cues that the agent suggests. Its guards are added only on request."""
        return Triggers.typed(self.paths, self.cues or [])

    def with_quote_placed_in(self, lines: Sequence[str]) -> "Opinion":
        """Returns the opinion with its quote where these lines have it, or else marked as lost."""
        if not self.quote:
            return self
        found = self.quote.placed_in(lines)
        return self._replace(quote=found, has_lost_quote=not found)

    def sentence(self, other: Line | None) -> str:
        """Returns the verdict in words, with the reason for a doubt. `other` is the record that it names."""
        name = self.other
        if other:
            name = masked(other).label
        said = f"{self.agent}: {_IN_WORDS[self.verdict].format(name)}"
        if self.has_lost_quote or (self.verdict is Judgement.UNTRUE and not self.quote):
            said += " (unconfirmed)"
        if self.doubts:
            return f"{said}. {self.reason}".strip()
        return f"{said}."

    def to_json(self) -> Record:
        quote = None
        if self.quote:
            quote = self.quote._asdict()
        return {
            "id": self.id,
            "verdict": self.verdict,
            "other": self.other,
            "reason": self.reason,
            "quote": quote,
            "lead": self.lead,
            "paths": self.paths,
            "cues": self.cues or [],
            "guards": self.guards,
        }


def in_words(triggers: Triggers) -> str:
    """Returns all the triggers as a list for a person to read, with the cues in quotes."""
    cues = [f"“{cue}”" for cue in triggers.cues]
    guards = [f"the guard “{guard}”" for guard in triggers.guards]
    return ", ".join(triggers.places + cues + guards)


def named_by(snapshot: Snapshot, id_: str | None) -> Line | None:
    """Returns the learning, pending proposal or discard with this id, which an opinion gave as `other`."""
    for by_id in (snapshot.learnings.by_id, snapshot.pending_by_id, snapshot.tables[Role.REJECTED].by_id):
        if id_ in by_id:
            return by_id[id_]
    return None


def basis(snapshot: Snapshot, passages: Sequence[Passage], line: Line, other: str | None, now: float) -> str:
    """Returns a hash of what was judged. Accepting either record leaves it as it is."""
    return _hash_of(line, line.paths, other, next(_forms_of(other, snapshot, passages, now)))


def has_basis(
    kept: str, opinion: Opinion, snapshot: Snapshot, passages: Sequence[Passage], line: Line, now: float
) -> bool:
    """Tells whether the record, and what the opinion names, still read as they did for the `kept` hash.

    Tying leaves an opinion current: its record may have gained its paths, and the other record any.
    """
    for other_form in _forms_of(opinion.other, snapshot, passages, now):
        for paths in _before_additions(line.paths, opinion.paths):
            if _hash_of(line, paths, opinion.other, other_form) == kept:
                return True
    return False


def _hash_of(line: Line, paths: list[str], other: str | None, other_form: list[object]) -> str:
    judged = [line.wording, paths, *other_form]
    return sha256(jsonline.encode([judged, other])).hexdigest()[:24]


def _forms_of(
    other: str | None, snapshot: Snapshot, passages: Sequence[Passage], now: float
) -> Iterator[list[object]]:
    """Yields what counts of the named record or file: as it is, and then as it may have been before a tie."""
    named = named_by(snapshot, other)
    if named:
        is_stored = other in snapshot.learnings.by_id and not named.has_expired(now)
        is_live = is_stored or snapshot.is_pending(named)
        for paths in _before_additions(named.paths, named.paths):
            yield [named.wording, paths, is_live]
    elif other:
        yield [passage.text for passage in passages if passage.path == other]
    else:
        yield []


def _before_additions(paths: list[str], added: list[str]) -> Iterator[list[str]]:
    """Yields the paths, and then each shorter list to which appending some of `added` would give them."""
    yield paths
    while paths and paths[-1] in added:
        paths = paths[:-1]
        yield paths
