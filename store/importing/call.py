"""Builds the prompt of one call to the agent, and picks the usable lessons from its answer."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from importlib.resources import files
from typing import Any, NamedTuple
from uuid import NAMESPACE_OID, uuid5

from pydantic import Field

from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.identity import canonical
from proposals_tui.model.records.learning_types import OLDER_NAMES, PROPOSABLE_TYPES
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import IMPORTED_WAVE
from proposals_tui.model.records.private_drafts import meant_for
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.model.records.validation import faults_of
from proposals_tui.store.agents.question import Form, Question, from_root, plain
from proposals_tui.store.doubts.suggested import usable_guards, usable_triggers
from proposals_tui.store.git.repository import Repository
from proposals_tui.store.importing.pieces import Piece
from proposals_tui.store.importing.quotes import OwnWords, Quotable, Quote
from proposals_tui.store.importing.source import Source
from proposals_tui.store.opinions.material import how_to_tie, section

MOST_LESSONS = 15
_MOST_ENTRIES_READ = 200
_MOST_QUOTES_READ = 20


class Drafted(Form):
    """Holds one lesson as the agent wrote it."""

    type: str = Field(json_schema_extra={"enum": list(PROPOSABLE_TYPES)})
    subject: str
    confidence: float
    insight: str
    paths: list[str] | None = None
    cues: list[str] | None = None
    guards: list[str] | None = None
    for_user: bool | None = None
    quotes: list[str] | None = None


class Answer(Form):
    lessons: list[Drafted]


class Found(NamedTuple):
    """Holds a lesson as it would be queued, with one quote from each piece that says it."""

    line: Line
    quotes: list[Quote]


class Call(Question):
    """Asks about some pieces of a source. After a retry, it keeps the answer that gave more lessons."""

    form = Answer

    def __init__(
        self, source: Source, pieces: Sequence[Piece], repository: Repository, known: Callable[[], str]
    ) -> None:
        """Prepares one call. `known` returns the prompt's sections on what the agent is not to repeat."""
        self.pieces = pieces
        self.found: dict[str, Found] = {}  # by id
        self.unquoted = 0  # lessons in the last answer without a real quote
        self.faults: list[str] = []  # of the other lessons in the last answer that can't be used
        self._source = source
        self._root = repository.root
        self._repository = repository
        self._known = known

    def prompt(self) -> str:
        folder = files(__package__)
        task = folder.joinpath(self._source.task_file).read_text("utf-8")
        contract = folder.joinpath("answer.md").read_text("utf-8")
        material = section(self._source.heading, map(self._source.row, self.pieces))
        return f"{task}{contract}{how_to_tie()}\n# Data\n{self._known()}{material}"

    def take(self, entries: list[Any]) -> list[str]:
        earlier = self.found
        self.found = {}
        self.unquoted = 0
        self.faults = []
        quotable = Quotable(self.pieces)
        for number, entry in enumerate(entries[:_MOST_ENTRIES_READ], 1):
            try:
                drafted = Drafted.read(entry)
                quotes = quotable.find((drafted.quotes or [])[:_MOST_QUOTES_READ])
                if quotes:
                    line = self._proposal(drafted, quotes)
                    self.found.setdefault(line.id, Found(line, quotes))
                else:
                    self.unquoted += 1
            except ValueError as fault:
                self.faults.append(f"lesson {number}: {fault}")
        # A retry may word the same lessons anew, so the first answer counts only if it gave more.
        if len(earlier) > len(self.found):
            self.found = earlier
        return self.faults

    def _proposal(self, drafted: Drafted, quotes: list[Quote]) -> Line:
        """Returns the record for a lesson. Raises ValueError, naming the fault, if it can't be queued."""
        subject, insight = plain(drafted.subject), plain(drafted.insight)
        triggers = self._triggers(drafted, quotes[0])
        texts = [subject, insight, *triggers.cues, *triggers.guards]
        if self._source.is_private and any(map(self._own_words.are_copied_in, texts)):
            raise ValueError("it repeats ten words in a row from a prompt")
        record = {
            "id": _id_of(insight),
            "created_at": stamp(time.time()),
            "wave_id": IMPORTED_WAVE,
            "type": OLDER_NAMES.get(drafted.type, drafted.type),
            "subject": subject,
            "insight": insight,
            "evidence": plain(self._source.evidence(quotes)),
            "confidence": drafted.confidence,
            **triggers.as_fields(),
            "schema_version": 1,
        }
        faults = faults_of(record)
        if faults:
            raise ValueError("; ".join(faults))
        # A repository can ship notes, so only the person's own prompts can give a lesson for them.
        return meant_for(Line.of(record), user=bool(drafted.for_user) and self._source.is_private)

    def _triggers(self, drafted: Drafted, quote: Quote) -> Triggers:
        """Returns the usable triggers. A rule's lesson keeps its cues, and its files if it names none."""
        usable = partial(usable_triggers, root=self._root, files=self._repository.files())
        places = [from_root(path, self._root) for path in drafted.paths or []]
        triggers = usable(places, drafted.cues or [])._replace(guards=usable_guards(drafted.guards or []))
        scope = self._source.scope_at(quote)
        return triggers.topped_up(usable([] if triggers.places else scope.places, scope.cues))

    @cached_property
    def _own_words(self) -> OwnWords:
        return OwnWords(self.pieces)


def _id_of(insight: str) -> str:
    """Returns an id that depends only on the wording, so that a lesson is known when it is found again."""
    encodable = canonical(insight).encode(errors="replace").decode()
    return str(uuid5(NAMESPACE_OID, encodable))
